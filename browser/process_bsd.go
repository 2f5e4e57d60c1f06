//go:build unix && !linux

package browser

import "os/exec"

func configureOS(*exec.Cmd) {}
