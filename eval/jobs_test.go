package eval

import (
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

func TestDefaultJobsSuitTheMachineAndTheAgent(t *testing.T) {
	model := record.Spec{Model: &record.Model{}}
	var r Runner
	r.Registry.Tasks = []tasks.Kind{{Mode: "visual", Images: true}}
	for _, c := range []struct {
		name              string
		spec              record.Spec
		cores, gigs, want int
	}{
		{"a control computes", record.Spec{Agent: "greedy"}, 2, 24, 2},
		{"a model is waited for", model, 2, 24, 16},
		{"memory is short", model, 2, 4, 3},
		{"memory is unknown", model, 2, 0, 1},
		{"a large machine", model, 64, 512, 16},
		{"the client draws", record.Spec{Model: model.Model, Mode: "visual"}, 4, 24, 4},
	} {
		if got := r.jobsFor([]Unit{{Spec: c.spec}}, c.cores, uint64(c.gigs)<<30); got != c.want {
			t.Errorf("%s: %d jobs, want %d", c.name, got, c.want)
		}
	}
}

func TestDefaultJobsCountEverySeatThatIsWaitedFor(t *testing.T) {
	model := record.Spec{Model: &record.Model{}}
	match := []Unit{{Spec: model}, {Seat: 1, Spec: model}, {Seat: 2}, {Seat: 3}}
	if got := (Runner{}).jobsFor(match, 64, 1<<40); got != maxDefaultJobs/2 {
		t.Errorf("%d matches of two models at once", got)
	}
}
