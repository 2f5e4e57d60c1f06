package viewer

import (
	"maps"
	"math"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// reader returns a run with at most count steps, beginning at the index from.
type reader func(ref string, from, count int) (record.Bundle, error)

// stored reads runs as they are in the store.
func stored(st *store.Store) reader {
	return func(ref string, from, count int) (record.Bundle, error) {
		b, err := st.Slice(ref, from, count)
		return inShownTroops(b), err
	}
}

// exported reads runs as they may leave this machine, and adds their screenshots to images.
func exported(st *store.Store, images map[string][]byte) reader {
	matches := map[string][]record.Bundle{}
	return func(ref string, from, count int) (record.Bundle, error) {
		run, err := st.Run(ref)
		if err != nil {
			return record.Bundle{}, err
		}
		match := run.Place().Match
		if matches[match] == nil {
			e, err := st.Export(run.ID)
			if err != nil {
				return record.Bundle{}, err
			}
			maps.Copy(images, e.Images)
			for _, b := range e.Seats() {
				matches[match] = append(matches[match], inShownTroops(b))
			}
		}
		for _, b := range matches[match] {
			if b.Run.ID == run.ID {
				b.Steps = slices.Clone(before(b.Steps[min(from, len(b.Steps)):], from+count))
				return b, nil
			}
		}
		return record.Bundle{}, record.Errorf(store.ErrNotFound, "run %s is no seat of its match", run.ID)
	}
}

// loadSeat returns a run with its timeline, which lacks the other seats of a shared match.
func loadSeat(st *store.Store, read reader, ref string) (record.Bundle, timeline, error) {
	b, err := read(ref, 0, math.MaxInt32)
	if err != nil {
		return b, timeline{}, err
	}
	reviewed, err := st.Review(b.Run.ID)
	if err != nil {
		return b, timeline{}, err
	}
	found := newReview(reviewed, b) // of the run's own menus, which inherit replaces
	makers, err := inherit(b, read)
	t := newTimeline(b, makers)
	t.Review = found
	return b, t, err
}

// load returns a run with its timeline. A live page asks often, so of a shared match's seats it reads only what they played.
func load(st *store.Store, ref string) (record.Bundle, timeline, error) {
	b, t, err := loadSeat(st, stored(st), ref)
	if err != nil {
		return b, t, err
	}
	runs, err := st.Seats(b.Run.ID)
	seats := make([]record.Bundle, len(runs))
	for i := 0; i < len(runs) && len(runs) > 1 && err == nil; i++ {
		seats[i], err = st.Played(runs[i].ID)
	}
	return b, t.among(seats), err
}
