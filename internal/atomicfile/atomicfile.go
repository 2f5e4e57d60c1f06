// Package atomicfile writes a file that takes the place of the old one whole, or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// File is a draft beside its target. A device or a pipe cannot be replaced, and is written to directly.
type File struct {
	// target is empty if the file is written to directly.
	target string
	name   string // the draft's
	old    fs.FileInfo
	out    *os.File
}

// descriptor matches the names of open files, such as a stdout that the shell has redirected.
var descriptor = regexp.MustCompile(`^/(dev/(stdout|stderr|fd/)|proc/)`)

// Create checks that path can be written, and changes nothing. The caller calls Commit or Discard.
func Create(path string) (*File, error) {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f := &File{target: follow(path), old: old}
	dir, _ := filepath.Split(f.target)
	f.name = dir + ".ofb-" + rand.Text()
	if old != nil {
		out, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil || !old.Mode().IsRegular() || descriptor.MatchString(f.target) {
			return &File{out: out}, err
		}
		_ = out.Close() // it was opened only to respect a read-only file
	}
	// The draft is made again when there is something to write, so that a process killed meanwhile leaves none.
	defer f.Discard()
	return f, f.draft()
}

// follow returns what a link leads to, even if that does not exist yet. Stat has ruled out a loop.
func follow(path string) string {
	for !descriptor.MatchString(path) {
		to, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(to) {
			to = dir + to // Join would take ".." back over a linked folder
		}
		path = to
	}
	return path
}

func (f *File) draft() (err error) {
	mode := fs.FileMode(0o666) // as a shell would, under the user's umask
	if f.old != nil {
		mode = f.old.Mode().Perm()
	}
	if f.out, err = os.OpenFile(f.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err == nil && f.old != nil {
		_ = f.out.Chmod(mode) // some file systems have no modes
	}
	return f.named(err)
}

// named puts the target's name in place of the draft's.
func (f *File) named(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && f.target != "" {
		pathErr.Path = f.target
	}
	return err
}

// Replaces reports whether Commit would take the place of an older file.
func (f *File) Replaces() bool { return f.old != nil }

func (f *File) Write(p []byte) (int, error) {
	if f.out == nil {
		if err := f.draft(); err != nil {
			return 0, err
		}
	}
	n, err := f.out.Write(p)
	return n, f.named(err)
}

// Commit puts what was written in the target's place.
func (f *File) Commit() error {
	if f.target == "" {
		return f.out.Close()
	}
	defer f.Discard()
	if _, err := f.Write(nil); err != nil {
		return err
	}
	if err := errors.Join(f.named(f.out.Sync()), f.named(f.out.Close())); err != nil {
		return err
	}
	return os.Rename(f.name, f.target)
}

// Discard closes the file, and removes the draft.
func (f *File) Discard() {
	_ = f.out.Close()
	f.out = nil
	f.Abandon()
}

// Abandon removes the draft, even while another goroutine writes to it.
func (f *File) Abandon() { _ = os.Remove(f.name) }
