//go:build unix

package child

import (
	"crypto/rand"
	"fmt"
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

// watchdog waits for its input to close, as that does however ofb ends, and kills a
// process group. Where there is a /proc, it finds by their mark those that left the group.
const watchdog = `read group; read _
[ -z "$group" ] || kill -s KILL -- "-$group"
for round in 1 2 3; do
	marked=$(grep -lsF "$1" /proc/[0-9]*/environ | cut -d/ -f3)
	[ -n "$marked" ] && kill -s KILL $marked || break
done`

// Start starts an isolated cmd. All that it starts in turn ends when end is called, or ofb dies.
func Start(cmd *exec.Cmd) (end func(), err error) {
	mark := "AGENT_PROCESS_" + rand.Text() + "=1"
	dog := exec.Command("/bin/sh", "-c", watchdog, "ofb-watchdog", mark)
	dog.Env, dog.SysProcAttr = []string{"PATH=" + os.Getenv("PATH")}, &syscall.SysProcAttr{Setpgid: true}
	leash, err := dog.StdinPipe()
	if err == nil {
		err = dog.Start()
	}
	if err != nil {
		return nil, err
	}
	end = func() { _, _ = leash.Close(), dog.Wait() }
	cmd.Env = append(cmd.Environ(), mark)
	Isolate(cmd)
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	_, _ = fmt.Fprintln(leash, cmd.Process.Pid) // fails only if the watchdog was killed
	return end, nil
}
