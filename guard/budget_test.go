package guard_test

import (
	"errors"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

func dollars(usd float64) record.Usage { return record.Usage{CostUSD: usd} }

func mustReserve(t *testing.T, b *guard.Budget, worst record.Usage) func(record.Usage) {
	t.Helper()
	settle, err := b.Reserve(worst)
	if err != nil {
		t.Fatal(err)
	}
	return settle
}

func wantLimit(t *testing.T, b *guard.Budget, worst record.Usage, cause string) {
	t.Helper()
	if _, err := b.Reserve(worst); !errors.Is(err, record.ErrLimit) || !strings.Contains(err.Error(), cause) {
		t.Fatalf("Reserve = %v, want a limit that names %q", err, cause)
	}
}

func TestBudgetHoldsTheWorstCaseUntilSettled(t *testing.T) {
	b := guard.NewBudget(record.Limits{MaxCostUSD: 0.3}, nil)
	settle := mustReserve(t, b, dollars(0.25))
	wantLimit(t, b, dollars(0.2), "cost limit of $0.3")
	settle(dollars(0.1))
	settle(dollars(0.1))
	mustReserve(t, b, dollars(0.2)) // an exact fit, although 0.1+0.2 > 0.3 in floating point
	if got := b.Spent().CostUSD; got != 0.1 {
		t.Errorf("spent %v, want 0.1", got)
	}
}

func TestBudgetCountsUnknownCostAtItsWorst(t *testing.T) {
	b := guard.NewBudget(record.Limits{MaxCostUSD: 1}, nil)
	mustReserve(t, b, dollars(0.6))(record.Usage{CostUnknown: true})
	wantLimit(t, b, dollars(0.6), "cost limit")
	if got := b.Spent(); !got.CostUnknown || got.CostUSD != 0 {
		t.Errorf("spent %+v, want an unknown cost", got)
	}
}

func TestBudgetKeepsATokenCeilingWithoutPrices(t *testing.T) {
	b := guard.NewBudget(record.Limits{MaxCostUSD: 1, MaxTokens: 1000}, nil)
	b.Charge(record.Usage{PromptTokens: 700, CachedTokens: 700, CostUnknown: true})
	mustReserve(t, b, record.Usage{PromptTokens: 200, CompletionTokens: 100})(record.Usage{CostUnknown: true})
	wantLimit(t, b, record.Usage{PromptTokens: 1}, "token limit of 1000")
}

func TestBudgetRefusedByParentHoldsNothing(t *testing.T) {
	parent := guard.NewBudget(record.Limits{MaxCostUSD: 1}, nil)
	run := guard.NewBudget(record.Limits{MaxCostUSD: 0.6}, parent)
	settle := mustReserve(t, guard.NewBudget(record.Limits{}, parent), dollars(0.5))
	wantLimit(t, run, dollars(0.6), "evaluation's cost limit")
	settle(dollars(0.1))
	mustReserve(t, run, dollars(0.6))
}

func TestBudgetHoldsUnderConcurrency(t *testing.T) {
	parent := guard.NewBudget(record.Limits{MaxCostUSD: 1}, nil)
	var admitted atomic.Int64
	var workers sync.WaitGroup
	for range 16 {
		workers.Go(func() {
			run := guard.NewBudget(record.Limits{MaxCostUSD: 0.5}, parent)
			for {
				settle, err := run.Reserve(dollars(0.001))
				if err != nil {
					return
				}
				admitted.Add(1)
				settle(dollars(0.001))
			}
		})
	}
	workers.Wait()
	if n, spent := admitted.Load(), parent.Spent().CostUSD; n != 1000 || math.Abs(spent-1) > 1e-9 {
		t.Errorf("admitted %d attempts for $%v, want 1000 for $1", n, spent)
	}
}
