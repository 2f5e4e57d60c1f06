package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// ofbProcess is a real ofb in a process group of its own, as under a shell.
type ofbProcess struct {
	*exec.Cmd
	t        *testing.T
	out, log bytes.Buffer
	exited   chan struct{}
	// mark is its temporary folder, which the browser's processes name. direct holds its own children.
	mark   string
	direct map[string]bool
}

func startOFB(t *testing.T, args ...string) *ofbProcess {
	t.Helper()
	return startOFBIn(t, "", nil, args...)
}

// startOFBIn gives it a working folder, and adds to its environment.
func startOFBIn(t *testing.T, dir string, environ []string, args ...string) *ofbProcess {
	t.Helper()
	p := &ofbProcess{Cmd: exec.Command("ofb", append(args, "--json")...), t: t, exited: make(chan struct{}), mark: t.TempDir(), direct: map[string]bool{}}
	p.Env, p.Stdout, p.Stderr = append(append(os.Environ(), environ...), "TMPDIR="+p.mark), &p.out, &p.log
	p.Dir, p.SysProcAttr = dir, &syscall.SysProcAttr{Setpgid: true}
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = p.Process.Kill()
		<-p.exited
	})
	return p
}

// ends waits for an exit code, and returns the JSON that was printed.
func (p *ofbProcess) ends(code int) gjson.Result {
	p.t.Helper()
	<-p.exited
	if got := p.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%v exited with %d, want %d\n%s%s", p.Args, got, code, &p.out, &p.log)
	}
	p.leavesNothing()
	return gjson.Parse(p.out.String())
}

// children lists the living processes that ofb started, whose arguments contain having.
func (p *ofbProcess) children(having string) (pids []int) {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		if status, _ := os.ReadFile(dir + "/status"); bytes.Contains(status, fmt.Appendf(nil, "\nPPid:\t%d\n", p.Process.Pid)) {
			p.direct[filepath.Base(dir)] = true
		}
		args, _ := os.ReadFile(dir + "/cmdline") // empty once it has ended
		ours := p.direct[filepath.Base(dir)] || bytes.Contains(args, []byte(p.mark+"/"))
		if ours && len(args) > 0 && bytes.Contains(args, []byte(having)) {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			pids = append(pids, pid)
		}
	}
	return pids
}

// signal signals ofb's process group, as a terminal does, or else ofb alone.
func (p *ofbProcess) signal(signal syscall.Signal) {
	p.children("") // afterwards they could not be traced to it
	if signal == syscall.SIGINT {
		_ = syscall.Kill(-p.Process.Pid, signal)
	} else {
		_ = p.Process.Signal(signal)
	}
}

// signalBrowser signals each of the browser's processes whose arguments contain having.
func (p *ofbProcess) signalBrowser(having string, signal syscall.Signal) {
	p.t.Helper()
	pids := p.children(having)
	if len(pids) == 0 {
		p.t.Fatalf("no process has %q", having)
	}
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal)
	}
}

func (p *ofbProcess) leavesNothing() {
	p.t.Helper()
	deadline := time.Now().Add(5 * time.Second)
	for left := p.children(""); len(left) > 0; left = p.children("") {
		if time.Now().After(deadline) {
			args, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", left[0]))
			p.t.Fatalf("five seconds after ofb ended, %v remain; the first is %.200q", left, args)
		}
		time.Sleep(20 * time.Millisecond)
	}
}
