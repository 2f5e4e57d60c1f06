package main

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestAnAgentsSubprocessesEndWithAKilledOFB(t *testing.T) {
	dir := t.TempDir()
	// Each subprocess names ofb's temporary folder, by which the test finds it. One leaves the process group, and one its environment.
	script := `linger='while sleep 1; do :; done'
		sh -c "$linger" "$TMPDIR/lingers" & setsid sh -c "$linger" "$TMPDIR/lingers" & env -i /bin/sh -c "$linger" "$TMPDIR/lingers" &
		wait`
	if err := os.WriteFile(filepath.Join(dir, "agent.sh"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	p := startOFB(t, "run", "--data", filepath.Join(dir, "data"), "--driver", "cdp", "--agent", fmt.Sprintf("exec:sh %q", filepath.Join(dir, "agent.sh")))
	for len(p.children("/lingers")) < 3 {
		select {
		case <-p.exited:
			t.Fatalf("ofb ended: %s", &p.log)
		case <-time.After(20 * time.Millisecond):
		}
	}
	p.signal(syscall.SIGKILL)
	p.ends(-1)
}
