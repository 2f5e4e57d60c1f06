// Package displaytest gives a test a screen of its own to open windows on.
package displaytest

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Use points DISPLAY at a new Xvfb until the test ends. It skips the test if there is no Xvfb.
func Use(t *testing.T) {
	t.Helper()
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x900x24")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // so that it removes its socket
	out, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Skip("SKIPPED: a window needs Xvfb:", err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	var number int
	if _, err := fmt.Fscan(out, &number); err != nil {
		t.Fatal("Xvfb did not start:", err)
	}
	t.Setenv("DISPLAY", fmt.Sprint(":", number))
	t.Setenv("WAYLAND_DISPLAY", "")
}
