package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/ofb-project/ofb/record"
)

// claimWait is how long a process waits for a run's lock. Readers hold it
// for an instant, to learn whether the run is alive.
const claimWait = time.Second

// A process holds a run's lock for as long as it plays the run. The system
// releases it however the process ends.
func (s *Store) lockPath(id string) string { return filepath.Join(s.dir, "locks", id+".lock") }

func (s *Store) claim(id string) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), claimWait)
	defer cancel()
	lock := flock.New(s.lockPath(id))
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, record.BadInput("run %s is being played by another ofb process", id)
	} else if err != nil {
		return nil, fmt.Errorf("lock run: %w", err)
	}
	return lock, nil
}

// alive reports whether some process holds the run's lock.
func (s *Store) alive(id string) bool {
	lock := flock.New(s.lockPath(id), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
