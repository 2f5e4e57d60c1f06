package screen

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Clicker is the control for visual mode. It never looks: each command is a
// left click on a random point or, one time in three, done.
type Clicker struct {
	Seed    string
	Display Display
}

// Answer depends on the seed, the step and the clicker's own notes alone, so a
// resumed run clicks as an unbroken one would.
func (c Clicker) Answer(_ context.Context, q *tasks.Question) (record.Attempt, error) {
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, c.Seed, q.Step, q.Prompt.Messages[0].Text))))
	reply := Reply{Command: Done, Note: "done"}
	if random.IntN(3) > 0 {
		width, height := c.Display.extent()
		x, y := float64(random.IntN(width)), float64(random.IntN(height))
		reply = Reply{Command: Click, X: &x, Y: &y, Note: fmt.Sprintf("random click at %g, %g", x, y)}
	}
	return record.Attempt{Reply: record.Reply{Text: reply.Text()}}, nil
}
