package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestAnEpisodeOutlivesItsBrowser(t *testing.T) {
	t.Parallel()
	printed := filepath.Join(t.TempDir(), "address.json")
	p := startOFB(t, "serve", "--port", "0", "--game", "practice", "--data", t.TempDir(), "-o", printed)
	var address string
	for deadline := time.Now().Add(time.Minute); address == "" && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		text, _ := os.ReadFile(printed)
		address = gjson.GetBytes(text, "url").Str
	}
	play := func(between func()) string {
		const step = `{"action":{"action1":"expand:neutral:50","action2":"hold"}}`
		post(t, address+"/reset", `{"decision":1}`)
		post(t, address+"/step", step)
		between()
		return post(t, address+"/step", step).Raw
	}
	want := play(func() {})
	if got := play(func() { p.signalBrowser("chrom", syscall.SIGKILL) }); got != want {
		t.Errorf("after a crash the step gave\n%s\nwant\n%s", got, want)
	}
	p.signal(syscall.SIGTERM)
	if p.ends(exitOK); !strings.Contains(p.log.String(), "restarting it") {
		t.Errorf("the crash went unreported: %s", &p.log)
	}
}
