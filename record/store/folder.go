package store

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// Folder opens its store on first use, so that a command which fails early leaves no folder behind.
type Folder struct {
	Dir string

	mu    sync.Mutex
	store *Store
	// file is the database that Current last saw.
	file os.FileInfo
}

// Open returns the store, and creates it if need be.
func (f *Folder) Open() (_ *Store, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.store == nil {
		f.store, err = Open(f.Dir)
	}
	return f.store, err
}

// IfAny returns the store, or nil if there is none.
func (f *Folder) IfAny() (*Store, error) {
	if !Exists(f.Dir) {
		return nil, nil
	}
	return f.Open()
}

// Existing is Open for what needs a stored run.
func (f *Folder) Existing() (*Store, error) {
	if !Exists(f.Dir) {
		return nil, notFound("there are no runs in %s: play one with `ofb run`, or name another folder with --data", f.Dir)
	}
	return f.Open()
}

// Current is Existing for a reader that may outlive the folder. If that was made anew, it closes the old store and opens the new.
func (f *Folder) Current() (*Store, error) {
	if file, err := os.Stat(Path(f.Dir)); err == nil {
		f.mu.Lock()
		if f.store != nil && f.file != nil && !os.SameFile(f.file, file) {
			_ = f.store.Close() // SQLite sees that its file has gone, and leaves the new one's log alone
			f.store = nil
		}
		f.file = file
		f.mu.Unlock()
	}
	return f.Existing()
}

// Close closes the store, if it was opened.
func (f *Folder) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.store == nil {
		return nil
	}
	return f.store.Close()
}

// Select returns the runs of the evaluation called ref, earliest first, or else the one run that ref names.
// An evaluation has every seat of its shared matches.
func (s *Store) Select(ref string) (runs []record.Run, evaluation bool, err error) {
	names, err := s.Evaluations()
	if err != nil {
		return nil, false, err
	}
	if slices.Contains(names, ref) {
		runs, err = s.Runs(Filter{Eval: ref})
		slices.SortFunc(runs, trial.Earlier)
		return runs, true, err
	}
	run, err := s.Run(ref)
	if errors.Is(err, ErrNotFound) && len(names) > 0 {
		err = record.Errorf(err, "%w; the evaluations are %s", err, strings.Join(names, ", "))
	}
	return []record.Run{run}, false, err
}
