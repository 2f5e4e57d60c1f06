package external

import (
	"bytes"
	"os"
	"sync"
	"time"
)

// maxProgramStderr is how much of its stderr is kept with each attempt, from the end.
const maxProgramStderr = 16 << 10

// stderrTail keeps the end of what a program writes to stderr.
type stderrTail struct {
	in, out *os.File
	// caughtUp is signalled when the reader meets a zero byte.
	caughtUp chan struct{}

	mu   sync.Mutex
	kept []byte
	cut  bool
}

func newStderrTail() (*stderrTail, error) {
	out, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	t := &stderrTail{in: in, out: out, caughtUp: make(chan struct{}, 1)}
	go t.read()
	return t, nil
}

func (t *stderrTail) read() {
	buffer := make([]byte, 32<<10)
	for {
		n, err := t.out.Read(buffer)
		if err != nil {
			return
		}
		text := bytes.ReplaceAll(buffer[:n], []byte{0}, nil)
		t.keep(text)
		if len(text) < n {
			select {
			case t.caughtUp <- struct{}{}:
			default:
			}
		}
	}
}

func (t *stderrTail) keep(text []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, text...)
	if over := len(t.kept) - maxProgramStderr; over > 0 {
		t.kept, t.cut = append(t.kept[:0], t.kept[over:]...), true
	}
}

// take returns what has been written since it was last called. It sends a zero
// byte down the same pipe and waits for it, so that what a program wrote before
// its answer is stored with that answer.
func (t *stderrTail) take() string {
	if _, err := t.in.Write([]byte{0}); err == nil {
		select {
		case <-t.caughtUp:
		case <-time.After(programExit):
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.kept)
	if t.cut {
		// The first word goes too: it may be the end of a secret, which redaction would not know.
		text = "[cut]" + text[len(text)-len(bytes.TrimLeftFunc(t.kept, func(r rune) bool { return r > ' ' })):]
	}
	t.kept, t.cut = nil, false
	return text
}

func (t *stderrTail) close() { _, _ = t.in.Close(), t.out.Close() }
