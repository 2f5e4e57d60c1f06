package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
)

// finding is the result of one of doctor's checks.
type finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

type doctor struct {
	*app
	game     gameFlags
	scenario scenarioFlags
	agent    agentFlags
	browser  browserFlags
}

func (a *app) doctorCommand() *cobra.Command {
	d := doctor{app: a}
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the store, the browser, the game and the model's settings",
		Long:  "Doctor checks what `ofb run` would use, and starts a match without playing it. It spends nothing.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return d.examine(cmd.Context()) },
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	d.game.add(fs, "on")
	d.scenario.add(fs)
	d.agent.add(fs)
	d.browser.add(fs)
	return cmd
}

func (d *doctor) examine(ctx context.Context) error {
	findings := []finding{{"ofb", true, fmt.Sprintf("%s, %s/%s", version(), runtime.GOOS, runtime.GOARCH)}}
	var problem error
	for _, check := range []struct {
		name string
		do   func(context.Context) (string, error)
	}{{"store", d.checkStore}, {"browser", d.checkBrowser}, {"game", d.checkGame}, {"agent", d.checkAgent}} {
		detail, err := check.do(ctx)
		if err != nil {
			detail, problem = err.Error(), cmp.Or(problem, fmt.Errorf("%s: %w", check.name, err))
		}
		findings = append(findings, finding{check.name, err == nil, detail})
	}
	if d.json {
		return cmp.Or(d.printJSON(map[string]any{"ok": problem == nil, "checks": findings}), problem)
	}
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{map[bool]string{true: "ok", false: "FAIL"}[f.OK], f.Name, f.Detail})
	}
	d.printTable(rows)
	return problem
}

func (d *doctor) checkStore(context.Context) (string, error) {
	if !store.Exists(d.data) {
		return d.data + " will be created by the first run", nil
	}
	db, err := d.store()
	if err != nil {
		return "", err
	}
	runs, err := db.Runs(store.Filter{})
	return fmt.Sprintf("%s holds %s", d.data, count(len(runs), "run")), cmp.Or(db.Check(), err)
}

func (d *doctor) checkBrowser(ctx context.Context) (string, error) {
	path, err := browser.Find(expandHome(d.env("OFB_BROWSER")))
	if errors.Is(err, browser.ErrNotFound) && d.browser.driver == browser.Playwright {
		return "none is installed, so Playwright's own is used", nil
	} else if err != nil {
		return "", err
	}
	name, err := browser.Version(ctx, path)
	return fmt.Sprintf("%s at %s", name, path), err
}

func (d *doctor) checkGame(ctx context.Context) (detail string, err error) {
	spec := record.Spec{Task: taskOpenFront, Mode: modeHarness}
	if err := d.game.apply(d.app, &spec); err != nil {
		return "", err
	}
	if err := d.scenario.apply(&spec); err != nil {
		return "", err
	}
	err = d.look(ctx, &d.browser, spec, func(session tasks.Session) error {
		setup := session.Setup()
		detail = cmp.Or(setup.Notice, fmt.Sprintf("%s starts in %s, engine %.12s", setup.Scenario, spec.Where, setup.Engine))
		return nil
	})
	return detail, err
}

func (d *doctor) checkAgent(ctx context.Context) (string, error) {
	spec := record.Spec{Task: taskOpenFront, Mode: modeHarness}
	// Any match will do: the game has its own check.
	if err := cmp.Or(new(scenarioFlags).apply(&spec), d.agent.apply(d.app, &spec)); err != nil {
		return "", err
	}
	spec.Limits.MaxCostUSD = guard.DefaultMaxCostUSD
	if err := d.checkPrice(spec); err != nil {
		return "", err
	}
	_, err := d.newAgent(ctx, spec)
	if spec.Model != nil {
		return fmt.Sprintf("%s at %s; `ofb probe` tries it", spec.Model.Name, spec.Model.BaseURL), err
	}
	return agentName(spec), err
}
