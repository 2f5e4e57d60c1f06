package eval

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
	"github.com/ofb-project/ofb/tasks"
)

// Plan works out the trials of a suite, and checks every scenario, key and agent on the way. It
// spends nothing. defaults fill in what the suite's conditions leave open.
func (r Runner) Plan(ctx context.Context, s suite.Suite, defaults suite.Condition) (Plan, error) {
	if s.Task == "" && len(r.Registry.Tasks) > 0 {
		s.Task = r.Registry.Tasks[0].Name
	}
	task, err := r.Registry.Task(record.Spec{Task: s.Task})
	if err != nil || task.Scenario == nil && task.Scenarios == nil || len(s.Scenarios) == 0 {
		return Plan{}, cmp.Or(err, record.BadInput("a suite needs scenarios, and a task that has them"))
	}
	var scenarios []tasks.Scenario
	for i, name := range s.Scenarios {
		named, err := r.scenarios(task, s, name)
		if err != nil {
			return Plan{}, inPlace(append(s.Places[min(i, len(s.Places)):], "scenario "+name)[0], err)
		}
		scenarios = append(scenarios, named...)
	}
	conditions, err := s.Fill(defaults)
	if err != nil {
		return Plan{}, err
	}
	specs, err := r.specs(s, conditions, len(scenarios))
	if err != nil {
		return Plan{}, err
	}
	var cells []Cell
	for i, c := range conditions {
		if err := r.identifyProgram(ctx, s.Name, c.Name, specs[i]); err != nil {
			return Plan{}, err
		}
		for _, scenario := range scenarios {
			cell, err := r.cell(ctx, c, specs[i], scenario, s)
			if err != nil {
				return Plan{}, err
			}
			cells = append(cells, cell)
		}
	}
	plan, err := r.arrange(s, cells)
	return plan.Shard(r.Shard), err
}

// arrange lets each cell play alone, or in a suite with seats against the others.
func (r Runner) arrange(s suite.Suite, cells []Cell) (_ Plan, err error) {
	if s.Seats == 0 {
		if i := slices.IndexFunc(cells, func(c Cell) bool { return c.Definition["scenario.seats"] != "" }); i >= 0 {
			return Plan{}, record.BadInput("%s is a match of several seats: it needs a suite with `seats`, such as versus", cells[i].Scenario)
		}
		return NewPlan(s.Name, cells)
	}
	var stored record.Evaluation
	if r.Store != nil {
		if stored, err = r.Store.Evaluation(s.Name); err != nil {
			return Plan{}, err
		}
	}
	return NewTournament(s.Name, cells, s.Seats, stored)
}

// scenarios returns what one name in a suite means.
func (r Runner) scenarios(task tasks.Kind, s suite.Suite, name string) (all []tasks.Scenario, err error) {
	if task.Scenarios != nil {
		all, err = task.Scenarios(name, s.Dir)
	} else {
		all = make([]tasks.Scenario, 1)
		all[0], err = task.Scenario(name, s.Dir, r.Machine)
	}
	for i, scenario := range all {
		switch all[i].Name = cmp.Or(scenario.Name, name); {
		case err != nil:
		case scenario.Settings == nil:
			err = record.BadInput("the task's Scenario has no Settings")
		case s.Seeds > 0 && scenario.Seed == "":
			err = record.BadInput("it takes no seeds: ask for more trials instead")
		}
	}
	return all, err
}

// specs completes the conditions, and returns a Spec for each that lacks only its scenario.
// It contacts no one, so every key has its one server before any is shown to a server.
func (r Runner) specs(s suite.Suite, conditions []suite.Condition, scenarios int) (specs []record.Spec, err error) {
	size := 0
	for i := range conditions {
		c, spec := &conditions[i], record.Spec{Task: s.Task, Limits: guard.DefaultLimits}
		if err = c.Apply(r.Registry, &spec); err == nil {
			err = r.Registry.CheckCap(spec, r.MaxCostUSD)
		}
		c.Name, c.Trials = cmp.Or(c.Name, trial.Label(spec)), cmp.Or(c.Trials, s.Trials, 1)
		size += c.Trials * (1 + s.Seeds) * scenarios
		if err := cmp.Or(inPlace(c.Place, err), CheckSize(size)); err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

// cell checks a condition on a scenario, without a browser.
func (r Runner) cell(ctx context.Context, c suite.Condition, spec record.Spec, scenario tasks.Scenario, s suite.Suite) (Cell, error) {
	cell := Cell{Condition: c.Name, Scenario: scenario.Name, Trials: c.Trials}
	for _, seed := range suite.Seeds(scenario.Seed, s.Seeds) {
		var err error
		if spec.Settings, err = scenario.Settings(seed); err == nil && s.Seats > 0 {
			spec.Settings, err = r.Registry.Seated(spec, s.Seats)
		}
		if err != nil {
			return cell, err
		}
		cell.Seeds = append(cell.Seeds, Seed{seed, spec})
	}
	spec = r.Here(cell.Seeds[0].Spec)
	agent, err := r.Registry.NewAgent(ctx, spec)
	if err != nil {
		return cell, inPlace(c.Place, err)
	}
	task, err := r.Registry.NewTask(ctx, spec)
	if err != nil {
		return cell, scenario.Blame(err)
	}
	defer task.Close()
	if task.Setup().Game == "" {
		return cell, record.BadInput("the Setup of the task %s has no Game", spec.Task)
	}
	if cell.Definition, err = Define(spec, r.Registry.Setup(spec, task.Setup())); err != nil {
		return cell, inPlace(c.Place, err)
	}
	cell.Likely = Likely(r.Registry, record.Run{Spec: spec}, agent)
	if err := cell.Likely.Fits(spec.Limits, "--max-match-cost"); err != nil {
		return cell, fmt.Errorf("%s on %s: %w", c.Name, scenario.Name, err)
	}
	return cell, nil
}

// Define returns the definition of the trials that are played from a Spec under a Setup.
func Define(spec record.Spec, setup record.Setup) (trial.Definition, error) {
	d := trial.Define(spec)
	d.AddSetup(spec, setup)
	if spec.Agent.Kind() == record.ReplayAgent { // its Spec knows the file only by its path
		data, err := os.ReadFile(spec.Agent.Arg())
		if err != nil {
			return nil, record.BadInput("%w", err)
		}
		d["agent.file"] = trial.Short(record.Digest(data))
	}
	return d, nil
}

// Here gives a trial's Spec this machine. A task that is played from pictures always draws.
func (r Runner) Here(spec record.Spec) record.Spec {
	task, _ := r.Registry.Task(spec) // playing reports it
	spec.Machine = r.Machine
	spec.View = spec.View || task.Images
	return spec
}

// inPlace says where in a file an error arose, if in any.
func inPlace(place string, err error) error {
	if err == nil || place == "" {
		return err
	}
	return fmt.Errorf("%s: %w", place, err)
}
