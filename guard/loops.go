package guard

import (
	"fmt"
)

const (
	// MaxSameAction is how often one action may give one result before it counts as a loop.
	MaxSameAction = 3
	// MaxFailedActions is how many actions may be refused without progress between them.
	MaxFailedActions = 5
)

// Loops notices an agent that is getting nowhere. The zero value is ready.
type Loops struct {
	seen     map[try]int
	failures int
}

type try struct{ action, result string }

// Observe notes an action and its result, and says why the agent is stuck, or
// returns "" if it is not. Repeats need not be adjacent, which catches cycles
// of any length; and an action that repeats does not end a run of failures,
// which catches ever new mistakes with the same look in between.
func (l *Loops) Observe(action, result string, failed bool) string {
	if l.seen == nil {
		l.seen = map[try]int{}
	}
	t := try{action, result}
	l.seen[t]++
	switch {
	case failed:
		l.failures++
	case l.seen[t] == 1:
		l.failures = 0
	}
	switch {
	case l.seen[t] > MaxSameAction:
		return fmt.Sprintf("it did the same thing %d times with the same result", l.seen[t])
	case l.failures > MaxFailedActions:
		return fmt.Sprintf("%d of its actions were refused with no progress between them", l.failures)
	}
	return ""
}
