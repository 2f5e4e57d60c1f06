//go:build unix

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// configure hands Chromium its pipe and gives it a process group of its own,
// so that a terminal's Ctrl-C reaches ofb alone and one signal ends every helper.
func configure(cmd *exec.Cmd, in, out *os.File) {
	cmd.ExtraFiles = []*os.File{in, out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	configureOS(cmd)
}

func killTree(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // fails only if all are gone
}
