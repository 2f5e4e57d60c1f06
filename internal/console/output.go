package console

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ofb-project/ofb/internal/atomicfile"
	"github.com/ofb-project/ofb/internal/errkind"
	"github.com/ofb-project/ofb/internal/textfile"
)

// Output is where the result goes: stdout, or the file that -o names. It keeps
// the first failed write, so that a full disk cannot pass for success.
type Output struct {
	W    io.Writer
	Used bool
	err  error
	// Streamed is set by a command whose result is incomplete if it fails.
	Streamed bool

	file atomic.Pointer[atomicfile.File]
	zip  *gzip.Writer
	// result is what a command that is not streamed has written to file.
	result bytes.Buffer
}

// Redirect finds a bad path before any work is done. It refuses a file that is among the command's inputs.
func (o *Output) Redirect(path string, inputs []string) error {
	if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(path, textfile.ExpandHome(input)) }) {
		return errkind.Errorf(errkind.ErrInput, "-o would overwrite %s, which this command reads: name another file", path)
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return errkind.Errorf(errkind.ErrInput, "cannot write the result: %w", err)
	}
	o.W = file
	o.file.Store(file)
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		o.zip = gzip.NewWriter(file)
		o.W = o.zip
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (o *Output) Write(p []byte) (int, error) {
	if o.Used = true; o.file.Load() != nil && !o.Streamed {
		o.result.Write(p)
	}
	n, err := o.W.Write(p)
	o.err = cmp.Or(o.err, err)
	return n, err
}

// Close ends the result of a command that ended with cause. If it failed, an older file stays, and stdout gets what there is.
func (o *Output) Close(cause error, failed bool, stdout io.Writer) (note string, err error) {
	switch file := o.file.Swap(nil); {
	case file == nil:
	case o.err != nil || cause != nil && (!o.Used || o.Streamed) || failed && file.Replaces():
		if file.Discard(); o.err == nil && o.result.Len() > 0 {
			_, o.err = o.result.WriteTo(stdout)
			note = "The file that -o names is left as it was, and the result went to stdout."
		}
	default:
		if o.zip != nil {
			o.err = o.zip.Close()
		}
		if o.err == nil {
			o.err = file.Commit()
		}
		file.Discard()
	}
	if o.W = stdout; o.err != nil && !errors.Is(cause, o.err) {
		return note, fmt.Errorf("write result: %w", o.err)
	}
	return note, nil
}

// Abandon removes the draft of a command that will not be waited for. It is for any goroutine.
func (o *Output) Abandon() {
	if file := o.file.Load(); file != nil {
		file.Abandon()
	}
}
