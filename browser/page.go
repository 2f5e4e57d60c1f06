package browser

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// The deadlines and the size of a page.
const (
	// callTimeout is the deadline of a call whose context has none. A page
	// that is silent for this long counts as hung.
	callTimeout = 2 * time.Minute
	// probeTimeout is how long a browser may take to show that it is alive.
	probeTimeout = 5 * time.Second
	// ViewportWidth and ViewportHeight are the default size of a page.
	ViewportWidth  = 1280
	ViewportHeight = 720
)

//go:embed js/deaf.js
var deafScript string

// PageOptions describe a new page.
type PageOptions struct {
	// Origin is the only place on the network that the page may reach. Any
	// URL there will do. If it is empty, the page reaches nothing.
	Origin string
	// Scripts run, in order, before the page's own in every document.
	Scripts []string
	// Width and Height are the viewport's, by default 1280 by 720.
	Width, Height int
	// Dark makes the page prefer a dark colour scheme.
	Dark bool
	// IgnoreUser makes a window deaf to a person's mouse and keyboard. The page's own methods still reach it.
	IgnoreUser bool
}

// Page is a tab with cookies and storage of its own.
//
// Each call ends by its context's deadline or, if there is none, within
// callTimeout. Calls may overlap, but input must come from one goroutine.
type Page struct {
	browser *Browser
	tab     tab
	// life ends, with ErrCrashed or ErrClosed as its cause, when the page does.
	life  context.Context
	end   context.CancelCauseFunc
	close sync.Once
	// backdate marks input as the page's own; see js/deaf.js.
	backdate bool
}

// NewPage opens a blank page. The caller closes it.
func (b *Browser) NewPage(ctx context.Context, o PageOptions) (*Page, error) {
	bypass, err := bypassList(o.Origin)
	if err != nil {
		return nil, err
	}
	p := &Page{browser: b, backdate: o.IgnoreUser && b.headed}
	p.life, p.end = context.WithCancelCause(b.life)
	on := tabEvents{
		crashed: func() { p.end(fmt.Errorf("%w: the page's process ended", ErrCrashed)) },
		closed:  func() { go p.vanished() },
	}
	err = within(ctx, p.life, func(ctx context.Context) (err error) {
		p.tab, err = b.driver.open(ctx, bypass, on)
		return err
	})
	if err != nil {
		p.end(ErrClosed)
		return nil, fmt.Errorf("open page: %w", b.explain(err))
	}
	if err := p.prepare(ctx, o); err != nil {
		_ = p.Close()
		return nil, fmt.Errorf("prepare page: %w", err)
	}
	return p, nil
}

func (p *Page) prepare(ctx context.Context, o PageOptions) error {
	scheme := "light"
	if o.Dark {
		scheme = "dark"
	}
	commands := []command{
		{"Page.enable", nil},
		{"Emulation.setFocusEmulationEnabled", params{"enabled": true}},
		{"Emulation.setEmulatedMedia", params{"features": []any{params{"name": "prefers-color-scheme", "value": scheme}}}},
	}
	if p.backdate {
		o.Scripts = append([]string{deafScript}, o.Scripts...)
	}
	for _, script := range o.Scripts {
		commands = append(commands, command{"Page.addScriptToEvaluateOnNewDocument", params{"source": script}})
	}
	if err := p.sendAll(ctx, commands); err != nil {
		return err
	}
	return p.Resize(ctx, cmp.Or(o.Width, ViewportWidth), cmp.Or(o.Height, ViewportHeight))
}

// Resize sets the viewport, at one device pixel to a CSS pixel.
func (p *Page) Resize(ctx context.Context, width, height int) error {
	var window struct {
		ID int `json:"windowId"`
	}
	if p.browser.headed && p.send(ctx, "Browser.getWindowForTarget", nil, &window) == nil {
		// Older browsers and tiling desktops refuse, and the viewport is right regardless.
		_ = p.send(ctx, "Browser.setContentsSize", params{"windowId": window.ID, "width": width, "height": height}, nil)
	}
	return p.send(ctx, "Emulation.setDeviceMetricsOverride", params{
		"width": width, "height": height, "screenWidth": width, "screenHeight": height, "deviceScaleFactor": 1, "mobile": false,
	}, nil)
}

// vanished works out why the tab went away. Only a person can close a tab in
// a browser that still answers.
func (p *Page) vanished() {
	ctx, cancel := context.WithTimeout(p.life, probeTimeout)
	defer cancel()
	switch err := p.browser.driver.ping(ctx); {
	case p.life.Err() != nil:
	case err != nil:
		p.end(p.browser.explain(errDisconnected))
	case p.browser.headed:
		p.browser.windowClosed()
		p.end(ErrClosed)
	default:
		p.end(fmt.Errorf("%w: the page went away", ErrCrashed))
	}
}

// Done is closed when the page has been closed or has crashed. Err then says which.
func (p *Page) Done() <-chan struct{} { return p.life.Done() }

// Err is nil until Done is closed.
func (p *Page) Err() error { return context.Cause(p.life) }

// Close discards the page with its cookies and pop-ups. It does not wait for
// a browser that is slow or frozen.
func (p *Page) Close() error {
	p.close.Do(func() {
		p.end(ErrClosed)
		ctx, cancel := context.WithTimeout(p.browser.life, closeTimeout)
		defer cancel()
		_ = p.tab.close(ctx) // at the latest it goes with the browser
	})
	return nil
}

type command struct {
	method string
	params params
}

func (p *Page) send(ctx context.Context, method string, args params, result any) error {
	return within(ctx, p.life, func(ctx context.Context) error {
		err := p.tab.send(ctx, method, args, result)
		if ctx.Err() == nil && errors.Is(err, errDisconnected) {
			p.vanished()
		}
		return err
	})
}

func (p *Page) sendAll(ctx context.Context, commands []command) error {
	for _, c := range commands {
		if p.backdate && strings.HasPrefix(c.method, "Input.dispatch") {
			c.params["timestamp"] = 1
		}
		if err := p.send(ctx, c.method, c.params, nil); err != nil {
			return err
		}
	}
	return nil
}

// ScriptError is what a function threw in the page.
type ScriptError struct {
	Message string
	// Stack is empty if what was thrown was not an Error.
	Stack string
}

func (e *ScriptError) Error() string { return e.Message }

// Call runs fn, a JavaScript function expression that may be async, with arg
// as its argument, and decodes its result into out unless out is nil. Both
// travel as JSON, and undefined reads as null. If fn throws, the error is a
// *ScriptError.
func (p *Page) Call(ctx context.Context, fn string, arg, out any) error {
	text, err := json.Marshal(arg)
	if err != nil {
		return fmt.Errorf("encode argument: %w", err)
	}
	quoted, _ := json.Marshal(string(text)) // strings always marshal
	call := "(" + strings.TrimRight(fn, "; \r\n") + "\n)(JSON.parse(" + string(quoted) + "))"
	result := "JSON.stringify(await " + call + ") ?? 'null'"
	if out == nil {
		result = "(await " + call + ", '')"
	}
	var reply evaluation
	err = p.send(ctx, "Runtime.evaluate", params{"expression": "(async () => " + result + ")()", "awaitPromise": true}, &reply)
	switch {
	case err != nil:
		return err
	case reply.Thrown != nil:
		return reply.Thrown.scriptError()
	case out == nil:
		return nil
	}
	encoded, _ := reply.Result.Value.(string)
	if err := json.Unmarshal([]byte(encoded), out); err != nil {
		return fmt.Errorf("decode result: %w", err)
	}
	return nil
}

type evaluation struct {
	Result struct {
		Value any `json:"value"`
	} `json:"result"`
	Thrown *thrown `json:"exceptionDetails"`
}

type thrown struct {
	Text      string `json:"text"`
	Exception struct {
		Description string `json:"description"`
		Value       any    `json:"value"`
	} `json:"exception"`
}

func (t *thrown) scriptError() *ScriptError {
	if t.Exception.Description == "" {
		return &ScriptError{Message: fmt.Sprint(cmp.Or(t.Exception.Value, any(t.Text)))}
	}
	message, stack, _ := strings.Cut(t.Exception.Description, "\n    at ")
	return &ScriptError{Message: strings.TrimPrefix(message, "Error: "), Stack: stack}
}

// Screenshot returns the viewport as a PNG.
func (p *Page) Screenshot(ctx context.Context) ([]byte, error) {
	var shot struct {
		Data []byte `json:"data"`
	}
	if err := p.send(ctx, "Page.captureScreenshot", params{"format": "png", "optimizeForSpeed": true}, &shot); err != nil {
		return nil, fmt.Errorf("take screenshot: %w", err)
	}
	return shot.Data, nil
}
