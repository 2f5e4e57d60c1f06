//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Isolate gives cmd a process group of its own. On Linux it also dies with the
// thread that starts it, so start and wait for it on a locked thread.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
}

// Kill ends an isolated process with all that it started.
func Kill(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // fails only if all are gone
}
