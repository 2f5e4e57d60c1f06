package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mxschmitt/playwright-go"
)

type playwrightDriver struct {
	node    *playwright.Playwright
	bridge  *bridge
	browser playwright.Browser
	session playwright.CDPSession
}

func connectPlaywright(ctx context.Context, p *process, died func(error)) (driver, error) {
	bridge, err := newBridge(ctx, p, func() { died(fmt.Errorf("%w: the Playwright driver ended", ErrCrashed)) })
	if err != nil {
		return nil, err
	}
	d := &playwrightDriver{bridge: bridge}
	connected := make(chan error, 1)
	go func() { connected <- d.connect(p.profile.dir) }()
	select {
	case err = <-connected:
		if err == nil {
			return d, nil
		}
		d.close()
		return nil, err
	case <-ctx.Done():
		go func() { <-connected; d.close() }() //nolint:errcheck // the caller has given up
		return nil, ctx.Err()
	}
}

func (d *playwrightDriver) connect(scratch string) (err error) {
	if d.node, err = runPlaywright(); err != nil {
		return err
	}
	d.browser, err = d.node.Chromium.ConnectOverCDP(d.bridge.url, playwright.BrowserTypeConnectOverCDPOptions{
		Timeout: new(0.0), NoDefaults: new(true), IsLocal: new(true), ArtifactsDir: &scratch,
	})
	if err == nil {
		d.session, err = d.browser.NewBrowserCDPSession()
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errDisconnected, err)
	}
	return nil
}

func (d *playwrightDriver) ping(ctx context.Context) error {
	return playwrightSend(ctx, d.session, "Browser.getVersion", nil, nil)
}

func (d *playwrightDriver) close() {
	d.bridge.close()
	if d.node != nil {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		_ = awaitErr(ctx, d.node.Stop) // it exits when its input closes, waited for or not
	}
}

func (d *playwrightDriver) open(ctx context.Context, bypass string, on tabEvents) (tab, error) {
	return await(ctx, func() (tab, error) {
		isolated, err := d.browser.NewContext(playwright.BrowserNewContextOptions{
			Proxy:           &playwright.Proxy{Server: fenceProxy, Bypass: &bypass},
			AcceptDownloads: new(false),
			NoViewport:      new(true),
			ColorScheme:     playwright.ColorSchemeNoOverride,
		})
		if err != nil {
			return nil, playwrightError(err)
		}
		t := &playwrightTab{isolated: isolated}
		if err := errors.Join(t.attach(on), ctx.Err()); err != nil {
			_ = isolated.Close()
			return nil, playwrightError(err)
		}
		return t, nil
	})
}

type playwrightTab struct {
	isolated playwright.BrowserContext
	session  playwright.CDPSession
}

func (t *playwrightTab) attach(on tabEvents) error {
	page, err := t.isolated.NewPage()
	if err != nil {
		return err
	}
	page.OnCrash(func(playwright.Page) { on.crashed() })
	page.OnClose(func(playwright.Page) { on.closed() })
	t.session, err = t.isolated.NewCDPSession(page)
	return err
}

func (t *playwrightTab) send(ctx context.Context, method string, p params, result any) error {
	return playwrightSend(ctx, t.session, method, p, result)
}

func (t *playwrightTab) close(ctx context.Context) error {
	return awaitErr(ctx, func() error { return playwrightError(t.isolated.Close()) })
}

func playwrightSend(ctx context.Context, session playwright.CDPSession, method string, p params, result any) error {
	if p == nil {
		p = params{}
	}
	reply, err := await(ctx, func() (any, error) { return session.Send(method, p) })
	if err != nil || result == nil {
		return playwrightError(err)
	}
	text, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, result)
}

func playwrightError(err error) error {
	if errors.Is(err, playwright.ErrTargetClosed) {
		return fmt.Errorf("%w: %w", errDisconnected, err)
	}
	return err
}
