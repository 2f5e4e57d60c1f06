package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// configure hands Chromium its pipe and keeps a console's Ctrl-C from reaching it.
func configure(cmd *exec.Cmd, in, out *os.File) {
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in.Fd(), out.Fd()))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags:              syscall.CREATE_NEW_PROCESS_GROUP,
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())},
	}
}

// killTree ends Chromium, whose helpers are in a job that ends with it.
func killTree(p *os.Process) { _ = p.Kill() }
