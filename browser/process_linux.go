package browser

import (
	"os/exec"
	"syscall"
)

func configureOS(cmd *exec.Cmd) {
	// A frozen Chromium would not notice that its pipe has closed.
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	// Its temporary files go with its profile. The path is relative because
	// one of them is a socket, whose path may not exceed 107 bytes.
	cmd.Env = append(cmd.Env, "TMPDIR=.")
}
