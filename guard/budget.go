package guard

import (
	"errors"
	"math"
	"sync"

	"github.com/ofb-project/ofb/record"
)

// DefaultLimits bound a run. The tokens bound one whose cost is unknown, and are above what a full match needs, even with screenshots and history.
var DefaultLimits = record.Limits{MaxCostUSD: 1, MaxTokens: 20_000_000}

// Budget caps the money and the tokens of a run, or of all runs of an
// evaluation. An attempt starts only if its worst case fits beside what is
// spent and what other attempts hold, so workers cannot overshoot together.
type Budget struct {
	// mu is shared by a budget and all its descendants, so that a reservation
	// holds on every level or on none.
	mu     *sync.Mutex
	parent *Budget
	limits record.Limits
	spent  record.Usage
	// used counts against the limits: settled attempts and open reservations.
	used tally
}

// tally counts money in whole nanodollars, so that taking a reservation back leaves no rounding behind.
type tally struct{ nanos, tokens int64 }

func tallyOf(u record.Usage) tally {
	return tally{nanos(u.CostUSD + u.HeldUSD), int64(u.PromptTokens + u.CompletionTokens + u.HeldTokens)}
}

// Hold returns what an attempt used. One whose cost is unknown holds on to the
// money of its worst case, and to the tokens too if the server counted none.
func Hold(worst, used record.Usage) record.Usage {
	if used.CostUnknown {
		used.HeldUSD = max(worst.CostUSD-used.CostUSD, 0)
		if used.PromptTokens+used.CompletionTokens == 0 {
			used.HeldTokens = worst.PromptTokens + worst.CompletionTokens
		}
	}
	return used
}

func nanos(usd float64) int64 { return int64(math.Round(min(usd, 1e9) * 1e9)) }

// NewBudget returns a budget with nothing spent. What it spends also counts against parent, which may be nil.
func NewBudget(limits record.Limits, parent *Budget) *Budget {
	b := &Budget{mu: new(sync.Mutex), parent: parent, limits: limits}
	if parent != nil {
		b.mu = parent.mu
	}
	return b
}

// Reserve sets worst aside, or fails with record.ErrLimit. The caller settles
// with what the attempt really used; only the first settlement counts.
func (b *Budget) Reserve(worst record.Usage) (settle func(actual record.Usage), err error) {
	held := tallyOf(worst)
	b.mu.Lock()
	defer b.mu.Unlock()
	for level := b; level != nil; level = level.parent {
		if err := level.admit(held, level == b); err != nil {
			return nil, err
		}
	}
	b.count(record.Usage{}, held)

	var once sync.Once
	return func(actual record.Usage) {
		once.Do(func() {
			actual = Hold(worst, actual)
			used := tallyOf(actual)
			b.mu.Lock()
			defer b.mu.Unlock()
			b.count(actual, tally{used.nanos - held.nanos, used.tokens - held.tokens})
		})
	}, nil
}

// Charge counts what was spent before, as when a run resumes. It is never refused.
func (b *Budget) Charge(spent record.Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.count(spent, tallyOf(spent))
}

// Spent is the sum of the settled attempts and the charges.
func (b *Budget) Spent() record.Usage {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.spent
}

func (b *Budget) count(spent record.Usage, change tally) {
	for level := b; level != nil; level = level.parent {
		level.spent.Add(spent)
		level.used.nanos += change.nanos
		level.used.tokens += change.tokens
	}
}

// ErrShared matches a refusal by a parent's limit, which is no doing of the run that meets it.
var ErrShared = errors.New("a shared limit")

// ErrCost and ErrTokens tell which limit refused.
var (
	ErrCost   = errors.New("the cost limit")
	ErrTokens = errors.New("the token limit")
)

func (b *Budget) admit(worst tally, own bool) error {
	whose, kind := "the evaluation's", errors.Join(record.ErrLimit, ErrShared)
	if own {
		whose, kind = "the", record.ErrLimit
	}
	if limit := b.limits.MaxCostUSD; limit > 0 && b.used.nanos+worst.nanos > nanos(limit) {
		return record.Errorf(errors.Join(kind, ErrCost), "%s cost limit of $%g is reached: $%.4f is spent or set aside, and the next attempt may cost $%.4f",
			whose, limit, float64(b.used.nanos)/1e9, float64(worst.nanos)/1e9)
	}
	if limit := int64(b.limits.MaxTokens); limit > 0 && b.used.tokens+worst.tokens > limit {
		return record.Errorf(errors.Join(kind, ErrTokens), "%s token limit of %d is reached: %d are spent or set aside, and the next attempt may use %d",
			whose, limit, b.used.tokens, worst.tokens)
	}
	return nil
}
