package review_test

import (
	"context"
	"reflect"
	"testing"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/harness/review"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

func TestAnInterruptedReviewEndsAsAnUnbrokenOne(t *testing.T) {
	s := gametest.Scenario(t, "practice")
	s.Minutes = 1
	spec := gametest.Spec("", s)
	job := harness.Job{Registry: harness.Registry{Tasks: []tasks.Kind{openfront.Kind}}, Browsers: &harness.Pool{Options: browser.Options{Driver: browser.CDP}}}
	defer job.Browsers.Close()
	holds := []string{"hold:1", "hold:2"}
	job.Parent = []record.Bundle{expertsMatch(t, job, spec, map[int][]string{0: holds, 1: holds, 2: holds, 3: holds, 4: holds})}

	// Each call is interrupted after it has kept so many plays.
	reviewIn := func(plays int) (stored record.Review, calls int) {
		for done := false; !done; calls++ {
			ctx, interrupt := context.WithCancel(t.Context())
			left := plays
			r := review.Reviewer{Job: job, Playout: review.Playout{Specs: []record.Spec{spec}, Player: expert.New}, Method: record.Reviewed{Horizon: 3}, Jobs: 1, Limit: review.DefaultLimit}
			r.Keep = func(d record.Reviewed, _ review.Progress) error {
				d.SpentS, stored = 0, nil
				if stored, left = append(stored, d), left-1; left == 0 {
					interrupt()
				}
				return nil
			}
			_, err := r.Run(ctx, []int{4}, stored)
			if done = err == nil; !done && ctx.Err() == nil {
				t.Fatal(err)
			}
			interrupt()
		}
		return stored, calls
	}
	want, _ := reviewIn(-1)
	if got, calls := reviewIn(6); calls < 3 || !want[0].Mistake || !reflect.DeepEqual(got, want) {
		t.Errorf("after %d calls\n%+v\nand unbroken\n%+v", calls, got, want)
	}
}
