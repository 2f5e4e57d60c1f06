// Package browser runs Chromium and its pages. It knows no game or site.
//
// ofb starts Chromium itself and holds the only connection to it, a pipe. A
// driver, Playwright or chromedp, opens tabs over that pipe and carries
// DevTools commands to them. Everything else is written once, above the driver.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ofb-project/ofb/record"
)

// closeTimeout is how long closing waits for each thing to end.
const closeTimeout = time.Second

// Why a page stops answering.
var (
	// ErrCrashed matches errors from a browser or page that is dead or hung.
	ErrCrashed = errors.New("the browser crashed or hung")
	// ErrClosed matches errors from a window that the user closed, and from a
	// page or browser used after Close.
	ErrClosed = errors.New("the browser window was closed")
)

// The drivers.
const (
	Playwright = "playwright"
	CDP        = "cdp"
)

// Options say which browser to start, and how.
type Options struct {
	// Driver is Playwright (the default) or CDP.
	Driver string
	// Path names the browser. If it is empty, Find looks for one.
	Path   string
	Headed bool
	// Notify, if set, is told of slow one-time work such as a download.
	Notify func(string)
	// WindowClosed, if set, is called when a person closes a page's window or the whole browser.
	WindowClosed func()
}

// Browser is one Chromium process. Its methods may be called concurrently.
type Browser struct {
	process *process
	driver  driver
	headed  bool
	// windowClosed is never nil.
	windowClosed func()
	// life ends, with ErrCrashed or ErrClosed as its cause, when the browser does.
	life  context.Context
	end   context.CancelCauseFunc
	close sync.Once
}

// Launch starts a browser. Cancelling ctx abandons the start; after that only
// Close, or the end of this process, ends the browser.
func Launch(ctx context.Context, o Options) (*Browser, error) {
	if o.Notify == nil {
		o.Notify = func(string) {}
	}
	if o.WindowClosed == nil {
		o.WindowClosed = func() {}
	}
	if err := CheckDisplay(); o.Headed && err != nil {
		return nil, err
	}
	connect, err := prepare(ctx, &o)
	if err != nil {
		return nil, err
	}
	b := &Browser{headed: o.Headed, windowClosed: o.WindowClosed}
	b.life, b.end = context.WithCancelCause(context.Background())
	if b.process, err = startProcess(o.Path, o.Headed, b.exited); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	err = within(ctx, b.life, func(ctx context.Context) (err error) {
		b.driver, err = connect(ctx, b.process, b.end)
		return err
	})
	if err != nil {
		err = b.explain(err)
		_ = b.Close()
		return nil, fmt.Errorf("start %s: %w", o.Path, err)
	}
	return b, nil
}

// prepare finds or installs what the driver needs, and fills in o.Path.
func prepare(ctx context.Context, o *Options) (connector, error) {
	driver := cmp.Or(o.Driver, Playwright)
	if driver != Playwright && driver != CDP {
		return nil, record.BadInput("unknown driver %q: use %s or %s", o.Driver, Playwright, CDP)
	}
	path, err := Find(o.Path)
	o.Path = path
	if driver == CDP {
		return connectChromedp, err
	}
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	if err := installPlaywright(ctx, o.Notify); err != nil {
		return nil, err
	}
	if path == "" {
		o.Path, err = downloadChromium(ctx, o.Notify)
	}
	return connectPlaywright, err
}

func (b *Browser) exited(cause error) {
	if b.life.Err() == nil && errors.Is(cause, ErrClosed) {
		b.windowClosed()
	}
	b.end(cause)
}

// Headed reports whether pages have windows that a person can see.
func (b *Browser) Headed() bool { return b.headed }

// Err is nil while the browser runs, and afterwards says why it ended.
func (b *Browser) Err() error { return context.Cause(b.life) }

// Close kills the browser with all its pages and removes its profile. It
// returns promptly even if the browser is frozen.
func (b *Browser) Close() (err error) {
	b.close.Do(func() {
		b.end(ErrClosed)
		err = b.process.stop()
		if b.driver != nil {
			b.driver.close()
		}
	})
	return err
}

// explain prefers the reason why the browser ended to a driver's account of
// the broken connection, which arrives first.
func (b *Browser) explain(err error) error {
	if !errors.Is(err, errDisconnected) {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(b.life, closeTimeout, fmt.Errorf("%w: %w", ErrCrashed, err))
	defer cancel()
	<-ctx.Done()
	return context.Cause(ctx)
}

// within runs do with a context that has a deadline and that ends with life.
// A deadline that passes means a hung browser, unless the caller gave the
// deadline a cause of its own.
func within(ctx, life context.Context, do func(context.Context) error) error {
	if life.Err() != nil {
		return context.Cause(life)
	}
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	defer context.AfterFunc(life, cancel)()
	err := do(ctx)
	switch {
	case err == nil:
		return nil
	case life.Err() != nil:
		return context.Cause(life)
	case errors.Is(context.Cause(ctx), context.DeadlineExceeded):
		return fmt.Errorf("%w: %w", ErrCrashed, context.Cause(ctx))
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return err
}

func withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, callTimeout)
}
