package harness

import (
	"context"
	"errors"
	"sync"

	"github.com/ofb-project/ofb/browser"
)

// Pool lends one browser to any number of runs, and launches it on first use.
// After a crash later runs get a new one, while runs that are still well in
// the old one keep it to their end.
type Pool struct {
	Options browser.Options
	// Launch, if set, starts a browser in place of Options. The Pool then owns it.
	Launch func(ctx context.Context) (*browser.Browser, error)

	mu      sync.Mutex
	current *loan
}

type loan struct {
	browser *browser.Browser
	users   int
}

// Use calls work with a browser. If work returns browser.ErrCrashed, that browser is not lent again.
// A nil Pool starts one for work alone.
func (p *Pool) Use(ctx context.Context, work func(*browser.Browser) error) error {
	if p == nil {
		p = new(Pool)
		defer p.Close()
	}
	b, release, err := p.lend(ctx)
	if err != nil {
		return err
	}
	err = work(b)
	release(err)
	return err
}

// lend is Use for a caller that keeps the browser. release takes the error that ended its work.
func (p *Pool) lend(ctx context.Context) (_ *browser.Browser, release func(error), _ error) {
	l, err := p.borrow(ctx)
	if err != nil {
		return nil, nil, err
	}
	return l.browser, func(err error) {
		if p.giveBack(l, errors.Is(err, browser.ErrCrashed)) {
			_ = l.browser.Close() // it is killed whatever the error
		}
	}, nil
}

func (p *Pool) borrow(ctx context.Context) (*loan, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		launch := p.Launch
		if launch == nil {
			launch = func(ctx context.Context) (*browser.Browser, error) { return browser.Launch(ctx, p.Options) }
		}
		b, err := launch(ctx)
		if err != nil {
			return nil, err
		}
		p.current = &loan{browser: b}
	}
	p.current.users++
	return p.current, nil
}

// giveBack reports whether the browser is now of no use to anyone.
func (p *Pool) giveBack(l *loan, crashed bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if crashed && p.current == l {
		p.current = nil
	}
	l.users--
	return l.users == 0 && p.current != l
}

// Close closes the browser, once every Use has returned.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current != nil {
		_ = p.current.browser.Close() // it is killed whatever the error
		p.current = nil
	}
}
