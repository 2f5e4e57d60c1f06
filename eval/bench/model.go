package bench

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Slow is an agent that waits before each answer.
type Slow struct {
	tasks.Agent
	Wait time.Duration
}

// Answer waits, then lets the agent answer.
func (s Slow) Answer(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
	select {
	case <-time.After(s.Wait):
	case <-ctx.Done():
	}
	return s.Agent.Answer(ctx, q)
}

// Model starts a model server on loopback that answers after a wait. It sends
// both slots' whole budget over land, so its matches are real contests. The caller closes it.
func Model(wait time.Duration) *modeltest.Server {
	return modeltest.Start(func(r modeltest.Request) modeltest.Reply {
		pick := tasks.Pick{Action1: "hold:1", Action2: "hold:2"}
		for _, choice := range r.Get("response_format.json_schema.schema.properties.action2.enum").Array() {
			parts := strings.Split(choice.Str, ":")
			if slices.Contains([]string{"expand", "attack", "counter"}, parts[0]) && parts[2] == "100" {
				pick.Action1, pick.Action2 = choice.Str, choice.Str
				break
			}
		}
		reply := modeltest.JSON(pick)
		reply.Delay = wait
		return reply
	})
}
