// Package train serves matches as episodes with a reward, for those who train models on them.
// Package openenv puts them on the wire, and package dataset writes stored runs in the same terms.
//
// An episode is a fork of a position. Its replies meet the loop's own reader, guard and verifier,
// and its reward is what each step adds to the score.
package train

import (
	"context"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/verify"
)

// Kind registers the episodes that were kept.
var Kind = harness.AgentKind{
	Name: record.OpenEnvAgent, Task: openfront.Name, Mode: record.HarnessMode,
	Audit: func(record.Spec) verify.Auditor { return verify.Bare },
	New: func(context.Context, record.Spec, tasks.Kind) (tasks.Agent, error) {
		return nil, record.BadInput("an OpenEnv client plays through `ofb serve`; `ofb fork` plays on with another agent")
	},
}
