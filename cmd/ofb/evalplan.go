package main

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/yamlfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

//go:embed suites/*.yaml
var builtinSuites embed.FS

// loadSuite returns the suite that name means, and the folder that its paths start from.
func loadSuite(name string) (suite.Suite, string, error) {
	path := expandHome(name)
	builtin, notBuiltin := builtinSuites.ReadFile("suites/" + name + ".yaml")
	text, err := string(builtin), error(nil)
	switch _, isScenario := scenario.Builtin(name); {
	case notBuiltin == nil:
	case isScenario:
		text = "scenarios: " + name
	case meansFile(name, path):
		text, err = readText(path)
		if _, notScenario := scenario.Parse(path, text); notScenario == nil {
			text = "scenarios: " + strconv.Quote("./"+filepath.Base(path))
		}
	default:
		entries, _ := builtinSuites.ReadDir("suites") // it is embedded
		var names []string
		for _, entry := range entries {
			names = append(names, strings.TrimSuffix(entry.Name(), ".yaml"))
		}
		err = record.Errorf(record.ErrInput, "no suite or file is called %q%s", name, yamlfile.Suggest(name, names))
	}
	if err != nil {
		return suite.Suite{}, "", err
	}
	s, err := suite.Parse(path, text, conditionKeys())
	if notBuiltin == nil {
		for i := range s.Conditions {
			s.Conditions[i].Place = "" // the user has no such file
		}
	}
	return s, filepath.Dir(path), err
}

// plan works out the trials that the command asks for, and checks every map, key and agent on the way. It spends nothing.
func (a *app) plan(ctx context.Context, f *evalFlags, suiteName string) (eval.Plan, error) {
	s, dir, err := loadSuite(suiteName)
	if err != nil {
		return eval.Plan{}, err
	}
	if f.flags.Changed("seeds") {
		s.Seeds = f.seeds
	}
	files, err := scenariosOf(s, dir)
	if err != nil {
		return eval.Plan{}, err
	}
	conditions, err := a.conditionsOf(f, s, dir)
	if err != nil {
		return eval.Plan{}, err
	}
	if f.sameAgent && !slices.ContainsFunc(conditions, func(c condition) bool { return c.spec.Program != nil }) {
		return eval.Plan{}, record.Errorf(record.ErrInput, "--same-agent goes with --agent exec:COMMAND")
	}
	var cells []eval.Cell
	size := 0
	for _, c := range conditions {
		size += c.trials * (1 + s.Seeds) * len(files)
		if err := eval.CheckSize(size); err != nil {
			return eval.Plan{}, err
		}
		if err := a.recognise(ctx, f, cmp.Or(f.name, s.Name), c); err != nil {
			return eval.Plan{}, err
		}
		own, err := a.cellsOf(ctx, c, files, s.Seeds)
		if err != nil {
			return eval.Plan{}, err
		}
		cells = append(cells, own...)
	}
	plan, err := eval.NewPlan(cmp.Or(f.name, s.Name), cells)
	plan.Evaluation.MaxCostUSD = &f.maxCost
	return plan.Shard(f.shard), err
}

func scenariosOf(s suite.Suite, dir string) ([]scenario.File, error) {
	files := make([]scenario.File, len(s.Scenarios))
	for i, item := range s.Scenarios {
		name, err := item.Text()
		if err != nil {
			return nil, err
		}
		if files[i], err = loadScenario(name, dir); err != nil {
			return nil, inPlace(item.Place(), err)
		}
	}
	return files, nil
}

func (a *app) conditionsOf(f *evalFlags, s suite.Suite, dir string) ([]condition, error) {
	base := record.Spec{Task: taskOpenFront}
	f.browser.apply(&base)
	if err := f.game.apply(a, &base); err != nil {
		return nil, err
	}
	if len(s.Conditions) == 0 {
		s.Conditions = []suite.Condition{{}}
	}
	if f.label != "" && len(s.Conditions) > 1 {
		return nil, record.Errorf(record.ErrInput, "--label names one condition, and this suite has %d", len(s.Conditions))
	}
	var conditions []condition
	used := map[string]bool{}
	for _, written := range s.Conditions {
		c, err := a.conditionOf(written, dir, base, f.flags, used)
		if err != nil {
			return nil, err
		}
		c.name, c.trials = cmp.Or(f.label, c.name), cmp.Or(c.trials, f.trials, s.Trials)
		c.spec.View = c.spec.View || c.spec.Mode == modeVisual
		// Every key has its one server before any is shown to a server.
		if c.spec.Model != nil {
			client, err := a.newClient(c.spec)
			if err := cmp.Or(err, needsPrice(client, f.maxCost)); err != nil {
				return nil, inPlace(c.place, err)
			}
		}
		conditions = append(conditions, c)
	}
	var err error
	if !slices.ContainsFunc(conditions, func(c condition) bool { return c.spec.Mode != modeVisual }) {
		err = f.game.checkView(modeVisual)
	}
	used["trials"] = slices.ContainsFunc(s.Conditions, func(c suite.Condition) bool { return c.Trials == 0 })
	_, known := newConditionFlags()
	f.flags.Visit(func(flag *pflag.Flag) {
		if (known.Lookup(flag.Name) != nil || flag.Name == "trials") && !used[flag.Name] {
			err = record.Errorf(record.ErrInput, "--%s has no use: the suite settles it for every condition", flag.Name)
		}
	})
	return conditions, err
}

// cellsOf checks a condition's agent, and then each scenario with it.
func (a *app) cellsOf(ctx context.Context, c condition, files []scenario.File, seeds int) ([]eval.Cell, error) {
	agent, pricing, err := a.checkAgent(ctx, c.spec, files[0])
	if err != nil {
		return nil, inPlace(c.place, err)
	}
	var cells []eval.Cell
	for _, file := range files {
		spec, setup, err := a.checkScenario(ctx, c.spec, file)
		if err != nil {
			return nil, err
		}
		cell := eval.Cell{Condition: c.name, Scenario: file.Name, Trials: c.trials, Definition: trial.Define(spec)}
		cell.Definition.AddSetup(spec, harness.Setup(setup, agent))
		maps.Copy(cell.Definition, c.identity)
		cell.Likely = eval.Likely(spec, file.Decisions(), pricing)
		if err := cell.Likely.Fits(spec.Limits, "--max-match-cost"); err != nil {
			return nil, fmt.Errorf("%s on %s: %w", c.name, file.Name, err)
		}
		for _, seed := range suite.Seeds(file.Seed, seeds) {
			if err := setScenario(&spec, file.WithSeed(seed)); err != nil {
				return nil, err
			}
			cell.Seeds = append(cell.Seeds, eval.Seed{ID: seed, Spec: spec})
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

// checkAgent finds what would stop spec's agent at once. It also returns a model's prices, which are nil for other agents.
func (a *app) checkAgent(ctx context.Context, spec record.Spec, file scenario.File) (tasks.Agent, eval.Pricing, error) {
	if spec.Model != nil {
		client, err := a.checkedClient(ctx, spec)
		return harness.NewModelAgent(client), client, err
	}
	if err := setScenario(&spec, file.Scenario); err != nil {
		return nil, nil, err
	}
	agent, err := a.newAgent(ctx, spec)
	return agent, nil, err
}

// checkScenario checks the game, the map and the spawn without a browser, and returns spec with the scenario in it.
func (a *app) checkScenario(ctx context.Context, spec record.Spec, file scenario.File) (record.Spec, record.Setup, error) {
	if err := setScenario(&spec, file.Scenario); err != nil {
		return spec, record.Setup{}, err
	}
	task, err := a.newTask(ctx, spec)
	if err != nil {
		return spec, record.Setup{}, file.Locate(err)
	}
	defer closeTask(task)
	surveyed, ok := task.(tasks.Surveyed)
	if !ok {
		return spec, record.Setup{}, record.Errorf(record.ErrInput, "%s mode cannot be evaluated", spec.Mode)
	}
	return spec, surveyed.Setup(), nil
}
