package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/eval/probe"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

type prober struct {
	*app
	model      modelFlags
	game       gameFlags
	scenario   scenarioFlags
	browser    browserFlags
	limits     limitFlags
	mode       string
	imageWidth int
	decisions  int
	dryRun     bool
}

func (a *app) probeCommand() *cobra.Command {
	p := prober{app: a, limits: limitFlags{record.Limits{MaxTokens: guard.DefaultMaxTokens}}}
	cmd := &cobra.Command{
		Use:   "probe",
		Short: "Test what a model's providers advertise, and compare them",
		Long: "Probe sends each provider decisions from a match that greedy plays, then tempts the model to break\n" +
			"the schema and the output limit. It prints what it may spend before it sends anything.\n" +
			"--provider takes a list with commas, or `all` for every provider that fits.",
		Example: "  ofb probe --model M --provider all\n  ofb probe --model M --base-url http://127.0.0.1:8080/v1",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return p.run(cmd.Context()) },
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	p.model.add(fs)
	choiceVar(fs, &p.mode, "mode", modeHarness, "with visual, also send pictures to learn which --grid the model points in", modeHarness, modeVisual)
	fs.IntVar(&p.imageWidth, "image-width", 0, "shrink those pictures to `N` pixels wide (default 1280)")
	fs.IntVar(&p.decisions, "decisions", probe.DefaultDecisions, "send each provider `N` ordinary decisions")
	fs.Float64Var(&p.limits.MaxCostUSD, "max-cost", guard.DefaultMaxCostUSD, "stop before the whole probe may cost more than `USD`; 0 for no limit")
	fs.BoolVar(&p.dryRun, "dry-run", false, "print what it may spend, and send nothing")
	p.game.add(fs, "off")
	p.scenario.add(fs)
	p.browser.add(fs)
	return cmd
}

func (p *prober) run(ctx context.Context) error {
	spec, err := p.spec()
	if err != nil {
		return err
	}
	targets, err := p.targets()
	if err != nil {
		return err
	}
	asked := spec
	asked.Mode = p.mode // so that the provider must take pictures
	clients, err := p.clients(ctx, asked)
	if err != nil {
		return err
	}
	prompts, err := p.prompts(ctx, spec)
	if err != nil {
		return err
	}
	probes := make([]*probe.Probe, len(clients))
	for i, client := range clients {
		if probes[i], err = probe.New(client, prompts); err != nil {
			return err
		}
		for _, target := range targets {
			probes[i].AddTarget(target.Prompt, target.Grid)
		}
	}
	limits := p.announce(probes, spec.Limits)
	reports := []probe.Report{}
	if !p.dryRun {
		reports, err = runProbes(ctx, probes, guard.NewBudget(limits, nil))
	}
	if p.json {
		return cmp.Or(p.printJSON(map[string]any{"model": spec.Model.Name, "practice": spec.Where == "", "max_cost_usd": limits.MaxCostUSD, "providers": reports}), err)
	}
	p.printReports(reports)
	return err
}

func (p *prober) spec() (record.Spec, error) {
	spec := record.Spec{Task: taskOpenFront, Mode: modeHarness}
	if p.decisions < 1 || p.decisions > probe.MaxDecisions {
		return spec, record.Errorf(record.ErrInput, "--decisions must be between 1 and %d", probe.MaxDecisions)
	}
	p.browser.apply(&spec)
	err := cmp.Or(p.model.apply(p.app, &spec), p.limits.apply(&spec), p.game.apply(p.app, &spec), p.scenario.apply(&spec))
	return spec, err
}

func (p *prober) targets() ([]screen.Target, error) {
	if p.mode != modeVisual {
		if p.imageWidth != 0 {
			return nil, record.Errorf(record.ErrInput, "--image-width needs --mode visual")
		}
		return nil, nil
	}
	display, err := screen.NewDisplay(record.Spec{ImageWidth: p.imageWidth})
	if err != nil {
		return nil, err
	}
	return display.Targets()
}

// clients returns a checked client for each provider that --provider lists.
func (p *prober) clients(ctx context.Context, spec record.Spec) ([]*model.Client, error) {
	providers, err := p.providers(ctx, spec)
	if err != nil {
		return nil, err
	}
	var clients []*model.Client
	for _, provider := range providers {
		spec.Model = new(*spec.Model)
		spec.Model.Provider = provider
		if err := p.checkPrice(spec); err != nil {
			return nil, err
		}
		client, err := p.checkedClient(ctx, spec)
		if err != nil {
			return nil, err
		}
		clients = append(clients, client)
	}
	return clients, nil
}

// providers returns one empty name where there is none, for Check to refuse with the choices.
func (p *prober) providers(ctx context.Context, spec record.Spec) ([]string, error) {
	names := strings.FieldsFunc(spec.Model.Provider, func(r rune) bool { return r == ',' || r == ' ' })
	if spec.Model.Provider == "all" {
		client, err := p.newClient(spec)
		if err != nil {
			return nil, err
		}
		routes, err := client.Routes(ctx)
		if err != nil {
			return nil, err
		}
		names = nil
		for _, route := range model.Fitting(routes) {
			names = append(names, route.Slug)
		}
	}
	if len(names) == 0 {
		return []string{""}, nil
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// prompts lets greedy play a match, and returns questions spread evenly over it.
func (p *prober) prompts(ctx context.Context, spec record.Spec) ([]record.Prompt, error) {
	spec.Agent, spec.Model = "greedy", nil
	agent, err := p.newAgent(ctx, spec)
	if err != nil {
		return nil, err
	}
	if spec.Where == "" {
		p.notef("The decisions come from the practice arena. Pass --game for OpenFront's, whose size and cost differ.")
	}
	var all []record.Prompt
	err = p.look(ctx, &p.browser, spec, func(session tasks.Session) error {
		all, err = probe.Prompts(ctx, session, agent)
		return err
	})
	return probe.Spread(all, p.decisions), err
}

// announce says what the probes may spend, and returns the limits that make it true.
func (p *prober) announce(probes []*probe.Probe, limits record.Limits) record.Limits {
	var worst record.Usage
	for _, each := range probes {
		worst.Add(each.WorstCase())
	}
	most := math.Ceil(worst.CostUSD*1e4) / 1e4
	work := fmt.Sprintf("%d requests to %s", probes[0].Requests()*len(probes), count(len(probes), "provider"))
	switch {
	case worst.CostUnknown:
		p.notef("%s may use up to %d tokens. The server lists no prices, so the cost is unknown.", work, worst.PromptTokens+worst.CompletionTokens)
	case limits.MaxCostUSD > 0 && most > limits.MaxCostUSD:
		p.notef("%s may spend up to $%g, where --max-cost stops them. Their worst case is $%.4f.", work, limits.MaxCostUSD, most)
	default:
		p.notef("%s may spend up to $%.4f.", work, most)
		limits.MaxCostUSD = cmp.Or(most, limits.MaxCostUSD)
	}
	return limits
}

// runProbes runs all providers at once, so that they meet the same load. It returns the first error.
func runProbes(ctx context.Context, probes []*probe.Probe, budget *guard.Budget) ([]probe.Report, error) {
	reports, errs := make([]probe.Report, len(probes)), make([]error, len(probes))
	var running sync.WaitGroup
	for i, each := range probes {
		running.Go(func() { reports[i], errs[i] = each.Run(ctx, budget) })
	}
	running.Wait()
	return reports, cmp.Or(errs...)
}
