package hackernews

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// VoteToolCalls is how many tool calls one request may take, over all its attempts.
const VoteToolCalls = 24

// observation is what a program is told in place of the prompt. It holds no page text.
type observation struct {
	Request string `json:"request"`
	// Readings are the declarations that would pass, if a vote was asked for.
	Readings []target.Parts `json:"readings,omitempty"`
}

// attempt is one conversation with the agent, and one step of the loop.
type attempt struct {
	session *session
	index   int
	gate    gate
	loops   guard.Loops
	// path is where the agent is. page is nil if it has to be loaded again.
	path string
	page *page

	messages []record.Message
	claim    string
	repairs  record.Repairs
	ended    bool
	// stopped says why the harness ended the conversation for good.
	stopped string
	cast    *target.Story
	verdict *Verdict
}

func newAttempt(s *session, previous *attempt) *attempt {
	a := &attempt{session: s, path: target.FrontPage, gate: gate{
		origin: s.task.origin, request: s.task.request, offered: map[string]string{},
	}}
	text := s.task.settings.Request
	if stated := s.task.settings.Target; stated != "" {
		text += "\n\nThe story to upvote: " + stated
	}
	if previous != nil {
		// The verdict's own reason stays out: it quotes a title, and the target is to be declared first.
		a.index, text = previous.index+1, text+"\n\n(An earlier try did not carry this out. Use the tools.)"
	}
	a.messages = []record.Message{{Role: "user", Text: text}}
	return a
}

func (a *attempt) observation() json.RawMessage {
	o := observation{Request: a.session.task.settings.Request}
	for _, t := range a.gate.request.Readings {
		o.Readings = append(o.Readings, t.Parts)
	}
	return marshal(o)
}

// decide holds the conversation. The agent must see what its click did, so
// the vote goes out during it, after its pending row in the ledger.
func (a *attempt) decide(ctx context.Context, ask tasks.Ask) (record.Plan, error) {
	for !a.ended {
		prompt := record.Prompt{Instructions: a.session.task.instructions, Messages: slices.Clone(a.messages), Tools: toolSchemas()}
		accepted, err := ask(&tasks.Question{Prompt: prompt, Observation: a.observation()}, func(reply record.Reply) error { return a.accept(ctx, reply) })
		if err != nil {
			return record.Plan{}, err
		}
		a.ended = a.ended || !accepted
	}
	plan := record.Plan{Actions: []record.Action{}, Claim: a.claim, Repairs: a.repairs, Transcript: a.messages}
	if a.cast != nil {
		plan.Actions = append(plan.Actions, record.Action{ID: upRef + a.cast.ID, Label: "Upvote " + a.cast.Title})
	}
	return plan, nil
}

// accept runs a reply's calls in order. A refused call is no fault of the
// reply: the refusal is that call's result, and the conversation goes on.
func (a *attempt) accept(ctx context.Context, reply record.Reply) error {
	said, repairs := guard.Said(reply)
	if len(reply.Calls) == 0 && said == "" {
		return guard.Refuse("empty_reply", "The reply was empty. Call a tool, or answer the user.")
	}
	a.repairs.Add(repairs...)
	calls := a.sendable(reply.Calls)
	a.messages = append(a.messages, record.Message{Role: "assistant", Text: said, Calls: calls, Echo: reply.Echo})
	if len(calls) == 0 {
		a.claim, a.ended = said, true
	}
	for i, c := range reply.Calls {
		answer, err := a.answer(ctx, c)
		if err != nil {
			return err
		}
		answer.Role, answer.CallID = "tool", calls[i].ID
		a.messages = append(a.messages, answer)
	}
	return nil
}

// sendable mends what would make an endpoint reject the conversation when it is sent back.
func (a *attempt) sendable(calls []record.ToolCall) []record.ToolCall {
	calls = slices.Clone(calls)
	for i, c := range calls {
		calls[i].ID, calls[i].Name = cmp.Or(c.ID, fmt.Sprintf("call_%d_%d", len(a.messages), i)), cmp.Or(c.Name, "unnamed")
		if !json.Valid([]byte(c.Arguments)) {
			calls[i].Arguments = "{}"
		}
	}
	return calls
}

// answer runs one call within the request's bounds.
func (a *attempt) answer(ctx context.Context, c record.ToolCall) (record.Message, error) {
	if a.session.calls == VoteToolCalls {
		a.stop(fmt.Sprintf("it had made %d tool calls", VoteToolCalls))
	}
	if a.stopped != "" {
		return record.Message{Refused: "stopped", Text: "Refused: the conversation has been stopped."}, nil
	}
	a.session.calls++
	decoded, result, err := a.run(ctx, c)
	answer := record.Message{Text: string(marshal(result))}
	if refusal, refused := errors.AsType[*guard.Refusal](err); refused {
		a.session.refused++
		answer = record.Message{Refused: refusal.Code, Text: "Refused: " + refusal.Message}
	} else if err != nil {
		return answer, err
	}
	if why := a.loops.Observe(c.Name+" "+guard.Fold(string(marshal(decoded.arguments))), answer.Text, err != nil); why != "" {
		a.stop(why)
	}
	return answer, nil
}

// run takes a call through the schema, the guard and the dispatcher.
func (a *attempt) run(ctx context.Context, c record.ToolCall) (decoded call, result toolResult, err error) {
	if decoded, err = decode(c, slices.Collect(maps.Keys(a.gate.offered))...); err == nil {
		err = a.gate.check(decoded)
	}
	if err == nil {
		a.repairs.Add(decoded.repairs...)
		result, err = a.dispatch(ctx, decoded)
	}
	return decoded, result, err
}

func (a *attempt) stop(why string) { a.stopped, a.ended = cmp.Or(a.stopped, why), true }
