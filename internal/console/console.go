// Package console is a command's input and output: the terminal, and the file that takes its result.
package console

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"

	"github.com/ofb-project/ofb/internal/errkind"
)

// Console is the only way out for text. It removes the control
// characters with which a model or a page could drive the terminal. Its methods
// may be called concurrently.
type Console struct {
	// Out takes the result. Write to it directly only what is not for a terminal, such as HTML.
	Out *Output
	Log io.Writer
	In  io.Reader

	mu         sync.Mutex
	statusLine bool
	// typed carries the lines of In once they have been asked for.
	typed chan string
}

// Printf writes part of the result.
func (c *Console) Printf(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clearStatus()
	_, _ = io.WriteString(c.Out, printable(fmt.Sprintf(format, args...))) // Out keeps the error
}

// PrintTable writes rows as aligned columns.
func (c *Console) PrintTable(rows [][]string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = OneLine(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // a Builder takes everything
	for line := range strings.Lines(text.String()) {
		c.Printf("%s\n", strings.TrimRight(line, " \n"))
	}
}

// rawControls are the control characters that encoding/json leaves unescaped.
var rawControls = regexp.MustCompile(`[\x{7f}-\x{9f}]`)

// PrintJSON writes v as one line of JSON.
func (c *Console) PrintJSON(v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	text := string(data)
	if strings.ContainsFunc(text, unicode.IsControl) {
		text = rawControls.ReplaceAllStringFunc(text, func(s string) string { return fmt.Sprintf(`\u%04x`, []rune(s)[0]) })
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clearStatus()
	_, _ = io.WriteString(c.Out, text+"\n") // Out keeps the error
	return nil
}

// Notef writes a line of progress or warning to stderr.
func (c *Console) Notef(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clearStatus()
	_, _ = fmt.Fprintln(c.Log, printable(fmt.Sprintf(format, args...)))
}

// Note is Notef for callbacks.
func (c *Console) Note(message string) { c.Notef("%s", message) }

// Status shows a line that the next output replaces, and reports whether
// stderr is a terminal that can do that.
func (c *Console) Status(line string) bool {
	width := c.LogWidth()
	if width == 0 {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _ = fmt.Fprintf(c.Log, "\r%-*.*s\r", width-1, width-1, OneLine(line))
	c.statusLine = true
	return true
}

func (c *Console) clearStatus() {
	if c.statusLine {
		_, _ = fmt.Fprintf(c.Log, "\r%*s\r", max(c.LogWidth()-1, 0), "")
		c.statusLine = false
	}
}

// LogWidth is the width of the terminal on stderr, or 0 if there is none.
func (c *Console) LogWidth() int {
	if file, ok := c.Log.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return width
		}
	}
	return 0
}

// printable drops control characters but for newlines and tabs.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}

// OneLine keeps outside text from passing for a line or a column of ofb's own.
func OneLine(text string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(printable(text))
}

// Lines returns what the user types, and is closed when stdin ends. A read of
// stdin cannot be cancelled, so one reader serves every prompt.
func (c *Console) Lines() <-chan string {
	if c.typed == nil {
		c.typed = make(chan string)
		go func() {
			defer close(c.typed)
			for scanner := bufio.NewScanner(c.In); scanner.Scan(); {
				c.typed <- scanner.Text()
			}
		}()
	}
	return c.typed
}

// ReadLine waits for the next line. The end of the input cancels the command.
func (c *Console) ReadLine(ctx context.Context) (string, error) {
	select {
	case line, ok := <-c.Lines():
		if !ok {
			return "", errkind.Errorf(errkind.ErrInterrupted, "standard input ended while ofb waited for a line")
		}
		return line, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// Interactive reports whether a person can be asked.
func (c *Console) Interactive() bool {
	file, ok := c.In.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Confirm asks a person a question. No answer is a no.
func (c *Console) Confirm(ctx context.Context, question string) bool {
	c.Note(question + " [y/N]")
	answer, _ := c.ReadLine(ctx)
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}
