package dataset

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/train"
)

// line is one decision. Each has every key, and only a number may be null, so that a column has one type throughout.
type line struct {
	RunID        string              `json:"run_id"`
	Evaluation   string              `json:"evaluation"`
	Condition    string              `json:"condition"`
	Agent        string              `json:"agent"`
	Game         string              `json:"game"`
	Scenario     string              `json:"scenario"`
	Seed         string              `json:"seed"`
	Test         bool                `json:"test"`
	Rules        string              `json:"rules"`
	Status       record.Status       `json:"status"`
	Verification record.Verification `json:"verification"`
	Seat         int                 `json:"seat"`

	Decision  int             `json:"decision"`
	Tick      int             `json:"tick"`
	Messages  []train.Message `json:"messages"`
	Menu      []string        `json:"menu"`
	Reply     string          `json:"reply"`
	Reasoning string          `json:"reasoning"`
	Refusals  int             `json:"refusals"`
	Fallback  bool            `json:"fallback"`
	Picks     []string        `json:"picks"`
	Verdicts  []verdict       `json:"verdicts"`

	Reward     *train.Float `json:"reward"`
	Score      *train.Float `json:"score"`
	FinalScore *train.Float `json:"final_score"`
	Loss       *train.Float `json:"loss"`
}

// verdict is the last on one pick.
type verdict struct {
	Action   string       `json:"action"`
	State    record.State `json:"state"`
	Code     string       `json:"code"`
	Evidence string       `json:"evidence"`
}

// lines has one for each verified decision that is the run's own.
func lines(ctx context.Context, b record.Bundle, review record.Review) (all []line, err error) {
	run := b.Run
	words, err := wordingOf(ctx, run)
	if err != nil {
		return nil, err
	}
	trial := cmp.Or(run.Trial, new(record.Trial))
	shared := line{
		RunID: run.ID, Evaluation: trial.Eval, Condition: trial.Condition, Agent: run.Spec.AgentName(), Game: run.Setup.Game, Scenario: run.Setup.Scenario,
		Seed: words.seed, Test: train.IsTest(words.seed), Rules: run.Setup.Rules, Status: run.Status, Verification: run.Verification(), Seat: run.Place().Index,
		FinalScore: scoreOf(run),
	}
	steps, verdicts, paid := b.Verified(), lastVerdicts(b), train.Float(0)
	for len(steps) > 0 && steps[len(steps)-1].Plan.Out {
		steps = steps[:len(steps)-1]
	}
	for i, step := range steps {
		l := shared
		l.Decision, l.Tick, l.Fallback, l.Picks = i, step.Offer.Tick, step.Plan.Fallback, step.Plan.IDs()
		if err := l.converse(words, step); err != nil {
			return nil, fmt.Errorf("decision %d: %w", i, err)
		}
		if i < run.Inherited() {
			continue
		}
		l.Menu, l.Verdicts = []string{}, []verdict{}
		for _, entry := range step.Offer.Menu {
			l.Menu = append(l.Menu, entry.ID)
		}
		for slot, id := range l.Picks {
			v := verdicts[[2]int{i, slot}]
			l.Verdicts = append(l.Verdicts, verdict{id, cmp.Or(v.State, record.Pending), v.Code, v.Evidence})
		}
		if l.Score = scoreAfter(b, i, len(steps)); l.Score != nil {
			l.Reward, paid = new(*l.Score-paid), *l.Score
		}
		if at := slices.IndexFunc(review, func(r record.Reviewed) bool { return r.Decision == i }); at >= 0 {
			l.Loss = new(train.Float(review[at].Loss))
		}
		all = append(all, l)
	}
	return all, nil
}

func lastVerdicts(b record.Bundle) map[[2]int]record.Verdict {
	last := map[[2]int]record.Verdict{}
	for _, step := range b.Verified() {
		for _, v := range step.Outcome.Verdicts {
			last[[2]int{v.Step, v.Slot}] = v
		}
	}
	return last
}

// scoreAfter is the run's score, had it ended after one of so many decisions.
func scoreAfter(b record.Bundle, decision, decisions int) *train.Float {
	run := b.Run
	if decision+1 < len(b.Steps) && (decision+1 < decisions || run.Result == nil) {
		board := b.Steps[decision+1].Offer.Board
		if len(board.Standings) == 0 {
			return nil
		}
		run.Result = &record.Result{Match: &record.Match{TerritoryPercent: board.Standings[0].TerritoryPercent, Board: board}}
	}
	return scoreOf(run)
}

func scoreOf(run record.Run) *train.Float {
	if score, known := run.Metrics()[record.Score]; known {
		return new(train.Float(score))
	}
	return nil
}

// converse sets the step's last reply, and the messages that it answered. After a refusal they hold the first reply and what was wrong with it.
func (l *line) converse(words wording, step record.Step) (err error) {
	q := new(tasks.Question)
	if words.next != nil {
		if q.Prompt, err = words.next(step); err != nil {
			return err
		}
	}
	answers := slices.DeleteFunc(slices.Clone(step.Attempts), func(a record.Attempt) bool { return !a.Answered() })
	request := ""
	for i, a := range answers {
		l.Reply, l.Reasoning, request = textOf(a.Reply), a.Thoughts, a.Request
		if l.Refusals += count(a.Fault != nil); a.Fault != nil && i+1 < len(answers) {
			q = harness.Retry(q, record.Attempt{Reply: record.Reply{Text: l.Reply}, Fault: a.Fault})
		}
	}
	if len(answers) == 0 && !l.Fallback && len(l.Picks) == 2 { // the pick was forced, or is all that another harness kept
		l.Reply = tasks.Pick{Strategy: step.Plan.Claim, Action1: l.Picks[0], Action2: l.Picks[1]}.Attempt().Reply.Text
	}
	if l.Messages = []train.Message{}; !words.exact {
		// What was sent is better than today's wording of it. Every request of the first release has this form.
		if sent := gjson.Get(request, "messages"); json.Unmarshal([]byte(sent.Raw), &l.Messages) == nil && sent.Get("0.role").Str == "system" {
			return nil
		}
	}
	if l.Messages = []train.Message{}; words.next != nil {
		l.Messages = train.Messages(q.Prompt)
	}
	return nil
}

// textOf is a reply wherever the server filed it.
func textOf(reply record.Reply) string {
	parts := []string{reply.Text}
	for _, call := range reply.Calls {
		parts = append(parts, call.Arguments)
	}
	return cmp.Or(strings.Join(parts, ""), reply.Thoughts)
}
