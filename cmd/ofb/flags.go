package main

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/host"
	"github.com/ofb-project/ofb/tasks/openfront/stage"
)

// The flags that several commands share. Each group fills in its part of the app.

func (a *app) gameFlag(fs *pflag.FlagSet) {
	fs.StringVar(&a.game, "game", "", "OpenFront checkout or build `DIR`, its URL, or \"practice\"; or $OFB_GAME")
}

func (a *app) driverFlag(fs *pflag.FlagSet) {
	choiceVar(fs, &a.job.Browsers.Options.Driver, "driver", browser.Playwright, "what drives the browser", browser.Playwright, browser.CDP)
}

func (a *app) browserFlags(fs *pflag.FlagSet) {
	a.driverFlag(fs)
	fs.BoolVar(&a.job.Browsers.Options.Headed, "headed", false, "show the browser's window")
}

func (a *app) machineFlags(fs *pflag.FlagSet, view string) {
	a.gameFlag(fs)
	choiceVar(fs, &a.view, "view", view, "run the client's display, and check it against the engine", "on", "off")
	a.browserFlags(fs)
}

// machine returns what machineFlags say. A folder is made absolute, so that a run resumes from anywhere.
func (a *app) machine() (m record.Machine, err error) {
	if view := a.flags.Lookup("view"); view != nil {
		m.View = cmp.Or(valueOf(a.flags, "view"), view.DefValue) == "on"
	}
	m.Driver = a.job.Browsers.Options.Driver
	if game := cmp.Or(a.game, a.env("OFB_GAME"), record.Practice); game != record.Practice {
		if m.Where = host.URL(game); m.Where == "" {
			m.Where, err = filepath.Abs(textfile.ExpandHome(game))
		}
	}
	return m, err
}

// checkView refuses --view off for a mode that cannot honour it.
func (a *app) checkView(mode string) error {
	if mode == record.VisualMode && valueOf(a.flags, "view") == "off" {
		return record.BadInput("visual mode plays from the client's display: drop --view off")
	}
	return nil
}

func (a *app) scenarioFlags(fs *pflag.FlagSet) {
	fs.StringVar(&a.scenario, "scenario", "", "`NAME` of a built-in scenario, or a scenario file (default japan, or practice without a game)")
	fs.StringVar(&a.seed, "seed", "", "play the scenario under another game `ID`: 8 letters or digits")
}

// match returns the match that the flags describe, with no agent yet. A name or a seed that is not empty replaces theirs.
func (a *app) match(name, seed string) (spec record.Spec, s tasks.Scenario, err error) {
	spec = record.Spec{Task: openfront.Name, Mode: record.HarnessMode, Limits: guard.DefaultLimits}
	if spec.Machine, err = a.machine(); err != nil {
		return spec, s, err
	}
	if s, err = openfront.Scenario(cmp.Or(name, a.scenario), "", spec.Machine); err == nil {
		spec.Settings, err = s.Settings(cmp.Or(seed, a.seed, s.Seed))
	}
	return spec, s, err
}

func (a *app) promptFlags(fs *pflag.FlagSet) {
	c := &a.condition
	choiceVar(fs, &c.Mode, "mode", "", "play from a menu of legal actions, or from screenshots alone (default harness)", record.HarnessMode, record.VisualMode)
	optionalVar(fs, fs.BoolVar, &c.Manual, "manual", false, "in visual mode, give the model the game's rules and controls")
	fs.IntVar(&c.ImageWidth, "image-width", 0, "in visual mode, shrink screenshots to `N` pixels wide (default 1280)")
	choiceVar(fs, &c.Grid, "grid", "", "in visual mode, what the model's points are measured in (default pixels)", screen.Grids...)
	choiceVar(fs, &c.Memory, "memory", "", "what the model is shown of its past (default recent)", memory.Kinds...)
	fs.StringVar(&c.Prompt, "prompt", "", "replace the model's instructions with the text in `FILE`")
}

func (a *app) agentFlags(fs *pflag.FlagSet) {
	c := &a.condition
	fs.StringVar((*string)(&c.Agent), "agent", "", "`AGENT` in place of a model: expert, greedy, random, hold, noisy:PERCENT, search, human, replay:FILE or exec:COMMAND; for requests, scripted")
	fs.StringArrayVar(&c.AgentEnv, "agent-env", nil, "pass the secret variable `NAME` to an exec: agent; may be repeated")
	fs.StringVar(&c.AgentVersion, "agent-version", "", "`VERSION` that names an exec: agent (default a fingerprint of its files and imports)")
	a.modelFlags(fs)
}

func (a *app) modelFlags(fs *pflag.FlagSet) {
	c := &a.condition
	fs.StringVar(&c.Model, "model", "", "the model's `NAME`, or $OFB_MODEL")
	fs.StringVar(&c.Provider, "provider", "", "`SLUG` of the OpenRouter provider to pin, or $OFB_PROVIDER")
	choiceVar(fs, &c.API, "api", "", "the `API` that the server speaks: "+strings.Join(model.APIs, ", ")+" (default openrouter, or openai with --base-url)", model.APIs...)
	fs.StringVar(&c.BaseURL, "base-url", "", "the server's `URL`, or $OFB_BASE_URL (default that of the API's maker)")
	fs.StringVar(&c.KeyEnv, "key-env", "", "take the server's key from the variable `NAME` (default its maker's, or OFB_API_KEY)")
	fs.StringVar(&c.Reasoning, "reasoning", "", "`LEVEL` of reasoning: "+strings.Join(api.LevelNames(), ", ")+" (default the lowest that the model takes)")
	optionalVar(fs, fs.IntVar, &c.MaxOutputTokens, "max-output-tokens", 0, "end a reply after `N` tokens (default a limit that grows as replies need)")
	optionalVar(fs, fs.Float64Var, &c.Temperature, "temperature", 0, "sample at temperature `T` (default the server's)")
	a.timeoutFlag(fs)
	optionalVar(fs, fs.Float64Var, &c.InputPrice, "input-price", 0, "`USD` per million input tokens, for a server that reports no cost (default the listed price)")
	optionalVar(fs, fs.Float64Var, &c.OutputPrice, "output-price", 0, "`USD` per million output tokens")
	optionalVar(fs, fs.Float64Var, &c.CachedPrice, "cached-price", 0, "`USD` per million cached input tokens (default --input-price)")
	optionalVar(fs, fs.Float64Var, &c.CacheWritePrice, "cache-write-price", 0, "`USD` per million input tokens written to a cache (default 1.25 times --input-price)")
}

func (a *app) timeoutFlag(fs *pflag.FlagSet) {
	fs.Var(&a.condition.Timeout, "timeout", "time for one attempt, such as 30s (default minutes for a model, growing as needed; 60s for an exec: agent)")
}

func (a *app) limitFlags(fs *pflag.FlagSet, costFlag string) {
	c, usual := &a.condition, guard.DefaultLimits
	optionalVar(fs, fs.Float64Var, &c.MaxMatchCost, costFlag, usual.MaxCostUSD, "stop a run before it may cost more than `USD`; in a shared match each seat has as much, and then holds; 0 for no limit")
	optionalVar(fs, fs.IntVar, &c.MaxTokens, "max-tokens", usual.MaxTokens, "stop a run before it may use more than `N` tokens, which each seat likewise has; 0 for no limit")
	optionalVar(fs, fs.IntVar, &c.MaxDecisions, "max-decisions", 0, "stop after `N` decisions")
}

// applyCondition completes spec by the flags. If neither they nor spec name an agent, and no model is configured, the task's first plays.
func (a *app) applyCondition(spec *record.Spec) error {
	c := a.condition
	spec.Mode = cmp.Or(c.Mode, spec.Mode)
	if spec.Agent == "" && !c.NamesAgent() && a.env("OFB_MODEL") == "" {
		c.Agent = a.job.Registry.AgentsFor(*spec)[0].Name
		a.Notef("%s plays because no model is configured: set OFB_MODEL or pass --model.", c.Agent)
	}
	return cmp.Or(a.checkView(spec.Mode), c.Apply(a.job.Registry, spec))
}

func (a *app) watchFlags(fs *pflag.FlagSet) {
	fs.Float64Var(&a.speed, "speed", stage.DefaultSpeed, "in the window, play `N` game seconds a second")
	fs.BoolVar(&a.step, "step", false, "wait for Enter before each action")
}

func (a *app) playFlags(fs *pflag.FlagSet) {
	a.limitFlags(fs, "max-cost")
	a.watchFlags(fs)
	fs.BoolVarP(&a.verbose, "verbose", "v", false, "print every decision with its refusals and verdicts")
}
