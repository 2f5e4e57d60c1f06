package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// ErrNotFound means that no browser is installed. The Playwright driver then downloads one.
var ErrNotFound = errors.New("no Chromium or Chrome found: install one (on Debian, `apt-get install chromium`) or set OFB_BROWSER to its path")

// Find returns the browser that Launch would start: the one that path names,
// or else the first on PATH or in the usual places.
func Find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", record.BadInput("the browser cannot be run: %w", err)
		}
		return filepath.Abs(found)
	}
	for _, candidate := range candidates() {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, nil
		}
	}
	return "", ErrNotFound
}

func candidates() []string {
	list := []string{"chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome"}
	switch runtime.GOOS {
	case "darwin":
		for _, name := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			list = append(list, "/Applications/"+name+".app/Contents/MacOS/"+name)
		}
	case "windows":
		for _, exe := range []string{`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				list = append(list, os.Getenv(root)+`\`+exe)
			}
		}
	default:
		list = append(list, "/usr/bin/chromium", "/opt/google/chrome/chrome", "/snap/bin/chromium")
	}
	return list
}

// Version starts the browser at path and returns its name and version, such
// as "Chrome/156.0.8078.159". It needs no Playwright.
func Version(ctx context.Context, path string) (string, error) {
	b, err := Launch(ctx, Options{Driver: CDP, Path: path})
	if err != nil {
		return "", err
	}
	defer func() { _ = b.Close() }()
	page, err := b.NewPage(ctx, PageOptions{})
	if err != nil {
		return "", err
	}
	var version struct {
		Product string `json:"product"`
	}
	if err := page.send(ctx, "Browser.getVersion", nil, &version); err != nil {
		return "", fmt.Errorf("read version: %w", err)
	}
	return strings.TrimPrefix(version.Product, "Headless"), nil
}

// CheckDisplay returns an error if there is nowhere to show a window.
func CheckDisplay() error {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" {
		return nil
	}
	return record.Errorf(record.ErrInput,
		"a browser window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set: run on a desktop or under xvfb-run")
}
