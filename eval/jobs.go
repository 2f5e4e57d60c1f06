package eval

import (
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const (
	// MaxJobs is the most trials at once that a user may ask for.
	MaxJobs = 256
	// maxDefaultJobs keeps a large machine from running into a provider's rate limit.
	maxDefaultJobs = 16
	// matchMemory is set aside for a match, and drawnMatchMemory for one whose client draws.
	matchMemory      = 600 << 20
	drawnMatchMemory = 1500 << 20
	// waitingMatchesPerCore share a core when their agents are models or other programs.
	waitingMatchesPerCore = 8
)

func (r Runner) defaultJobs(units []Unit) int {
	memory, err := memlimit.FromSystem()
	if limit, limitErr := memlimit.FromCgroup(); limitErr == nil && (err != nil || limit < memory) {
		memory = limit
	}
	return r.jobsFor(units, runtime.GOMAXPROCS(0), memory)
}

// jobsFor gives a core to each match that computes, and shares one among matches that wait for their agent.
func (r Runner) jobsFor(units []Unit, cores int, memory uint64) int {
	waits, draws := false, false
	for _, u := range units {
		waits, draws = waits || u.Spec.Prompted(), draws || r.here(u.Spec).View
	}
	jobs, each := cores, uint64(matchMemory)
	if draws {
		each = drawnMatchMemory
	} else if waits {
		jobs *= waitingMatchesPerCore
	}
	return max(1, min(jobs, maxDefaultJobs, int(memory/2/each))) // half of the memory is left to the user
}
