//go:build unix

package browser

import (
	"os"
	"os/exec"
	"runtime"
)

// configure hands Chromium its pipe.
func configure(cmd *exec.Cmd, in, out *os.File) {
	cmd.ExtraFiles = []*os.File{in, out}
	if runtime.GOOS == "linux" {
		// Its temporary files go with its profile. The path is relative because
		// one of them is a socket, whose path may not exceed 107 bytes.
		cmd.Env = append(cmd.Env, "TMPDIR=.")
	}
}
