package hackernews

import (
	"context"
	"fmt"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// VoteAttempts is how many conversations one request may take.
const VoteAttempts = 3

// Verdict is the verifier's word on an attempt.
type Verdict struct {
	Success bool   `json:"success"`
	Reason  string `json:"reason"`
	// Terminal is set when no attempt will follow.
	Terminal bool `json:"terminal"`
}

// evidence is all that a verdict rests on. Nothing that the agent said is in it.
type evidence struct {
	request target.Request
	found   *location
	// arrow is the story's, on a load made after the conversation.
	arrow arrow
	// cast is set if any attempt of this run clicked.
	cast, answered bool
	stopped        string
	attempts       int
}

// verify looks for the story itself if the agent never did, so that a request
// which can get no vote is not tried again.
func (a *attempt) verify(ctx context.Context) (record.Outcome, error) {
	s := a.session
	e := evidence{request: s.task.request, cast: s.cast, answered: a.claim != "", stopped: a.stopped, attempts: a.index + 1}
	if e.request.Votes() {
		var err error
		if e.found, err = s.locate(ctx); err != nil {
			return record.Outcome{}, err
		}
		if e.found.problem == "" {
			now, err := s.look(ctx, e.found.story.Story, e.found.path)
			if err != nil {
				return record.Outcome{}, err
			}
			e.arrow = now.Arrow
		}
	}
	verdict := judge(e)
	a.verdict = &verdict
	return a.outcome(verdict), nil
}

func (a *attempt) outcome(v Verdict) record.Outcome {
	outcome := record.Outcome{Next: record.Retry, Reason: v.Reason, Checks: []record.Check{}, Verdicts: []record.Verdict{}}
	if v.Terminal {
		outcome.Next = record.Done
	}
	if a.cast != nil {
		vote := record.Verdict{Step: a.index, Action: upRef + a.cast.ID, State: record.Completed, Evidence: v.Reason}
		if !v.Success {
			vote.State, vote.Code = record.Unsuccessful, "not_on_site"
		}
		outcome.Verdicts = append(outcome.Verdicts, vote)
	}
	return outcome
}

func judge(e evidence) Verdict {
	v := finding(e)
	switch {
	case v.Terminal:
	case e.stopped != "":
		v.Reason, v.Terminal = fmt.Sprintf("%s The agent was stopped: %s.", v.Reason, e.stopped), true
	case e.attempts >= VoteAttempts:
		v.Reason, v.Terminal = fmt.Sprintf("%s That was the last of %d attempts.", v.Reason, e.attempts), true
	}
	return v
}

func finding(e evidence) Verdict {
	switch {
	case e.request.Problem != "":
		return Verdict{Reason: e.request.Problem, Terminal: true}
	case !e.request.Votes() && e.answered:
		return Verdict{Success: true, Reason: "The request asks for no vote, and none was cast.", Terminal: true}
	case !e.request.Votes():
		return Verdict{Reason: "The request got no answer."}
	case e.found.problem != "":
		return Verdict{Reason: e.found.problem, Terminal: true}
	}
	title := e.found.story.Title
	switch problem := unvotable(title, e.arrow); {
	case problem != "":
		return Verdict{Reason: problem, Terminal: true}
	case e.arrow == voted && e.cast:
		return Verdict{Success: true, Reason: fmt.Sprintf("A fresh load shows the upvote on %q.", title), Terminal: true}
	case e.arrow == voted:
		return Verdict{Success: true, Reason: fmt.Sprintf("%q was already upvoted, so no vote was sent.", title), Terminal: true}
	case e.cast:
		return Verdict{Reason: fmt.Sprintf("The vote for %q was sent, but a fresh load does not show it.", title)}
	}
	return Verdict{Reason: fmt.Sprintf("No vote was sent for %q.", title)}
}
