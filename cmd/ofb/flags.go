package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/hackernews"
	"github.com/ofb-project/ofb/tasks/openfront/host"
)

// Each group of flags has add, which declares them, and apply, which checks
// them and fills in their part of a record.Spec. Commands embed those they need.

// The tasks and modes.
const (
	taskOpenFront  = "openfront"
	taskHackerNews = hackernews.Name
	modeHarness    = "harness"
	modeVisual     = "visual"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	options []string
}

func choiceVar(fs *pflag.FlagSet, p *string, name, initial, usage string, options ...string) {
	*p = initial
	fs.Var(choice{p, options}, name, usage)
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.options, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.options, word) {
		return fmt.Errorf("use %s", strings.Join(c.options, " or "))
	}
	*c.value = word
	return nil
}

// gameFlags say where the game is, and whether it draws.
type gameFlags struct {
	game, view string
	flags      *pflag.FlagSet
}

func (f *gameFlags) add(fs *pflag.FlagSet, view string) {
	f.flags = fs
	fs.StringVar(&f.game, "game", "", "OpenFront checkout or build `DIR`, its URL, or \"practice\"; or $OFB_GAME")
	choiceVar(fs, &f.view, "view", view, "run the client's display, and check it against the engine", "on", "off")
}

// checkView refuses --view off for a mode that cannot honour it.
func (f *gameFlags) checkView(mode string) error {
	if mode == modeVisual && f.view == "off" && f.flags.Changed("view") {
		return record.Errorf(record.ErrInput, "visual mode plays from the client's display: drop --view off")
	}
	return nil
}

func (f *gameFlags) apply(a *app, spec *record.Spec) (err error) {
	if err := f.checkView(spec.Mode); err != nil {
		return err
	}
	spec.View = f.view == "on"
	spec.Where, err = gameLocation(cmp.Or(f.game, a.env("OFB_GAME")))
	return err
}

// gameLocation turns --game into Spec.Where. A folder is made absolute, so that a run resumes from anywhere.
func gameLocation(game string) (string, error) {
	switch {
	case game == "" || game == record.Practice:
		return "", nil
	case host.URL(game) != "":
		return host.URL(game), nil
	}
	return filepath.Abs(expandHome(game))
}

// promptFlags say what the agent is shown.
type promptFlags struct {
	mode, prompt string
	manual       bool
	imageWidth   int
	grid         string
}

func (f *promptFlags) add(fs *pflag.FlagSet) {
	choiceVar(fs, &f.mode, "mode", modeHarness, "play from a menu of legal actions, or from screenshots alone", modeHarness, modeVisual)
	fs.BoolVar(&f.manual, "manual", false, "in visual mode, give the model the game's rules and controls")
	fs.IntVar(&f.imageWidth, "image-width", 0, "in visual mode, shrink screenshots to `N` pixels wide (default 1280)")
	choiceVar(fs, &f.grid, "grid", "", "in visual mode, what the model's points are measured in (default pixels)", screen.Grids...)
	fs.StringVar(&f.prompt, "prompt", "", "replace the model's instructions with the text in `FILE`")
}

func (f *promptFlags) apply(spec *record.Spec) error {
	if f.manual && f.mode != modeVisual {
		return record.Errorf(record.ErrInput, "--manual needs --mode visual")
	}
	if f.imageWidth != 0 && f.mode != modeVisual {
		return record.Errorf(record.ErrInput, "--image-width needs --mode visual")
	}
	if f.grid != "" {
		if f.mode != modeVisual {
			return record.Errorf(record.ErrInput, "--grid needs --mode visual")
		}
		spec.Grid, _ = strconv.Atoi(f.grid) // pixels are 0
	}
	spec.ImageWidth = cmp.Or(f.imageWidth, spec.ImageWidth)
	spec.Mode, spec.Manual = f.mode, f.manual
	if f.prompt == "" {
		return nil
	}
	text, err := readText(f.prompt)
	text = strings.TrimSpace(text) // an editor's final newline does not make another prompt
	spec.Prompt = new(secret.Unmistakable().Redact(text))
	return err
}

// limitFlags bound one run.
type limitFlags struct{ record.Limits }

func (f *limitFlags) add(fs *pflag.FlagSet) { f.addAs(fs, "max-cost") }

// addAs is add for a command whose --max-cost covers more than one run.
func (f *limitFlags) addAs(fs *pflag.FlagSet, costFlag string) {
	fs.Float64Var(&f.MaxCostUSD, costFlag, guard.DefaultMaxCostUSD, "stop a run before it may cost more than `USD`; 0 for no limit")
	fs.IntVar(&f.MaxTokens, "max-tokens", guard.DefaultMaxTokens, "stop a run before it may use more than `N` tokens; 0 for no limit")
	fs.IntVar(&f.MaxDecisions, "max-decisions", 0, "stop after `N` decisions")
}

func (f *limitFlags) apply(spec *record.Spec) error {
	if !(f.MaxCostUSD >= 0) || math.IsInf(f.MaxCostUSD, 0) || f.MaxTokens < 0 || f.MaxDecisions < 0 {
		return record.Errorf(record.ErrInput, "the limits on cost, tokens and decisions take a number that is 0 or more")
	}
	spec.Limits = f.Limits
	return nil
}

// browserFlags say which browser plays.
type browserFlags struct {
	driver string
	headed bool
	// windowClosed, if set, is told when the user closes the window.
	windowClosed func()
}

func (f *browserFlags) add(fs *pflag.FlagSet) {
	choiceVar(fs, &f.driver, "driver", browser.Playwright, "what drives the browser", browser.Playwright, browser.CDP)
	fs.BoolVar(&f.headed, "headed", false, "show the browser's window")
}

func (f *browserFlags) apply(spec *record.Spec) { spec.Driver = f.driver }

// pool returns browsers that start on first use. The caller closes it.
func (f *browserFlags) pool(a *app) *harness.Pool {
	options := browser.Options{Driver: f.driver, Path: expandHome(a.env("OFB_BROWSER")), Headed: f.headed, Notify: a.note, WindowClosed: f.windowClosed}
	return &harness.Pool{Launch: func(ctx context.Context) (*browser.Browser, error) { return browser.Launch(ctx, options) }}
}
