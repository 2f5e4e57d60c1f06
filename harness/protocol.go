package harness

import (
	"maps"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Setup completes a task's Setup with what the loop and the agent bring to a run.
func Setup(setup record.Setup, agent tasks.Agent) record.Setup {
	protocol := record.Protocol{
		"retries": Retries, "failures_to_forfeit": FailedStepsToForfeit,
		"echoed_reply": maxEchoedReply, "echoed_fault": maxEchoedFault,
	}
	maps.Copy(protocol, setup.Protocol)
	if versioned, ok := agent.(tasks.Versioned); ok {
		maps.Copy(protocol, versioned.Protocol())
	}
	setup.Reader, setup.Protocol = guard.ReaderVersion, protocol
	return setup
}
