package main

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// dryRun prints what the agent would be asked first. It needs no key.
func (a *app) dryRun(ctx context.Context, spec record.Spec) error {
	var q *tasks.Question
	if err := a.job.Look(ctx, spec, func(session tasks.Session) error {
		turns, err := session.Next(ctx)
		if err == nil {
			q, err = turns[0].Question(ctx)
		}
		return err
	}); err != nil {
		return err
	}
	if q == nil {
		return record.BadInput("the task has nothing to ask")
	}
	if spec.Model != nil {
		return a.printRequest(ctx, spec, q.Prompt)
	}
	if a.json {
		return a.PrintJSON(q.Prompt)
	}
	a.printPrompt(q.Prompt)
	return nil
}

// printRequest prints the body that spec's model would be sent: whole with
// --json, and otherwise with the prompt laid out for reading.
func (a *app) printRequest(ctx context.Context, spec record.Spec, prompt record.Prompt) error {
	task, _ := a.job.Registry.Task(spec) // it has just been opened
	client, err := a.keys.Open(*spec.Model, model.NeedsOf(task, spec.Memory))
	if err != nil {
		return err
	}
	if err := client.Pin(ctx); errors.Is(err, record.ErrInput) {
		return err
	} else if err != nil {
		a.Notef("The request is not fitted to the provider: %v", err)
	}
	body, err := client.Request(prompt)
	if err != nil {
		return err
	}
	if a.json {
		return a.PrintJSON(json.RawMessage(body))
	}
	for _, shown := range []string{
		"messages", "input", "contents", "system", "instructions", "systemInstruction", "tools",
		"response_format.json_schema.schema", "text.format.schema", "output_config.format.schema", "generationConfig.responseJsonSchema",
	} {
		if body, err = sjson.DeleteBytes(body, shown); err != nil {
			return err
		}
	}
	a.Printf("--- settings, for %s\n%s\n", spec.Model.BaseURL, body)
	a.printPrompt(prompt)
	return nil
}

func (a *app) printPrompt(prompt record.Prompt) {
	a.Printf("--- instructions\n%s\n", prompt.Instructions)
	for _, message := range prompt.Messages {
		a.Printf("--- %s\n%s\n", message.Role, message.Text)
		if message.Image != nil {
			a.Printf("(and a screenshot of %d bytes)\n", len(message.Image.PNG))
		}
	}
	if prompt.Schema != nil {
		a.Printf("--- schema of the reply\n%s\n", prompt.Schema)
	}
	for _, tool := range prompt.Tools {
		a.Printf("--- tool %s\n%s\n%s\n", tool.Name, tool.Description, tool.Parameters)
	}
}
