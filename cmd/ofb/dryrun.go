package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// dryRun prints what each seat would be asked first. It needs no key.
func (a *app) dryRun(ctx context.Context, specs []record.Spec) error {
	prompts, err := a.firstPrompts(ctx, specs)
	if err != nil {
		return err
	}
	requests := make([]any, len(specs))
	for i, spec := range specs {
		var body json.RawMessage
		if requests[i] = prompts[i]; spec.Model != nil {
			if body, err = a.requestBody(ctx, spec, prompts[i]); err != nil {
				return err
			}
			requests[i] = body
		}
		if a.json {
			continue
		}
		if len(specs) > 1 {
			a.Printf("=== seat %d: %s\n", i+1, agentName(spec))
		}
		if err := a.printSettings(spec, body); err != nil {
			return err
		}
		a.printPrompt(prompts[i])
	}
	switch {
	case !a.json:
		return nil
	case len(specs) == 1:
		return a.PrintJSON(requests[0])
	}
	return a.PrintJSON(map[string]any{"seats": requests})
}

func (a *app) firstPrompts(ctx context.Context, specs []record.Spec) (prompts []record.Prompt, err error) {
	job := a.job
	if job.Task, err = job.Registry.NewTask(ctx, specs...); err != nil {
		return nil, err
	}
	defer job.Task.Close()
	err = job.Look(ctx, specs[0], func(session tasks.Session) error {
		turns, err := session.Next(ctx)
		for _, turn := range turns {
			q, err := turn.Question(ctx)
			if q == nil || err != nil {
				return cmp.Or(err, record.BadInput("the task has nothing to ask"))
			}
			prompts = append(prompts, q.Prompt)
		}
		return err
	})
	return prompts, err
}

// requestBody is what spec's model would be sent.
func (a *app) requestBody(ctx context.Context, spec record.Spec, prompt record.Prompt) ([]byte, error) {
	task, _ := a.job.Registry.Task(spec) // it has just been opened
	client, err := a.keys.Open(*spec.Model, model.NeedsOf(task, spec.Memory))
	if err != nil {
		return nil, err
	}
	if err := client.Pin(ctx); errors.Is(err, record.ErrInput) {
		return nil, err
	} else if err != nil {
		a.Notef("The request is not fitted to the provider: %v", err)
	}
	return client.Request(prompt)
}

// printSettings prints a model's request without its prompt, which is laid out for reading.
func (a *app) printSettings(spec record.Spec, body []byte) (err error) {
	if spec.Model == nil {
		return nil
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
