package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

type chromedpDriver struct {
	// root carries the browser, as chromedp wants it.
	root    context.Context
	cancel  context.CancelFunc
	browser *chromedp.Browser
}

func connectChromedp(ctx context.Context, p *process, _ func(error)) (driver, error) {
	d := &chromedpDriver{}
	life, end := context.WithCancel(context.Background())
	var err error
	d.browser, err = chromedp.NewBrowserTransport(life, chromedp.NewPipeConn(p.replies, p.commands),
		chromedp.WithBrowserLogf(func(string, ...any) {}))
	if err == nil {
		err = d.ping(ctx)
	}
	if err != nil {
		end()
		return nil, err
	}
	d.root, _ = chromedp.NewContext(life) //nolint:govet // ends with life
	chromedp.FromContext(d.root).Browser = d.browser
	d.cancel = end
	return d, nil
}

func (d *chromedpDriver) ping(ctx context.Context) error {
	return chromedpError(d.browser.Call(ctx, "Browser.getVersion", nil, nil))
}

func (d *chromedpDriver) close() { d.cancel() }

func (d *chromedpDriver) open(ctx context.Context, bypass string, on tabEvents) (tab, error) {
	t := &chromedpTab{}
	t.ctx, t.cancel = chromedp.NewContext(d.root, chromedp.WithRuntimeDisabled(),
		chromedp.WithNewBrowserContext(func(p *target.CreateBrowserContextParams) {
			p.ProxyServer, p.ProxyBypassList = fenceProxy, bypass
		}),
		chromedp.WithListener(func(event any) { t.handle(event, on) }))
	err := awaitErr(ctx, func() error { return chromedpError(chromedp.Do(t.ctx)) })
	if err == nil {
		err = t.muteEvents(ctx)
	}
	if err != nil {
		go t.cancel()
		return nil, err
	}
	return t, nil
}

type chromedpTab struct {
	ctx    context.Context
	cancel context.CancelFunc
}

func (t *chromedpTab) handle(event any, on tabEvents) {
	switch event := event.(type) {
	case *inspector.EventTargetCrashed:
		on.crashed()
	case *inspector.EventDetached:
		on.closed()
	case *page.EventJavascriptDialogOpening:
		leave := params{"accept": event.Type == page.DialogTypeBeforeunload}
		go func() { _ = t.send(t.ctx, "Page.handleJavaScriptDialog", leave, nil) }()
	}
}

// muteEvents turns off the reports that chromedp asks for, which slow the page.
func (t *chromedpTab) muteEvents(ctx context.Context) error {
	return errors.Join(
		t.send(ctx, "Target.setAutoAttach", params{"autoAttach": false, "waitForDebuggerOnStart": false, "flatten": true}, nil),
		t.send(ctx, "Target.setDiscoverTargets", params{"discover": false}, nil),
		t.send(ctx, "CSS.disable", nil, nil),
		t.send(ctx, "DOM.disable", nil, nil),
		t.send(ctx, "Log.disable", nil, nil),
		t.send(ctx, "Network.disable", nil, nil),
		chromedpError(chromedp.FromContext(t.ctx).Browser.Call(ctx, "Browser.setDownloadBehavior",
			params{"behavior": "deny", "browserContextId": chromedp.FromContext(t.ctx).BrowserContextID}, nil)),
	)
}

func (t *chromedpTab) send(ctx context.Context, method string, p params, result any) error {
	return chromedpError(chromedp.FromContext(t.ctx).Target.Call(ctx, method, p, result))
}

func (t *chromedpTab) close(ctx context.Context) error {
	return awaitErr(ctx, func() error { t.cancel(); return nil })
}

// chromedpError marks every error that is not Chromium's answer to a command.
func chromedpError(err error) error {
	if _, answered := errors.AsType[*cdproto.Error](err); err == nil || answered {
		return err
	}
	return fmt.Errorf("%w: %v", errDisconnected, err) //nolint:errorlint // chromedp wraps context.Canceled, which would read as Ctrl-C
}
