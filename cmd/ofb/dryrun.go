package main

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// dryRun prints what the agent would be asked first. It needs no key.
func (a *app) dryRun(ctx context.Context, f *browserFlags, spec record.Spec) error {
	var q *tasks.Question
	if err := a.look(ctx, f, spec, func(session tasks.Session) error {
		turns, err := session.Next(ctx)
		if err == nil {
			q, err = turns[0].Question(ctx)
		}
		return err
	}); err != nil {
		return err
	}
	if q == nil {
		return record.Errorf(record.ErrInput, "the task has nothing to ask")
	}
	if spec.Model != nil {
		return a.printRequest(ctx, spec, q.Prompt)
	}
	if a.json {
		return a.printJSON(q.Prompt)
	}
	a.printPrompt(q.Prompt)
	return nil
}

// printRequest prints the body that spec's model would be sent: whole with
// --json, and otherwise with the prompt laid out for reading.
func (a *app) printRequest(ctx context.Context, spec record.Spec, prompt record.Prompt) error {
	client, err := a.newClient(spec)
	if err != nil {
		return err
	}
	if err := client.Pin(ctx); errors.Is(err, record.ErrInput) {
		return err
	} else if err != nil {
		a.notef("The request is not fitted to the provider: %v", err)
	}
	body, err := client.Request(prompt)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(json.RawMessage(body))
	}
	for _, shown := range []string{
		"messages", "input", "contents", "system", "instructions", "systemInstruction", "tools",
		"response_format.json_schema.schema", "text.format.schema", "output_config.format.schema", "generationConfig.responseJsonSchema",
	} {
		if body, err = sjson.DeleteBytes(body, shown); err != nil {
			return err
		}
	}
	a.printf("--- settings, for %s\n%s\n", spec.Model.BaseURL, body)
	a.printPrompt(prompt)
	return nil
}

// look opens spec's task, with no agent and no record, for as long as see takes.
func (a *app) look(ctx context.Context, f *browserFlags, spec record.Spec, see func(tasks.Session) error) error {
	task, err := a.newTask(ctx, spec)
	if err != nil {
		return err
	}
	defer closeTask(task)
	browsers := f.pool(a)
	defer browsers.Close()
	return browsers.Use(ctx, func(b *browser.Browser) error {
		session, err := task.Open(ctx, b)
		if err != nil {
			return err
		}
		defer session.Close()
		return see(session)
	})
}

func (a *app) printPrompt(prompt record.Prompt) {
	a.printf("--- instructions\n%s\n", prompt.Instructions)
	for _, message := range prompt.Messages {
		a.printf("--- %s\n%s\n", message.Role, message.Text)
		if message.Image != nil {
			a.printf("(and a screenshot of %d bytes)\n", len(message.Image.PNG))
		}
	}
	if prompt.Schema != nil {
		a.printf("--- schema of the reply\n%s\n", prompt.Schema)
	}
	for _, tool := range prompt.Tools {
		a.printf("--- tool %s\n%s\n%s\n", tool.Name, tool.Description, tool.Parameters)
	}
}
