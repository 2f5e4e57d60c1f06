package hackernews

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Scripted does the task without a model, through the same tools and guards.
type Scripted struct{}

// Answer takes the next step of: declare the target, list the stories, click, count, answer.
func (Scripted) Answer(_ context.Context, q *tasks.Question) (record.Attempt, error) {
	var asked observation
	if err := json.Unmarshal(q.Observation, &asked); err != nil {
		return record.Attempt{}, fmt.Errorf("read observation: %w", err)
	}
	// Each result fills in its own fields, so together they are all that is known.
	var known toolResult
	for _, m := range q.Prompt.Messages {
		switch {
		case m.Refused == noSuchStory:
			asked.Readings = asked.Readings[1:]
		case m.Refused != "":
			known.Problem = m.Text
		case m.Role == "tool":
			if err := json.Unmarshal([]byte(m.Text), &known); err != nil {
				return record.Attempt{}, fmt.Errorf("read tool result: %w", err)
			}
		}
	}
	return record.Attempt{Reply: scriptedReply(asked, known)}, nil
}

func scriptedReply(asked observation, known toolResult) record.Reply {
	use := func(name string, args any) record.Reply {
		return record.Reply{Calls: []record.ToolCall{{ID: name, Name: name, Arguments: string(marshal(args))}}}
	}
	switch voting := len(asked.Readings) > 0 && known.Problem == "" && known.Vote == ""; {
	case voting && known.Target == nil:
		return use("set_target", asked.Readings[0])
	case voting && known.Stories == nil:
		return use("get_stories", map[string]string{})
	case voting:
		return use("click", map[string]string{"ref": upRef + known.Target.ID})
	case known.Upvotes == nil:
		return use("count_upvotes", map[string]string{})
	}
	did := "I cast no vote."
	switch known.Vote {
	case voteSent:
		did = fmt.Sprintf("I upvoted %q.", known.Target.Title)
	case voteEarlier:
		did = fmt.Sprintf("You had already upvoted %q.", known.Target.Title)
	}
	return record.Reply{Text: fmt.Sprintf("%s Your upvotes: %d.", did, *known.Upvotes)}
}
