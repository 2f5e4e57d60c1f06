package main

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

// agentModel is the Spec.Agent of a run that Spec.Model plays.
const agentModel = "model"

// modelFlags say which model is called, and how.
type modelFlags struct {
	flags *pflag.FlagSet // only these flags, to tell which were given

	model                           record.Model
	timeout                         timeoutFlag
	temperature, cached, cacheWrite float64
	prices                          record.Prices
}

func (f *modelFlags) add(parent *pflag.FlagSet) {
	fs := pflag.NewFlagSet("model", pflag.ContinueOnError)
	fs.SortFlags = false
	fs.StringVar(&f.model.Name, "model", "", "the model's `NAME`, or $OFB_MODEL")
	fs.StringVar(&f.model.Provider, "provider", "", "`SLUG` of the OpenRouter provider to pin, or $OFB_PROVIDER")
	choiceVar(fs, &f.model.API, "api", "", "what the server speaks (default openrouter, or openai with --base-url)", model.APIs...)
	fs.StringVar(&f.model.BaseURL, "base-url", "", "the server's `URL`, or $OFB_BASE_URL (default that of the API's maker)")
	fs.StringVar(&f.model.KeyEnv, "key-env", "", "take the server's key from the variable `NAME` (default its maker's, or OFB_API_KEY)")
	fs.StringVar(&f.model.Reasoning, "reasoning", "", "`LEVEL` of reasoning: "+strings.Join(api.LevelNames(), ", ")+" (default the lowest that the model takes)")
	fs.IntVar(&f.model.MaxOutputTokens, "max-output-tokens", 0, "end a reply after `N` tokens (default a limit that grows as replies need)")
	fs.Float64Var(&f.temperature, "temperature", 0, "sample at temperature `T` (default the server's)")
	f.timeout.add(fs)
	fs.Float64Var(&f.prices.Input, "input-price", 0, "`USD` per million input tokens, for a server that reports no cost (default the listed price)")
	fs.Float64Var(&f.prices.Output, "output-price", 0, "`USD` per million output tokens")
	fs.Float64Var(&f.cached, "cached-price", 0, "`USD` per million cached input tokens (default --input-price)")
	fs.Float64Var(&f.cacheWrite, "cache-write-price", 0, "`USD` per million input tokens written to a cache (default 1.25 times --input-price)")
	f.flags = fs
	parent.AddFlagSet(fs)
}

// given returns the name of a model flag that is on the command line, or "".
func (f *modelFlags) given(except ...string) (name string) {
	f.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !slices.Contains(except, flag.Name) {
			name = cmp.Or(name, flag.Name)
		}
	})
	return name
}

// wanted reports whether the flags or the environment ask for a model.
func (f *modelFlags) wanted(a *app) bool { return f.given() != "" || a.env("OFB_MODEL") != "" }

func (f *modelFlags) apply(a *app, spec *record.Spec) error {
	m, err := f.settings(a)
	if err != nil {
		return err
	}
	m, err = model.Clean(m)
	spec.Agent, spec.Model = agentModel, &m
	return err
}

// settings are what the user gave.
func (f *modelFlags) settings(a *app) (record.Model, error) {
	m, changed := f.model, f.flags.Changed
	m.Name = cmp.Or(m.Name, a.env("OFB_MODEL"))
	m.BaseURL = cmp.Or(m.BaseURL, a.env("OFB_BASE_URL"))
	if model.API(m) == record.OpenRouter && !changed("provider") {
		m.Provider = a.env("OFB_PROVIDER")
	}
	m.TimeoutS = time.Duration(f.timeout).Seconds()
	if changed("temperature") {
		m.Temperature = new(f.temperature)
	}
	if changed("max-output-tokens") && m.MaxOutputTokens == 0 {
		return m, record.Errorf(record.ErrInput, "--max-output-tokens must be 1 or more")
	}
	if !changed("input-price") && !changed("output-price") && !changed("cached-price") && !changed("cache-write-price") {
		return m, nil
	}
	if !changed("input-price") || !changed("output-price") {
		return m, record.Errorf(record.ErrInput, "prices need both --input-price and --output-price, or the cost would be too low")
	}
	m.Prices = new(f.prices)
	if changed("cached-price") {
		m.Prices.Cached = new(f.cached)
	}
	if changed("cache-write-price") {
		m.Prices.CacheWrite = new(f.cacheWrite)
	}
	return m, nil
}

// timeoutFlag is the time for one attempt; 0 if it is not given. A bare number is seconds.
type timeoutFlag time.Duration

func (t *timeoutFlag) add(fs *pflag.FlagSet) {
	fs.Var(t, "timeout", "time for one attempt, such as 30s (default minutes for a model, growing as needed; 60s for an exec: agent)")
}

func (t *timeoutFlag) Type() string { return "D" }

func (t *timeoutFlag) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeoutFlag) Set(text string) error {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return record.Errorf(record.ErrInput, "use a time above zero, such as 30s or 2m")
	}
	*t = timeoutFlag(d)
	return nil
}

// apply changes the timeout of a stored run, whose other settings decide its score and stay.
func (t timeoutFlag) apply(spec *record.Spec) {
	if t != 0 && spec.Model != nil {
		m := *spec.Model
		m.TimeoutS = time.Duration(t).Seconds()
		spec.Model = &m
	}
	if t != 0 && spec.Program != nil {
		p := *spec.Program
		p.TimeoutS = time.Duration(t).Seconds()
		spec.Program = &p
	}
}
