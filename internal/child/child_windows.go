package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Isolate keeps a console's Ctrl-C from reaching cmd.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Kill ends a process. Chromium's helpers are in a job that ends with it; another program's may stay.
func Kill(p *os.Process) { _ = p.Kill() }
