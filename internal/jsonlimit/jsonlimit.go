// Package jsonlimit refuses JSON that would grow out of bounds when decoded:
// the three bytes of "{}," become a struct of hundreds.
package jsonlimit

import (
	"fmt"
	"io"
)

// The limits on an import.
const (
	// importDecodedBytes is about the most memory that one run or plan may take, beside AllowanceFactor times its file's size.
	importDecodedBytes = 384 << 20
	AllowanceFactor    = 3
	// importListLength, importTextBytes and importDepth bound any list, any text and their nesting.
	importListLength = 200_000
	importTextBytes  = 32 << 20
	importDepth      = 100
	// importBytesPerItem is the least that items take on average, past the first importListLength.
	importBytesPerItem = 16
)

// About what a decoder allocates for an item of a list, and for a field.
const (
	itemBytes  = 128
	fieldBytes = 16
)

// Meter weighs the JSON that is written to it. It does not check the syntax.
type Meter struct {
	// Allowance is added to importDecodedBytes.
	Allowance int64

	bytes, items, fields int64
	// open has the lists and objects that have begun, text the length of the string that has.
	open              []container
	text              int
	inString, escaped bool
}

type container struct {
	list   bool
	length int
}

// Reset forgets the weight so far, once what was decoded has been let go.
func (m *Meter) Reset() { m.bytes, m.items, m.fields = 0, 0, 0 }

// Reader returns r, which fails once it has given too much.
func (m *Meter) Reader(r io.Reader) io.Reader { return io.TeeReader(r, m) }

func (m *Meter) Write(p []byte) (int, error) {
	for _, c := range p {
		if m.inString {
			m.inString, m.escaped = m.escaped || c != '"', !m.escaped && c == '\\'
			if m.text++; m.text > importTextBytes {
				return 0, fmt.Errorf("it has a text of more than %d MB, the limit for an import", importTextBytes>>20)
			}
		} else if err := m.structure(c); err != nil {
			return 0, err
		}
	}
	if err := m.Add(int64(len(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Add weighs n bytes that are not JSON.
func (m *Meter) Add(n int64) error {
	m.bytes += n
	switch most := importDecodedBytes + m.Allowance; {
	case m.items > importListLength+m.bytes/importBytesPerItem:
		return fmt.Errorf("it has %d nearly empty items, past the limit for an import", m.items)
	case m.bytes+m.items*itemBytes+m.fields*fieldBytes > most:
		return fmt.Errorf("it would take more than %d MB once decoded, the limit for a file of its size", most>>20)
	}
	return nil
}

func (m *Meter) structure(c byte) error {
	switch last := len(m.open) - 1; {
	case c == '"':
		m.inString, m.text = true, 0
	case c == '[' || c == '{':
		if m.open = append(m.open, container{list: c == '['}); len(m.open) > importDepth {
			return fmt.Errorf("it is nested more than %d deep, the limit for an import", importDepth)
		}
		return m.count(&m.open[last+1])
	case last < 0:
	case c == ']' || c == '}':
		m.open = m.open[:last]
	case c == ',':
		return m.count(&m.open[last])
	}
	return nil
}

func (m *Meter) count(in *container) error {
	if in.list {
		m.items++
	} else {
		m.fields++
	}
	if in.length++; in.length > importListLength {
		return fmt.Errorf("it has a list of more than %d items, the limit for an import", importListLength)
	}
	return nil
}
