package browser

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	profilePrefix = "ofb-browser-"
	// ownedMark appears in a profile once its lock is held.
	ownedMark = "ofb.owned"
)

// profile is a browser's temporary folder. It is locked while in use, so that
// one left behind by a killed ofb can be told apart and removed by the next.
type profile struct {
	dir  string
	lock *flock.Flock
}

func profileAt(dir string) profile {
	return profile{dir, flock.New(filepath.Join(dir, "ofb.lock"))}
}

func newProfile() (profile, error) {
	sweepProfiles()
	dir, err := os.MkdirTemp("", profilePrefix)
	if err != nil {
		return profile{}, fmt.Errorf("create browser profile: %w", err)
	}
	p := profileAt(dir)
	if err := errors.Join(p.lock.Lock(), os.WriteFile(filepath.Join(dir, ownedMark), nil, 0o600)); err != nil {
		return profile{}, fmt.Errorf("lock browser profile: %w", errors.Join(err, p.remove()))
	}
	return p, nil
}

// remove tries for a while, because helpers that are still dying may write to the folder.
func (p profile) remove() error {
	_ = p.lock.Close()
	deadline := time.Now().Add(closeTimeout)
	for {
		err := os.RemoveAll(p.dir)
		if err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pollPause)
	}
}

func sweepProfiles() {
	marks, _ := filepath.Glob(filepath.Join(os.TempDir(), profilePrefix+"*", ownedMark))
	for _, mark := range marks {
		p := profileAt(filepath.Dir(mark))
		if abandoned, _ := p.lock.TryLock(); abandoned {
			_ = p.remove() // the next launch tries again
		}
	}
}
