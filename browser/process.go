package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/ofb-project/ofb/internal/child"
)

// process is a running Chromium. It exits by itself when the pipe closes, so
// it does not outlive ofb however ofb ends.
type process struct {
	cmd *exec.Cmd
	// commands and replies are the DevTools pipe: JSON messages, each ended by a zero byte.
	commands, replies *os.File
	profile           profile
	exited            chan struct{}
}

// startProcess starts Chromium, and later calls ended with the reason it exited.
func startProcess(path string, headed bool, ended func(error)) (*process, error) {
	profile, err := newProfile()
	if err != nil {
		return nil, err
	}
	p := &process{profile: profile, exited: make(chan struct{})}
	p.cmd = exec.Command(path, flags(profile.dir, headed)...)
	p.cmd.Dir = profile.dir
	p.cmd.Env = child.Environ(os.Environ())
	child.Isolate(p.cmd)
	started := make(chan error)
	go func() {
		// Linux ties a child's death signal to the thread that started it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := p.start()
		started <- err
		if err == nil {
			ended(p.wait(headed))
			close(p.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start browser: %w", errors.Join(err, p.release()))
	}
	return p, nil
}

func (p *process) start() error {
	log, err := os.Create(p.logPath())
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	p.cmd.Stderr = log
	var in, out *os.File
	if in, p.commands, err = os.Pipe(); err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	if p.replies, out, err = os.Pipe(); err != nil {
		return err
	}
	defer func() { _ = out.Close() }()
	configure(p.cmd, in, out)
	return p.cmd.Start()
}

func (p *process) wait(headed bool) error {
	err := p.cmd.Wait()
	child.Kill(p.cmd.Process) // helpers that were frozen would stay
	if err == nil && headed {
		return ErrClosed
	}
	log, _ := os.ReadFile(p.logPath())
	if noSandbox.Match(log) {
		return sandboxError(p.cmd.Path)
	}
	last := strings.TrimSpace(string(log[max(0, len(log)-logBytes):]))
	return fmt.Errorf("%w: it ended with %s; its last output was %q", ErrCrashed, p.cmd.ProcessState, last)
}

func (p *process) logPath() string { return filepath.Join(p.profile.dir, "ofb.log") }

// stop kills rather than asks: the profile is thrown away, so there is nothing to save.
func (p *process) stop() error {
	select {
	case <-p.exited:
	default:
		child.Kill(p.cmd.Process)
		<-p.exited
	}
	return p.release()
}

func (p *process) release() error {
	_, _ = p.commands.Close(), p.replies.Close() // a driver may have closed them
	return p.profile.remove()
}
