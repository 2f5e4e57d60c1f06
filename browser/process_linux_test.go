package browser

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ofb-project/ofb/browser/displaytest"
	"github.com/ofb-project/ofb/record"
)

// survivors lists the running processes whose command line or
// working folder names dir.
func survivors(dir string) (list []string) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, proc := range all {
		cwd, _ := os.Readlink(proc + "/cwd")
		command, _ := os.ReadFile(proc + "/cmdline")
		if strings.Contains(cwd+string(command), dir) {
			list = append(list, fmt.Sprintf("%s %.80q", proc, command))
		}
	}
	return list
}

func awaitNoSurvivors(t *testing.T, dir string) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); len(survivors(dir)) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still running: %v", survivors(dir))
		}
	}
}

func eachOwnBrowser(t *testing.T, o Options, test func(*testing.T, *Browser, *Page)) {
	for _, o.Driver = range drivers {
		t.Run(o.Driver, func(t *testing.T) {
			b := launch(t, o)
			defer func() { _ = b.Close() }()
			test(t, b, visit(t, b, PageOptions{Origin: serve(t, html("")), IgnoreUser: true}))
			check(t, b.Close())
			awaitNoSurvivors(t, b.process.profile.dir)
			_, err := os.Stat(b.process.profile.dir)
			wantError(t, err, os.ErrNotExist)
		})
	}
}

func TestKilledBrowser(t *testing.T) {
	eachOwnBrowser(t, Options{}, func(t *testing.T, b *Browser, page *Page) {
		time.AfterFunc(50*time.Millisecond, func() { _ = b.process.cmd.Process.Kill() })
		wantError(t, page.Call(t.Context(), `() => new Promise(() => {})`, nil, nil), ErrCrashed)
		_, err := b.NewPage(t.Context(), PageOptions{})
		wantError(t, err, ErrCrashed)
	})
}

func TestFrozenBrowser(t *testing.T) {
	eachOwnBrowser(t, Options{}, func(t *testing.T, b *Browser, page *Page) {
		check(t, syscall.Kill(-b.process.cmd.Process.Pid, syscall.SIGSTOP))
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		wantError(t, page.Call(ctx, `() => 1`, strings.Repeat("more than a pipe holds", 10_000), nil), ErrCrashed)
	})
}

func TestCrashedPage(t *testing.T) {
	conform(t, func(t *testing.T, b *Browser) {
		page, other := visit(t, b, PageOptions{}), visit(t, b, PageOptions{})
		wantError(t, page.send(t.Context(), "Page.crash", nil, nil), ErrCrashed)
		equal(t, "another page's answer", call[int](t, other, `() => 1`, nil), 1)
	})
}

func TestClosedWindow(t *testing.T) {
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	_, err := Launch(t.Context(), Options{Headed: true})
	wantError(t, err, record.ErrInput)

	displaytest.Use(t)
	var told atomic.Bool
	eachOwnBrowser(t, Options{Headed: true, WindowClosed: func() { told.Store(true) }}, func(t *testing.T, _ *Browser, page *Page) {
		equal(t, "WebGL 2", call[bool](t, page, `() => !!document.createElement("canvas").getContext("webgl2")`, nil), true)
		check(t, page.Call(t.Context(), `() => { window.clicks = []; addEventListener("click", (e) => clicks.push(e.clientX)) }`, nil, nil))
		check(t, page.Click(t.Context(), Point{10, 10}, Left))
		// Input with today's date is what a person makes.
		page.backdate = false
		check(t, page.Click(t.Context(), Point{20, 20}, Left))
		page.backdate = true
		check(t, page.sendAll(t.Context(), []command{mouseEvent("mousePressed", Point{30, 30}, nil, Left, true)}))
		page.backdate = false
		check(t, page.Click(t.Context(), Point{40, 40}, Left))
		page.backdate = true
		check(t, page.sendAll(t.Context(), []command{mouseEvent("mouseReleased", Point{30, 30}, nil, Left, false)}))
		equal(t, "clicks heard", call[string](t, page, `() => clicks.join()`, nil), "10,30")

		go func() { _ = page.send(t.Context(), "Page.close", nil, nil) }()
		<-page.Done()
		equal(t, "told of the closing", told.Swap(false), true)
		wantError(t, page.Call(t.Context(), `() => 1`, nil, nil), ErrClosed)
	})
}

// TestOwner is the program that TestKilledOwner kills.
func TestOwner(t *testing.T) {
	driver := os.Getenv("OFB_TEST_OWNER")
	if driver == "" {
		t.Skip("run by TestKilledOwner")
	}
	b := launch(t, Options{Driver: driver})
	visit(t, b, PageOptions{})
	_, _ = fmt.Fprintln(os.Stdout, b.process.profile.dir)
	_, _ = os.Stdin.Read(make([]byte, 1))
}

func TestKilledOwner(t *testing.T) {
	for _, driver := range drivers {
		t.Run(driver, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("TMPDIR", dir)
			self, err := os.Executable()
			check(t, err)
			owner := exec.CommandContext(t.Context(), self, "-test.run=^TestOwner$")
			owner.Dir, owner.Env = dir, append(os.Environ(), "OFB_TEST_OWNER="+driver)
			_, err = owner.StdinPipe()
			check(t, err)
			out, err := owner.StdoutPipe()
			check(t, err)
			check(t, owner.Start())
			line, err := bufio.NewReader(out).ReadString('\n')
			check(t, err)
			profile := strings.TrimSpace(line)

			sweepProfiles()
			_, err = os.Stat(profile)
			check(t, err)
			equal(t, "the browser is seen running", len(survivors(dir)) > 2, true)

			check(t, owner.Process.Kill())
			_ = owner.Wait()
			awaitNoSurvivors(t, dir)
			sweepProfiles()
			left, err := os.ReadDir(dir)
			check(t, err)
			equal(t, "files left", fmt.Sprint(left), "[]")
		})
	}
}

func TestBadLaunch(t *testing.T) {
	for _, o := range []Options{{Driver: "selenium"}, {Path: "/no/such/browser"}, {Path: t.TempDir()}} {
		_, err := Launch(t.Context(), o)
		wantError(t, err, record.ErrInput)
	}
	broken := filepath.Join(t.TempDir(), "browser")
	check(t, os.WriteFile(broken, []byte("#!/bin/sh\necho \"libnss3.so is missing$OFB_API_KEY\" >&2; exit 127"), 0o700))
	t.Setenv("OFB_API_KEY", " and a key leaked")
	for _, driver := range drivers {
		_, err := Launch(t.Context(), Options{Driver: driver, Path: broken})
		if err == nil || !strings.Contains(err.Error(), `"libnss3.so is missing"`) {
			t.Errorf("%s: error = %v, want the browser's own words", driver, err)
		}
	}
}
