package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"
)

// console is the only way out for text. It removes the control
// characters with which a model or a page could drive the terminal. Its methods
// may be called concurrently.
type console struct {
	// out takes the result. Write to it directly only what is not for a terminal, such as HTML.
	out *output
	log io.Writer

	mu         sync.Mutex
	statusLine bool
}

// printf writes part of the result.
func (c *console) printf(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clearStatus()
	_, _ = io.WriteString(c.out, printable(fmt.Sprintf(format, args...))) // out keeps the error
}

// printTable writes rows as aligned columns.
func (c *console) printTable(rows [][]string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = oneLine(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // a Builder takes everything
	for line := range strings.Lines(text.String()) {
		c.printf("%s\n", strings.TrimRight(line, " \n"))
	}
}

// rawControls are the control characters that encoding/json leaves unescaped.
var rawControls = regexp.MustCompile(`[\x{7f}-\x{9f}]`)

// printJSON writes v as one line of JSON.
func (c *console) printJSON(v any) error {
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
	_, _ = io.WriteString(c.out, text+"\n") // out keeps the error
	return nil
}

// notef writes a line of progress or warning to stderr.
func (c *console) notef(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clearStatus()
	_, _ = fmt.Fprintln(c.log, printable(fmt.Sprintf(format, args...)))
}

// note is notef for callbacks.
func (c *console) note(message string) { c.notef("%s", message) }

// status shows a line that the next output replaces, and reports whether
// stderr is a terminal that can do that.
func (c *console) status(line string) bool {
	width := c.logWidth()
	if width == 0 {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _ = fmt.Fprintf(c.log, "\r%-*.*s\r", width-1, width-1, oneLine(line))
	c.statusLine = true
	return true
}

func (c *console) clearStatus() {
	if c.statusLine {
		_, _ = fmt.Fprintf(c.log, "\r%*s\r", max(c.logWidth()-1, 0), "")
		c.statusLine = false
	}
}

// logWidth is the width of the terminal on stderr, or 0 if there is none.
func (c *console) logWidth() int {
	if file, ok := c.log.(*os.File); ok {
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

// oneLine keeps outside text from passing for a line or a column of ofb's own.
func oneLine(text string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(printable(text))
}
