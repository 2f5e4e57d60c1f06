package main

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
	"github.com/ofb-project/ofb/record"
)

// output is where the result goes: stdout, or the file that -o names. It keeps
// the first failed write, so that a full disk cannot pass for success.
type output struct {
	w    io.Writer
	used bool
	err  error
	// streamed is set by a command whose result is incomplete if it fails.
	streamed bool

	file atomic.Pointer[atomicfile.File]
	zip  *gzip.Writer
	// result is what a command that is not streamed has written to file.
	result bytes.Buffer
}

// redirect finds a bad path before any work is done. It refuses a file that is among the command's inputs.
func (o *output) redirect(path string, inputs []string) error {
	if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(path, expandHome(input)) }) {
		return record.Errorf(record.ErrInput, "-o would overwrite %s, which this command reads: name another file", path)
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return record.Errorf(record.ErrInput, "cannot write the result: %w", err)
	}
	o.w = file
	o.file.Store(file)
	if strings.HasSuffix(strings.ToLower(path), gzipEnding) {
		o.zip = gzip.NewWriter(file)
		o.w = o.zip
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (o *output) Write(p []byte) (int, error) {
	if o.used = true; o.file.Load() != nil && !o.streamed {
		o.result.Write(p)
	}
	n, err := o.w.Write(p)
	o.err = cmp.Or(o.err, err)
	return n, err
}

// close ends the result of a command that ended with cause. A verdict or a limit is
// a result like any other. After a failure an older file stays, and stdout gets what there is.
func (o *output) close(cause error, stdout io.Writer) (note string, err error) {
	failed := !slices.Contains([]int{exitOK, exitRejected, exitLimit}, exitCode(cause))
	switch file := o.file.Swap(nil); {
	case file == nil:
	case o.err != nil || cause != nil && (!o.used || o.streamed) || failed && file.Replaces():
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
	if o.w = stdout; o.err != nil && !errors.Is(cause, o.err) {
		return note, fmt.Errorf("write result: %w", o.err)
	}
	return note, nil
}

// abandon removes the draft of a command that will not be waited for. It is for any goroutine.
func (o *output) abandon() {
	if file := o.file.Load(); file != nil {
		file.Abandon()
	}
}
