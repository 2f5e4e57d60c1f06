package openfront_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// table plays a shared match one decision at a time. It stands at an open one.
type table struct {
	t       *testing.T
	session tasks.Session
	turns   []tasks.Turn
	// seen and text are each seat's observation and message, and last has the step that led to them.
	seen []menu.Observation
	text []string
	last []record.Step
}

func sit(t *testing.T, session tasks.Session) *table {
	tb := &table{t: t, session: session}
	tb.look()
	return tb
}

func (tb *table) look() {
	var err error
	tb.turns, err = tb.session.Next(tb.t.Context())
	check(tb.t, err)
	tb.seen, tb.text = make([]menu.Observation, len(tb.turns)), make([]string, len(tb.turns))
	for seat, turn := range tb.turns {
		if q, _ := turn.Question(tb.t.Context()); q != nil {
			check(tb.t, json.Unmarshal(q.Observation, &tb.seen[seat]))
			tb.text[seat] = q.Prompt.Messages[len(q.Prompt.Messages)-1].Text
		}
	}
}

// offered returns the last of a seat's entries whose ID begins with prefix, or nothing.
func (tb *table) offered(seat int, prefix string) string {
	for _, e := range slices.Backward(tb.turns[seat].Offer.Menu) {
		if strings.HasPrefix(e.ID, prefix) {
			return e.ID
		}
	}
	return ""
}

// play has each seat pick what is offered under its prefix, or else hold.
func (tb *table) play(prefixes ...string) {
	tb.t.Helper()
	picks := make([]tasks.Pick, len(tb.turns))
	for seat := range picks {
		picks[seat] = tasks.Pick{Action1: "hold:1", Action2: "hold:2"}
		if seat < len(prefixes) && prefixes[seat] != "" && tb.offered(seat, prefixes[seat]) != "" {
			picks[seat].Action1 = tb.offered(seat, prefixes[seat])
		}
	}
	tb.pick(picks...)
}

func (tb *table) pick(picks ...tasks.Pick) {
	tb.t.Helper()
	plans := make([]record.Plan, len(tb.turns))
	for seat, turn := range tb.turns {
		var err error
		plans[seat], err = turn.Decide(tb.t.Context(), func(_ *tasks.Question, accept func(record.Reply) error) (bool, error) {
			return true, accept(picks[seat].Attempt().Reply)
		})
		check(tb.t, err)
	}
	outcomes, err := tb.session.Play(tb.t.Context(), plans)
	check(tb.t, err)
	tb.last = nil
	for seat := range outcomes {
		tb.last = append(tb.last, record.Step{Index: tb.seen[seat].Decision, Offer: tb.turns[seat].Offer, Plan: &plans[seat], Outcome: &outcomes[seat]})
		honest(tb.t)(tb.last[seat])
	}
	if outcomes[0].Next != record.Done {
		tb.look()
	}
}

// until plays the prefixes again and again until something holds.
func (tb *table) until(what string, holds func() bool, prefixes ...string) {
	tb.t.Helper()
	for n := 0; !holds(); n++ {
		if n == 80 {
			tb.t.Fatalf("never %s:\n%s", what, strings.Join(tb.text, "\n\n"))
		}
		tb.play(prefixes...)
	}
}

// does has a seat pick an entry as soon as it is offered, while the others hold.
func (tb *table) does(seat int, prefix string) {
	tb.t.Helper()
	tb.until("offered "+prefix, func() bool { return tb.offered(seat, prefix) != "" })
	tb.play(append(make([]string, seat), prefix)...)
}
