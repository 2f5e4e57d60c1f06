package harness

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/ofb-project/ofb/record"
)

const (
	// The wait after a fault of the service doubles from firstBackoff to maxBackoff.
	firstBackoff = time.Second
	maxBackoff   = time.Minute
)

// Backoff paces attempts after faults of the service. A rate limit holds back
// every run
// that shares the Backoff and calls the same server. The zero value is ready to use.
type Backoff struct {
	// First is the first wait; zero means firstBackoff.
	First time.Duration

	mu    sync.Mutex
	until map[string]time.Time // by service
}

func serviceOf(spec record.Spec) string {
	if spec.Model == nil {
		return ""
	}
	return spec.Model.BaseURL
}

// after returns the wait that follows a run's nth fault in a row.
func (b *Backoff) after(service string, fault *record.Fault, nth int) time.Duration {
	wait := min(cmp.Or(b.First, firstBackoff)<<(nth-1), maxBackoff)
	wait -= rand.N(wait/4 + 1) // so that workers do not return in step
	wait = max(wait, fault.RetryAfter)
	if fault.Code == record.RateLimited {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.until == nil {
			b.until = map[string]time.Time{}
		}
		if until := time.Now().Add(wait); until.After(b.until[service]) {
			b.until[service] = until
		}
	}
	return wait
}

// wait sleeps for own, and for as long as a rate limit lasts.
func (b *Backoff) wait(ctx context.Context, service string, own time.Duration) error {
	for left := max(own, b.left(service)); left > 0; left = b.left(service) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(left):
		}
	}
	return ctx.Err()
}

func (b *Backoff) left(service string) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	return time.Until(b.until[service])
}
