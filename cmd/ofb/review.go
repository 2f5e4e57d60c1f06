package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/harness/review"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
)

// maxReviewMinutes is a week.
const maxReviewMinutes = 7 * 24 * 60

type reviewFlags struct {
	from, to, sample *int
	minutes          float64
	jobs             int
}

func (a *app) reviewCommand() *cobra.Command {
	var f reviewFlags
	cmd := &cobra.Command{
		Use:   "review RUN",
		Short: "Find what each decision of a match cost",
		Long: "Review tries other picks at each decision, lets expert play on for two minutes of game time, and\n" +
			"compares the scores. It needs the game and no model. What it finds is stored as it goes, for\n" +
			"`ofb view` and `ofb report`: repeat the command to continue, or with more --minutes to try more picks.",
		Example: "  ofb review last\n  ofb review last --from 40 --to 60\n  ofb review last --sample 10 --minutes 2",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.review(cmd.Context(), f, args[0]) },
	}
	fs := cmd.Flags()
	optionalVar(fs, fs.IntVar, &f.from, "from", 0, "begin at decision `N` (default the run's first own)")
	optionalVar(fs, fs.IntVar, &f.to, "to", 0, "end with decision `N` (default its last)")
	optionalVar(fs, fs.IntVar, &f.sample, "sample", 0, "take only `N` decisions, evenly spread")
	fs.Float64Var(&f.minutes, "minutes", review.DefaultLimit.Minutes(), "stop after `N` minutes, with those that these decisions have had")
	fs.IntVar(&f.jobs, "jobs", eval.ComputingJobs(), "review `N` decisions at once")
	a.gameFlag(fs)
	a.driverFlag(fs)
	return cmd
}

func (a *app) review(ctx context.Context, f reviewFlags, ref string) error {
	db, err := a.data.Existing()
	if err != nil {
		return err
	}
	seats, err := db.Bundles(ref)
	if err != nil {
		return err
	}
	seat := archive.FileOf(seats).SeatOf(ref)
	run := seats[seat].Run
	decisions, err := f.decisions(seats[seat])
	if err != nil {
		return err
	}
	r, err := a.reviewer(f, seats, seat)
	if err != nil {
		return err
	}
	known, err := db.Review(run.ID)
	if err != nil {
		return err
	}
	noted := time.Now()
	r.Keep = func(d record.Reviewed, p review.Progress) error {
		line := fmt.Sprintf("decision %d; %d of %d reviewed, %s; at most %s left",
			d.Decision, len(p.Review), len(decisions), count(len(p.Review.Mistakes()), "mistake"), p.Left.Round(time.Second))
		if !a.Status(line) && time.Since(noted) > time.Minute {
			noted = time.Now()
			a.Note(line)
		}
		return db.PutReviewed(run.ID, d)
	}
	a.Notef("Reviewing %s of %s", count(len(decisions), "decision"), subject(run))
	found, err := r.Run(ctx, decisions, known)
	switch {
	case err != nil && ctx.Err() != nil:
		return record.Errorf(record.ErrInterrupted, "interrupted with %d of %d reviewed: repeat the command to continue", len(found.Review), len(decisions))
	case err != nil:
		return err
	case len(found.Review) == 0:
		return record.Errorf(record.ErrLimit, "no decision was reviewed in the time: pass more --minutes")
	}
	return a.printReview(run, len(decisions), found)
}

// decisions lists those of a run that the flags ask for.
func (f reviewFlags) decisions(b record.Bundle) (decisions []int, err error) {
	steps := b.Verified()
	for len(steps) > 0 && steps[len(steps)-1].Plan.Out {
		steps = steps[:len(steps)-1]
	}
	last := len(steps) - 1
	from, to := *cmp.Or(f.from, new(b.Run.Inherited())), *cmp.Or(f.to, &last)
	switch {
	case b.Run.Spec.Task != openfront.Name || b.Run.Spec.Mode == record.VisualMode:
		return nil, record.BadInput("only a match that was played from menus can be reviewed, and run %s is none", b.Run.ID)
	case f.from == nil && last < from:
		return nil, record.BadInput("run %s has made no decision of its own", b.Run.ID)
	case from < 0 || to > last || from > to:
		return nil, record.BadInput("--from and --to must be in order, and between 0 and %d for run %s; they are %d and %d", last, b.Run.ID, from, to)
	case f.sample != nil && *f.sample < 1 || f.jobs < 1 || f.jobs > eval.MaxJobs:
		return nil, record.BadInput("--sample takes 1 or more, and --jobs 1 to %d", eval.MaxJobs)
	case !(f.minutes > 0 && f.minutes <= maxReviewMinutes):
		return nil, record.BadInput("--minutes must be above 0, and at most %d", maxReviewMinutes)
	}
	for d := from; d <= to; d++ {
		decisions = append(decisions, d)
	}
	return review.Sample(decisions, *cmp.Or(f.sample, new(len(decisions)))), nil
}

func (a *app) reviewer(f reviewFlags, seats []record.Bundle, seat int) (review.Reviewer, error) {
	r := review.Reviewer{Job: a.job, Jobs: f.jobs, Limit: time.Duration(f.minutes * float64(time.Minute))}
	r.Job.Parent, r.Job.Hooks.Notify = seats, a.Note
	match, err := a.forkedMatch(seats[seat].Run)
	if err != nil {
		return r, err
	}
	r.Playout, r.Method, err = expert.Valuing(match, len(seats), seat)
	return r, err
}
