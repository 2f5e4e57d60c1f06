package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/ofb-project/ofb/internal/record"
)

// output is where the result goes: stdout, or the file that -o names. It keeps
// the first failed write, so that a full disk cannot pass for success.
type output struct {
	w    io.Writer
	used bool
	err  error

	file    *os.File
	created bool
}

// redirect opens the file at once, so that a bad path is found before any work
// is done, but leaves its contents until there is a result to replace them.
// It refuses a file that is among the command's inputs.
func (o *output) redirect(path string, inputs []string) error {
	if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(path, input) }) {
		return record.Errorf(record.ErrInput, "-o would overwrite %s, which this command reads: name another file", path)
	}
	_, err := os.Lstat(path)
	created := err != nil
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666) //nolint:gosec // as a shell would, under the user's umask
	if err != nil {
		return record.Errorf(record.ErrInput, "cannot write the result: %w", err)
	}
	o.w, o.file, o.created = file, file, created
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (o *output) Write(p []byte) (int, error) {
	if o.file != nil && !o.used {
		if info, err := o.file.Stat(); err == nil && info.Mode().IsRegular() {
			o.err = o.file.Truncate(0)
		}
	}
	o.used = true
	n, err := o.w.Write(p)
	o.err = cmp.Or(o.err, err)
	return n, err
}

func (o *output) close() error {
	if o.file != nil {
		o.err = cmp.Or(o.err, o.file.Close())
		if o.created && (!o.used || o.err != nil) {
			_ = os.Remove(o.file.Name())
		}
	}
	if o.err != nil {
		return fmt.Errorf("write result: %w", o.err)
	}
	return nil
}
