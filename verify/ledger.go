// Package verify turns evidence into verdicts, under one rule: an action is
// pending until the page has shown something, and what was found stays found.
package verify

import (
	"fmt"

	"github.com/ofb-project/ofb/record"
)

// Ledger collects the verdicts on a run's actions. The zero Ledger is empty.
type Ledger struct{ unread []record.Verdict }

// Case is one action under judgement.
type Case struct {
	ledger *Ledger
	latest record.Verdict
}

// Open begins a pending case for the action in a slot of a step's plan.
func (l *Ledger) Open(step, slot int, action string) *Case {
	return &Case{l, record.Verdict{Step: step, Slot: slot, Action: action, State: record.Pending}}
}

// Take returns the verdicts made since it was last called.
func (l *Ledger) Take() []record.Verdict {
	verdicts := l.unread
	l.unread = nil
	return verdicts
}

// Latest is where the case stands.
func (c *Case) Latest() record.Verdict { return c.latest }

// Closed reports whether the case has its final verdict.
func (c *Case) Closed() bool {
	return c.latest.State != record.Pending && c.latest.State != record.Started
}

// Find appends a verdict, unless the case is closed. The code names a cause or a stage, and may be empty.
func (c *Case) Find(state record.State, tick int, code, evidence string, args ...any) {
	if c.Closed() {
		return
	}
	c.latest.State, c.latest.Tick, c.latest.Code, c.latest.Evidence = state, tick, code, fmt.Sprintf(evidence, args...)
	c.ledger.unread = append(c.ledger.unread, c.latest)
}

// Check records a guarantee, which held unless there is a breach.
func Check(name string, breach error) record.Check {
	if breach != nil {
		return record.Check{Name: name, Detail: breach.Error()}
	}
	return record.Check{Name: name, OK: true}
}
