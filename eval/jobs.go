package eval

import (
	"runtime"
	"slices"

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

// DefaultJobs is how many of these trials' matches this machine plays at once.
func (r Runner) DefaultJobs(units []Unit) int {
	return r.jobsFor(units, runtime.GOMAXPROCS(0), systemMemory())
}

// ComputingJobs is how many matches that wait for no agent this machine plays at once: one for each core, as far as memory goes.
func ComputingJobs() int {
	return max(1, min(runtime.GOMAXPROCS(0), int(systemMemory()/2/matchMemory)))
}

func systemMemory() uint64 {
	memory, err := memlimit.FromSystem()
	if limit, limitErr := memlimit.FromCgroup(); limitErr == nil && (err != nil || limit < memory) {
		return limit
	}
	return memory
}

// jobsFor gives a core to each match that computes, and shares one among matches that wait for their agent.
func (r Runner) jobsFor(units []Unit, cores int, memory uint64) int {
	waits, draws := 0, false // waits is the most agents that one match waits for
	for _, seats := range Matches(units) {
		draws = draws || r.Here(seats[0].Spec).View
		waits = max(waits, len(slices.DeleteFunc(seats, func(u Unit) bool { return !u.Spec.Prompted() })))
	}
	jobs, each := cores, uint64(matchMemory)
	if draws {
		each = drawnMatchMemory
	} else if waits > 0 {
		jobs = jobs * waitingMatchesPerCore / waits
	}
	return max(1, min(jobs, maxDefaultJobs/max(1, waits), int(memory/2/each))) // half of the memory is left to the user
}
