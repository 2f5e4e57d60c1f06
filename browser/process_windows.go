package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// configure hands Chromium its pipe.
func configure(cmd *exec.Cmd, in, out *os.File) {
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in.Fd(), out.Fd()))
	cmd.SysProcAttr.AdditionalInheritedHandles = []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
}
