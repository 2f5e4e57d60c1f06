package browser

import (
	"context"
	"errors"
)

// errDisconnected is how a driver says that a tab, or the whole browser, is out of reach.
var errDisconnected = errors.New("connection lost")

// A connector attaches a driver to a Chromium that may still be starting. If
// the driver later dies by itself, it calls died.
type connector func(ctx context.Context, p *process, died func(error)) (driver, error)

// driver is all that Playwright and chromedp do differently.
type driver interface {
	// open makes a blank tab in a context of its own, which sends every
	// request to fenceProxy unless it matches bypass. The tab dismisses
	// dialogs and refuses downloads.
	open(ctx context.Context, bypass string, on tabEvents) (tab, error)
	// ping returns nil if the browser answers.
	ping(ctx context.Context) error
	// close frees the driver once the browser is dead.
	close()
}

// tabEvents are called when a tab ends. They must not block.
type tabEvents struct{ crashed, closed func() }

type tab interface {
	// send carries one DevTools command, and decodes its result unless result is nil.
	send(ctx context.Context, method string, p params, result any) error
	// close discards the tab's context, pop-ups included.
	close(ctx context.Context) error
}

type params = map[string]any

// await gives a context to a call that takes none. After ctx ends, the call
// goes on alone until the browser answers or is closed.
func await[T any](ctx context.Context, call func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	var zero T
	if err := ctx.Err(); err != nil {
		return zero, err
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := call()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}

// awaitErr is await for a call with no result.
func awaitErr(ctx context.Context, call func() error) error {
	_, err := await(ctx, func() (any, error) { return nil, call() })
	return err
}
