package verify

import (
	"errors"
	"slices"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Replies stands in for the agent of one stored step. The loop asks it as it
// asked the agent, and it checks each question against the attempt that answered it.
type Replies struct {
	audit *Run
	step  record.Step
	left  []record.Attempt
}

// ErrNoReply ends a step's questions, because the record has no answer to the last.
var ErrNoReply = errors.New("no reply is recorded")

// Replies returns those of a stored step, or nil if its plan can only be taken as it stands.
func (a *Run) Replies(step record.Step) *Replies {
	if a.Foreign() || a.OtherRules() || a.otherReader() || step.Index < a.Stored.Run.Inherited() {
		return nil
	}
	return &Replies{a, step, step.Attempts}
}

func (r *Replies) differ(format string, args ...any) {
	r.audit.Differ("decision %d, attempt %d: "+format, append([]any{r.step.Index, len(r.step.Attempts) - len(r.left)}, args...)...)
}

// olderReader reports whether the run began under a reader that refused more than this one.
func (r *Replies) olderReader() bool { return r.audit.Stored.Run.Setup.Reader < guard.ReaderVersion }

// Next returns the next attempt that is the agent's own doing, once judge has put it to the guard.
func (r *Replies) Next(q *tasks.Question, exchange int, judge func(record.Reply) (*record.Fault, error)) (record.Attempt, error) {
	for len(r.left) > 0 {
		a := r.left[0]
		if r.left = r.left[1:]; a.Exchange != exchange {
			r.differ("it is recorded for question %d, and answers question %d", a.Exchange, exchange)
		}
		switch {
		case a.Fault == nil:
			r.check(q, a)
			return r.judged(a, judge)
		case a.Fault.Party != record.ByAgent:
			r.check(q, a)
			continue
		case r.olderReader():
			r.audit.Skip("replies that an older reader refused")
			return a, nil
		}
		// The fault is the guard's if the agent gave this reply without one.
		given := a
		if given.Fault = nil; r.ask(q, given) == nil {
			r.check(q, given)
			return r.judged(a, judge)
		}
		r.check(q, a)
		return a, nil
	}
	if r.step.Plan != nil && r.step.Plan.OverBudget == nil {
		r.audit.Differ("decision %d: it has a plan, and no reply to question %d", r.step.Index, exchange)
	}
	return record.Attempt{}, ErrNoReply
}

// ask audits an attempt under the screenshot that it names, since no two machines draw the same.
func (r *Replies) ask(q *tasks.Question, a record.Attempt) error {
	shown := *q
	shown.Prompt.Messages = slices.Clone(q.Prompt.Messages)
	for i, message := range shown.Prompt.Messages {
		if message.Image != nil && a.Image != nil {
			shown.Prompt.Messages[i].Image = a.Image
		}
	}
	return r.audit.sources.Agent(&shown, a)
}

func (r *Replies) check(q *tasks.Question, a record.Attempt) {
	switch err := r.ask(q, a); {
	case err == nil, r.audit.otherInstructions():
	case errors.Is(err, ErrUnchecked):
		r.audit.Skip("%v", err)
	default:
		r.differ("%v", err)
	}
}

func (r *Replies) judged(a record.Attempt, judge func(record.Reply) (*record.Fault, error)) (record.Attempt, error) {
	refusal, err := judge(a.Reply)
	switch {
	case err != nil:
		return a, err
	case refusal == nil && a.Fault != nil:
		r.differ("the reply is recorded as refused, and the guard accepts it")
		a.Fault = nil
	case refusal != nil && a.Fault == nil:
		// A run may have ended between a reply and its refusal.
		if r.step.Plan != nil || len(r.left) > 0 {
			r.differ("the reply is recorded as accepted, and the guard refuses it: %s", refusal.Message)
		}
		a.Fault = refusal
	case refusal == nil:
	case refusal.Code != a.Fault.Code:
		r.differ("the refusal is recorded as %.40s, and is %s", a.Fault.Code, refusal.Code)
	case refusal.Message != a.Fault.Message:
		r.audit.Skip("what the agent was told of a refusal, which this ofb words otherwise")
	}
	return a, nil
}

// Plan compares the stored plan with the one that the replies have led to.
func (r *Replies) Plan(found record.Plan) {
	if len(r.left) > 0 {
		r.audit.Differ("decision %d: %d of its attempts answer no question", r.step.Index, len(r.left))
	}
	recorded := r.step.Plan
	if recorded == nil {
		return
	}
	if len(found.Inputs) > 0 && !slices.EqualFunc(recorded.Actions, found.Actions, sameIntent) {
		// Fonts move what lies under the pointer.
		r.audit.Skip("that the inputs gave the intents, since this machine's page makes others of them")
		found.Actions = recorded.Actions
	}
	if r.olderReader() && !slices.Equal(recorded.Repairs, found.Repairs) {
		r.audit.Skip("repairs, which an older reader did not count")
		found.Repairs = recorded.Repairs
	}
	r.audit.samePlan(r.step.Index, *recorded, found, "the replies give")
}
