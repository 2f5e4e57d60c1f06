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
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
)

// finding is the result of one of doctor's checks.
type finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the store, the browser, the game and the model's settings",
		Long:  "Doctor checks what `ofb run` would use, and starts a match without playing it. It spends nothing.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.examine(cmd.Context()) },
	}
	a.machineFlags(cmd.Flags(), "on")
	a.scenarioFlags(cmd.Flags())
	a.agentFlags(cmd.Flags())
	return cmd
}

func (a *app) examine(ctx context.Context) error {
	findings := []finding{{"ofb", true, fmt.Sprintf("%s, %s/%s", harness.Version(), runtime.GOOS, runtime.GOARCH)}}
	var problem error
	for _, check := range []struct {
		name string
		do   func(context.Context) (string, error)
	}{{"store", a.checkStore}, {"browser", a.checkBrowser}, {"game", a.checkGame}, {"agent", a.checkAgent}} {
		detail, err := check.do(ctx)
		if err != nil {
			detail, problem = err.Error(), cmp.Or(problem, fmt.Errorf("%s: %w", check.name, err))
		}
		findings = append(findings, finding{check.name, err == nil, detail})
	}
	if a.json {
		return cmp.Or(a.PrintJSON(map[string]any{"ok": problem == nil, "checks": findings}), problem)
	}
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{map[bool]string{true: "ok", false: "FAIL"}[f.OK], f.Name, f.Detail})
	}
	a.PrintTable(rows)
	return problem
}

func (a *app) checkStore(context.Context) (string, error) {
	db, err := a.data.IfAny()
	if db == nil {
		return a.data.Dir + " will be created by the first run", err
	}
	runs, err := db.Runs(store.Filter{})
	return fmt.Sprintf("%s holds %s", a.data.Dir, count(len(runs), "run")), cmp.Or(db.Check(), err)
}

func (a *app) checkBrowser(ctx context.Context) (string, error) {
	path, err := browser.Find(a.job.Browsers.Options.Path)
	if errors.Is(err, browser.ErrNotFound) && a.job.Browsers.Options.Driver == browser.Playwright {
		return "none is installed, so Playwright's own is used", nil
	} else if err != nil {
		return "", err
	}
	name, err := browser.Version(ctx, path)
	return fmt.Sprintf("%s at %s", name, path), err
}

func (a *app) checkGame(ctx context.Context) (detail string, err error) {
	spec, _, err := a.match("", "")
	if err != nil {
		return "", err
	}
	err = a.job.Look(ctx, spec, func(session tasks.Session) error {
		setup := session.Setup()
		detail = cmp.Or(setup.Notice, fmt.Sprintf("%s starts in %s, engine %.12s", setup.Scenario, spec.Where, setup.Engine))
		return nil
	})
	return detail, err
}

func (a *app) checkAgent(ctx context.Context) (string, error) {
	spec := record.Spec{Task: openfront.Name}
	s, _ := openfront.Scenario("", "", spec.Machine) // any match will do: the game has its own check
	spec.Settings, _ = s.Settings(s.Seed)
	if err := a.applyCondition(&spec); err != nil {
		return "", err
	}
	if err := a.job.Registry.CheckCap(spec, guard.DefaultLimits.MaxCostUSD); err != nil {
		return "", err
	}
	_, err := a.job.Registry.NewAgent(ctx, spec)
	if spec.Model != nil {
		return fmt.Sprintf("%s at %s; `ofb probe` tries it", spec.Model.Name, spec.Model.BaseURL), err
	}
	return agentName(spec), err
}
