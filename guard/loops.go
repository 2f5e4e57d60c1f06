package guard

import (
	"fmt"

	"github.com/ofb-project/ofb/internal/config"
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
	case l.seen[t] > config.SameAction:
		return fmt.Sprintf("it did the same thing %d times with the same result", l.seen[t])
	case l.failures > config.FailedActions:
		return fmt.Sprintf("%d of its actions were refused with no progress between them", l.failures)
	}
	return ""
}
