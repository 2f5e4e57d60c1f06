package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ofb-project/ofb/agents/external"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// recognise decides whether a condition's program is the one that has already played in the
// evaluation. If so it takes that one's identity, and with it the stored scores.
func (a *app) recognise(ctx context.Context, f *evalFlags, evaluation string, c condition) error {
	p := c.spec.Program
	if p == nil || !store.Exists(a.data) {
		return nil
	}
	db, err := a.store()
	if err != nil {
		return err
	}
	runs, err := db.Runs(store.Filter{Eval: evaluation})
	if runs = slices.DeleteFunc(runs, func(run record.Run) bool {
		return run.Totals.Decisions == 0 || !external.Same(run.Spec, c.spec)
	}); err != nil || len(runs) == 0 {
		return err
	}
	last := runs[max(0, slices.IndexFunc(runs, func(run record.Run) bool { return run.Trial.Condition == c.name }))].Spec.Program
	next, since := *p, time.Now()
	for _, run := range runs {
		next.Revision = max(next.Revision, run.Spec.Program.Revision+1)
		if run.Spec.Program.Revision == last.Revision && run.Started.Before(since) {
			since = run.Started
		}
	}
	p.Args, p.Contents, p.Files, p.Revision = last.Args, last.Contents, last.Files, last.Revision
	same, err := a.isSame(ctx, f, c, external.Doubt(c.spec, since))
	if !same {
		*p = next
	}
	return err
}

// isSame settles a doubt by the flags, or else asks a person.
func (a *app) isSame(ctx context.Context, f *evalFlags, c condition, doubt string) (bool, error) {
	const choices = "pass --same-agent to keep its scores and go on, or --yes to play it anew"
	name := oneLine(c.name)
	switch {
	case f.sameAgent || c.spec.Program.Version != "":
		return true, nil
	case doubt == "":
		a.notef("%s keeps its stored scores: its command, its files and the code that they import are unchanged. "+
			"ofb sees no installed package, variable or service; if one of those changed it, pass a new --agent-version.", name)
		return true, nil
	case f.yes:
		return false, nil
	}
	a.notef("ofb cannot tell whether %s has changed since it last played: %s.", name, oneLine(doubt))
	if f.dryRun {
		a.note("This plan takes it to be the same.")
		return true, nil
	}
	if a.interactive() && a.confirm(ctx, "Is it the same agent? Its scores are then kept.") {
		return true, nil
	}
	return true, cmp.Or(ctx.Err(), record.Errorf(record.ErrInput, "nothing was played: %s", choices))
}
