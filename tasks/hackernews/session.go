package hackernews

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// Report is the Detail of a record.Result.
type Report struct {
	// Claim is the agent's last answer, unverified.
	Claim   string  `json:"claim"`
	Verdict Verdict `json:"verdict"`
	// Story is the one that the request identifies. Without one, Candidates are what it may have meant.
	Story      *target.Story  `json:"story,omitempty"`
	Candidates []target.Story `json:"candidates,omitempty"`
	Site       string         `json:"site"`
	Account    string         `json:"account"`
	// Upvotes is the true count, of the stories in Upvoted.
	Upvotes int          `json:"upvotes"`
	Upvoted []store.Vote `json:"upvoted"`
}

// ReportOf returns the report of an upvote run that has one, or nil.
func ReportOf(run record.Run) *Report {
	var report Report
	if run.Spec.Task != Name || run.Result == nil || json.Unmarshal(run.Result.Detail, &report) != nil {
		return nil
	}
	return &report
}

// session is what lasts from one attempt to the next.
type session struct {
	task    *Task
	reader  reader
	voter   voter
	account string
	ledger  store.Ledger

	found *location
	// cast is set once any attempt has clicked.
	cast                     bool
	attempts, calls, refused int
	last                     *attempt
}

func (s *session) start(ctx context.Context) error {
	if err := s.task.keeper.Restore(ctx, s.reader.tab); err != nil {
		return err
	}
	front, err := s.reader.load(ctx, target.FrontPage)
	if err != nil {
		return err
	}
	s.account, s.ledger = front.User, s.task.store.Ledger(s.task.site, front.User)
	s.voter = voter{tab: s.reader.tab, ledger: s.ledger}
	pending, err := s.ledger.Stories(store.VotePending)
	if err != nil {
		return err
	}
	for _, vote := range pending {
		if _, err := s.look(ctx, target.Story{ID: vote.Story, Title: vote.Title}, target.FrontPage); err != nil {
			return fmt.Errorf("settle an earlier vote: %w", err)
		}
	}
	return nil
}

func (s *session) Setup() record.Setup { return s.task.Setup() }

func (s *session) Next(context.Context) ([]tasks.Turn, error) {
	s.attempts++
	s.last = newAttempt(s, s.last)
	return []tasks.Turn{{Offer: record.Offer{Observation: s.last.observation()}, Decide: s.last.decide}}, nil
}

// Play has only to verify, since any vote has gone out.
func (s *session) Play(ctx context.Context, _ []record.Plan) ([]record.Outcome, error) {
	if !s.last.ended {
		return nil, tasks.NotReplayable("a vote is never played again: start a new run")
	}
	outcome, err := s.last.verify(ctx)
	return []record.Outcome{outcome}, err
}

func (s *session) locate(ctx context.Context) (*location, error) {
	if s.found != nil {
		return s.found, nil
	}
	found, err := s.reader.locate(ctx, s.task.request.Readings)
	if err != nil {
		return nil, err
	}
	if s.found = found; found.problem != "" {
		return found, nil
	}
	return found, s.settle(found.story.Story, found.story.Arrow)
}

// look loads a story afresh and brings the ledger into line with it.
func (s *session) look(ctx context.Context, known target.Story, listing string) (story, error) {
	now, err := s.reader.fresh(ctx, known.ID, listing)
	if err != nil {
		return story{}, err
	}
	return now, s.settle(known, now.Arrow)
}

func (s *session) settle(known target.Story, a arrow) error {
	vote := store.Vote{Story: known.ID, Title: known.Title, State: store.VoteVerified}
	if a != voted {
		vote.State, vote.Reason = store.VoteFailed, "a fresh load shows no vote"
	}
	return s.ledger.Settle(vote)
}

// Result also judges an attempt that was cut short, since its vote may have landed.
func (s *session) Result(ctx context.Context) ([]record.Result, error) {
	report := Report{Site: s.task.site, Account: s.account, Verdict: Verdict{Reason: "The run ended before any vote was sent.", Terminal: true}}
	if a := s.last; a != nil {
		if a.verdict == nil && s.cast {
			if _, err := a.verify(ctx); err != nil {
				report.Verdict.Reason = fmt.Sprintf("A vote was sent but is not verified (%v). The next run will settle it.", err)
			}
		}
		if report.Claim = a.claim; a.verdict != nil {
			report.Verdict.Success, report.Verdict.Reason = a.verdict.Success, a.verdict.Reason
		}
	}
	if s.found != nil {
		if report.Candidates = s.found.candidates; s.found.story.ID != "" {
			report.Story = &s.found.story.Story
		}
	}
	var err error
	report.Upvoted, err = s.ledger.Stories(store.VoteVerified)
	report.Upvotes = len(report.Upvoted)
	metrics := record.Metrics{"success_rate": 0, "attempts": float64(s.attempts), "tool_calls": float64(s.calls), "refused_calls": float64(s.refused)}
	if report.Verdict.Success {
		metrics["success_rate"] = 1
	}
	return []record.Result{{Success: report.Verdict.Success, Summary: report.Verdict.Reason, Metrics: metrics, Detail: marshal(report)}}, err
}

func (s *session) Close() error { return s.reader.tab.Close() }
