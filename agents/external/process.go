package external

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/ofb-project/ofb/internal/child"
	"github.com/ofb-project/ofb/record"
)

const (
	// programExit is how long it may take to exit once its input has closed.
	programExit = time.Second
	// maxProgramLine is the longest line that it may print.
	maxProgramLine = 64 << 10
)

// Faults that only a program can have.
const (
	crashed  = "agent_crashed"
	timedOut = "agent_timeout"
	flooded  = "agent_flooded"
)

// process is a running program. Nothing that it does can block its caller for long.
type process struct {
	cmd    *exec.Cmd
	stdout *os.File
	stderr *stderrTail
	// input has room for more lines than can be sent between two answers.
	input chan string
	// lines closes when stdout does; scanErr is then set.
	lines   chan string
	scanErr error
	exited  chan struct{}
}

func startProcess(cmd *exec.Cmd) (*process, error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Not StdoutPipe, which Wait would close with the program's last line unread.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	stderr, err := newStderrTail()
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	cmd.Stdout, cmd.Stderr = theirs, stderr.in
	p := &process{cmd: cmd, stdout: stdout, stderr: stderr, input: make(chan string, 64), lines: make(chan string), exited: make(chan struct{})}
	started := make(chan error)
	go p.live(started)
	if err := <-started; err != nil {
		stderr.close()
		return nil, errors.Join(err, stdout.Close())
	}
	go p.feed(stdin)
	go p.scan()
	return p, nil
}

func (p *process) live(started chan<- error) {
	runtime.LockOSThread() // see child.Isolate
	defer runtime.UnlockOSThread()
	end, err := child.Start(p.cmd)
	started <- err
	if err == nil {
		_ = p.cmd.Wait() // ProcessState says how it ended
		end()
		close(p.exited)
	}
}

func (p *process) feed(stdin io.WriteCloser) {
	defer stdin.Close()
	for line := range p.input {
		_, _ = io.WriteString(stdin, line+"\n") // a program that has stopped reading fails its next answer
	}
}

func (p *process) scan() {
	defer close(p.lines)
	scanner := bufio.NewScanner(p.stdout)
	scanner.Buffer(nil, maxProgramLine)
	for scanner.Scan() {
		p.lines <- strings.TrimPrefix(scanner.Text(), "\uFEFF")
	}
	p.scanErr = scanner.Err()
}

// send queues a message.
func (p *process) send(message any) {
	line, _ := json.Marshal(message) // plain records always marshal
	select {
	case p.input <- string(line):
	default: // it answers without reading
	}
}

// receive returns the program's next line.
func (p *process) receive(ctx context.Context, timeout time.Duration) (string, *record.Fault) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	select {
	case line, ok := <-p.lines:
		if ok {
			return line, nil
		}
	case <-ctx.Done():
		return "", agentFault(timedOut, "the agent printed no line within %s: flush stdout after each answer, or raise --timeout", timeout)
	}
	if errors.Is(p.scanErr, bufio.ErrTooLong) {
		return "", agentFault(flooded, "the agent printed a line of more than %d KB", maxProgramLine>>10)
	}
	select {
	case <-p.exited:
		return "", agentFault(crashed, "the agent ended without an answer (%s)", p.cmd.ProcessState)
	case <-time.After(programExit):
		return "", agentFault(crashed, "the agent closed its stdout")
	}
}

// finish closes the program's input, and lets it exit by itself if it is quick.
func (p *process) finish() {
	close(p.input)
	select {
	case <-p.exited:
	case <-time.After(programExit):
	}
	p.stop()
}

// kill ends the program at once, and returns the rest of its stderr.
func (p *process) kill() string {
	close(p.input)
	return p.stop()
}

func (p *process) stop() string {
	select {
	case <-p.exited:
	default:
		child.Kill(p.cmd.Process)
		<-p.exited
	}
	_ = p.stdout.Close()
	go func() {
		for range p.lines { //nolint:revive // lets scan reach its end
		}
	}()
	defer p.stderr.close()
	return p.stderr.take()
}
