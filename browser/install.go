package browser

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/mxschmitt/playwright-go"
)

const (
	// installTimeout is how long the first download of a driver or browser may take.
	installTimeout = 10 * time.Minute
	// logBytes is how much of Chromium's last output an error quotes.
	logBytes = 1000
)

//go:embed js/launcher.cjs
var launcher []byte

// oldestNode is the first major version of Node that Playwright runs on.
const oldestNode = 20

// playwrightCalls serialises calls that set playwright-go's global logger.
var playwrightCalls sync.Mutex

// playwrightOptions picks a Node and a folder, once. playwright-go learns of
// a Node only from the environment, and downloads one if it is told of none.
var playwrightOptions = sync.OnceValues(func() (*playwright.RunOptions, error) {
	const nodeVariable = "PLAYWRIGHT_NODEJS_PATH"
	if node := usableNode(); os.Getenv(nodeVariable) == "" && node != "" {
		if err := os.Setenv(nodeVariable, node); err != nil {
			return nil, err
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	o := &playwright.RunOptions{
		DriverDirectory: cache,
		Stdout:          io.Discard, Stderr: io.Discard, Logger: slog.New(slog.DiscardHandler),
	}
	d, err := playwright.NewDriver(o)
	if err != nil {
		return nil, err
	}
	name := "playwright-" + d.Version
	if os.Getenv(nodeVariable) == "" {
		name += "-node"
	}
	o.DriverDirectory = filepath.Join(cache, "ofb", name)
	return o, nil
})

func usableNode() string {
	path, err := exec.LookPath("node")
	if err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	out, _ := exec.CommandContext(ctx, path, "--version").Output()
	var major int
	if _, err := fmt.Sscanf(string(out), "v%d", &major); err != nil || major < oldestNode {
		return ""
	}
	return path
}

// PlaywrightInstalled returns the driver's folder, and whether the driver is there yet.
func PlaywrightInstalled() (dir string, ok bool) {
	o, err := playwrightOptions()
	if err != nil {
		return "", false
	}
	_, err = os.Stat(o.DriverDirectory)
	return o.DriverDirectory, err == nil
}

func runPlaywright() (*playwright.Playwright, error) {
	o, err := playwrightOptions()
	if err != nil {
		return nil, err
	}
	playwrightCalls.Lock()
	defer playwrightCalls.Unlock()
	node, err := playwright.Run(o)
	if err != nil {
		return nil, fmt.Errorf("run Playwright (remove %s to install it again, or use --driver cdp): %w", o.DriverDirectory, err)
	}
	return node, nil
}

func installPlaywright(ctx context.Context, notify func(string)) error {
	if _, ok := PlaywrightInstalled(); ok {
		return nil
	}
	o, err := playwrightOptions()
	if err == nil {
		notify("Installing the Playwright driver, once, in " + o.DriverDirectory)
		ctx, cancel := context.WithTimeout(ctx, installTimeout)
		defer cancel()
		err = awaitErr(ctx, func() error { return downloadDriver(*o) })
	}
	if err != nil {
		return fmt.Errorf("install the Playwright driver (--driver cdp needs no download): %w", err)
	}
	return nil
}

// downloadDriver works beside the driver's folder and renames the result, so
// that the folder is whole or absent whatever ends or joins the download.
func downloadDriver(o playwright.RunOptions) error {
	final := o.DriverDirectory
	if err := os.MkdirAll(filepath.Dir(final), 0o750); err != nil {
		return err
	}
	lock := flock.New(final + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if _, ok := PlaywrightInstalled(); ok {
		return nil
	}
	o.DriverDirectory = final + ".part"
	d, err := newPlaywrightCLI(&o)
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(o.DriverDirectory), d.DownloadDriver()); err != nil {
		return err
	}
	cli := filepath.Join(o.DriverDirectory, "package", "cli.js")
	if err := errors.Join(os.Rename(cli, filepath.Join(filepath.Dir(cli), "playwright-cli.js")), os.WriteFile(cli, launcher, 0o600)); err != nil {
		return err
	}
	return os.Rename(o.DriverDirectory, final)
}

func newPlaywrightCLI(o *playwright.RunOptions) (*playwright.PlaywrightDriver, error) {
	playwrightCalls.Lock()
	defer playwrightCalls.Unlock()
	return playwright.NewDriver(o)
}

// downloadChromium returns the path of Playwright's own Chromium, fetching it if need be.
func downloadChromium(ctx context.Context, notify func(string)) (string, error) {
	node, err := runPlaywright()
	if err != nil {
		return "", err
	}
	path := node.Chromium.ExecutablePath()
	_ = node.Stop()
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	notify("No Chromium found: downloading Playwright's, once, to " + filepath.Dir(path))
	o, _ := playwrightOptions() // runPlaywright has checked them
	d, err := newPlaywrightCLI(o)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	args := d.Command("install", "chromium", "--no-shell").Args
	out, err := exec.CommandContext(ctx, args[0], args[1:]...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w; downloading one failed: %w: %q", ErrNotFound, cmp.Or(ctx.Err(), err), downloadFault(out))
	}
	return path, nil
}

var nodeError = regexp.MustCompile(`(?m)^\w*Error: .*`)

// downloadFault picks the cause from Playwright's output, which repeats it for each try among stack traces.
func downloadFault(out []byte) []byte {
	if first := nodeError.Find(out); first != nil {
		out = first
	}
	return bytes.TrimSpace(out[max(0, len(out)-logBytes):])
}
