// Package dataset writes stored runs as JSON lines, one for each decision.
package dataset

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// source is a run, and how many kinds of value its lines lack.
type source struct {
	id                          string
	unreviewed, unscored, older int
}

// Write writes the runs and evaluations that refs name, holding one match in memory at a time. note is told what a user would not expect.
func Write(ctx context.Context, db *store.Store, refs []string, writeLine func(any) error, note func(string)) error {
	sources, err := choose(ctx, db, refs, note)
	if err != nil {
		return err
	}
	unworded, tests := 0, 0
	for _, s := range sources {
		lines, err := linesOf(ctx, db, s.id)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return fmt.Errorf("run %s: %w", s.id, err)
		}
		for _, l := range lines {
			unworded, tests = unworded+count(len(l.Messages) == 0), tests+count(l.Test)
			if err := writeLine(l); err != nil {
				return err
			}
		}
	}
	if unworded > 0 {
		note(fmt.Sprintf("%s without messages: this ofb cannot word the rules that they were played under, and no request is stored.", english.Plural(unworded, "line is", "lines are")))
	}
	if tests > 0 {
		note(fmt.Sprintf("%s from the seeds of the suites hard and positions, and marked as test: do not train on them.", english.Plural(tests, "line is", "lines are")))
	}
	return nil
}

// choose lists each run once. Those with the fewest nulls come first, since Arrow takes a column's type from the start of a file.
func choose(ctx context.Context, db *store.Store, refs []string, note func(string)) (sources []source, err error) {
	seen := map[string]bool{}
	for _, ref := range refs {
		runs, _, err := db.Select(ref)
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			again := seen[run.ID]
			if seen[run.ID] = true; again || !hasPicks(run) {
				continue
			}
			review, err := db.Review(run.ID)
			words, wordsErr := wordingOf(ctx, run)
			if err := cmp.Or(err, wordsErr); err != nil {
				return nil, fmt.Errorf("run %s: %w", run.ID, err)
			}
			sources = append(sources, source{run.ID, count(len(review) == 0), count(scoreOf(run) == nil), count(words.next == nil)})
		}
	}
	if len(sources) == 0 {
		return nil, record.BadInput("a data set is made of matches that were played from menus, and there is none in %s", english.OxfordWordSeries(refs, "or"))
	} else if others := len(seen) - len(sources); others > 0 {
		note(fmt.Sprintf("%s left out: only matches that were played from menus have picks.", english.Plural(others, "run is", "runs are")))
	}
	slices.SortStableFunc(sources, func(a, b source) int {
		return cmp.Or(a.unreviewed-b.unreviewed, a.unscored-b.unscored, a.older-b.older)
	})
	return sources, nil
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func linesOf(ctx context.Context, db *store.Store, id string) ([]line, error) {
	b, err := db.Portable(id)
	if err != nil {
		return nil, err
	}
	review, err := db.Review(id)
	if err != nil {
		return nil, err
	}
	return lines(ctx, b, review)
}
