package suite

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/memory"
)

// Condition is one player in one configuration. Its JSON names are the keys of a suite
// file and, with - for _, ofb's flags. A zero field is left open.
type Condition struct {
	Name   string `json:"name"`
	Trials int    `json:"trials"`
	// Place is its file and line, for errors.
	Place string `json:"-"`

	Mode       string `json:"mode"`
	Manual     *bool  `json:"manual"`
	ImageWidth int    `json:"image_width"`
	// Grid is "pixels", or the side of the grid.
	Grid   string `json:"grid"`
	Memory string `json:"memory"`
	// Prompt is the path of a file of instructions.
	Prompt string `json:"prompt"`

	// Agent is a model unless it is set.
	Agent        record.Agent `json:"agent"`
	AgentEnv     []string     `json:"agent_env" of:"exec"`
	AgentVersion string       `json:"agent_version" of:"exec"`

	Model           string   `json:"model" of:"model"`
	Provider        string   `json:"provider" of:"model"`
	API             string   `json:"api" of:"model"`
	BaseURL         string   `json:"base_url" of:"model"`
	KeyEnv          string   `json:"key_env" of:"model"`
	Reasoning       string   `json:"reasoning" of:"model"`
	MaxOutputTokens *int     `json:"max_output_tokens" of:"model"`
	Temperature     *float64 `json:"temperature" of:"model"`
	Timeout         Timeout  `json:"timeout" of:"model exec"`
	InputPrice      *float64 `json:"input_price" of:"model"`
	OutputPrice     *float64 `json:"output_price" of:"model"`
	CachedPrice     *float64 `json:"cached_price" of:"model"`
	CacheWritePrice *float64 `json:"cache_write_price" of:"model"`

	MaxMatchCost *float64 `json:"max_match_cost"`
	MaxTokens    *int     `json:"max_tokens"`
	MaxDecisions *int     `json:"max_decisions"`
}

// setting is a field of a Condition that is not left open. of lists the kinds of agent that it is for, unless that is all.
type setting struct {
	flag, of string
	index    int
}

func (c Condition) given() (all []setting) {
	for field, value := range reflect.ValueOf(c).Fields() {
		if key := field.Tag.Get("json"); key != "-" && !value.IsZero() {
			all = append(all, setting{strings.ReplaceAll(key, "_", "-"), field.Tag.Get("of"), field.Index[0]})
		}
	}
	return all
}

// NamesAgent reports whether c says anything of who plays.
func (c Condition) NamesAgent() bool {
	return c.Agent != "" || slices.ContainsFunc(c.given(), func(s setting) bool { return s.of != "" })
}

// takes reports whether a default concerns the condition as its suite wrote it.
func (c Condition) takes(s setting) bool {
	switch kind := cmp.Or(c.Agent.Kind(), record.ModelAgent); {
	case s.flag == "trials" || s.flag == "max-decisions" || !c.NamesAgent():
		return true
	case kind == record.ModelAgent || kind == record.ProgramAgent:
		return s.flag != "agent" && strings.Contains(cmp.Or(s.of, kind), kind)
	}
	return false
}

// Apply puts what c says into spec, which has its Task. Where c names no agent, one that spec has stays.
func (c Condition) Apply(r harness.Registry, spec *record.Spec) error {
	if err := cmp.Or(c.applyPrompt(r, spec), c.ApplyLimits(spec)); err != nil {
		return err
	}
	if c.NamesAgent() || spec.Agent == "" {
		if err := c.applyAgent(spec); err != nil {
			return err
		}
	}
	kind, err := r.Agent(*spec)
	if err == nil {
		err = c.ApplyMemory(r, spec)
	}
	if err != nil || kind.Prepare == nil {
		return err
	}
	return kind.Prepare(spec)
}

// ApplyMemory gives c's memory to spec, which has its agent. One that spec has stays, if that agent can use it.
func (c Condition) ApplyMemory(r harness.Registry, spec *record.Spec) error {
	task, err := r.Task(*spec)
	kind := cmp.Or(c.Memory, spec.Memory, memory.Recent)
	switch {
	case err != nil:
		return err
	case !slices.Contains(memory.Kinds, kind):
		return record.BadInput("--memory takes one of %s, not %.60q", strings.Join(memory.Kinds, ", "), kind)
	case kind == memory.Recent, c.Memory == "" && !spec.Prompted():
		kind = ""
	case !task.Memory:
		return record.BadInput("--memory has no use in the task %s", spec.Task)
	case !spec.Prompted():
		return record.BadInput("%s reads no prompt, so --memory has no use: drop it, or name a model or an exec: agent", spec.Agent.Kind())
	}
	if spec.Model != nil && kind != spec.Memory { // what was settled for other prompts may not suit these
		spec.Model = new(*spec.Model)
		spec.Model.Settled = nil
	}
	spec.Memory = kind
	return nil
}

func (c Condition) applyPrompt(r harness.Registry, spec *record.Spec) error {
	spec.Mode, spec.Manual = cmp.Or(c.Mode, spec.Mode, record.HarnessMode), *cmp.Or(c.Manual, &spec.Manual)
	spec.ImageWidth = cmp.Or(c.ImageWidth, spec.ImageWidth)
	task, err := r.Task(*spec)
	if err != nil {
		return err
	}
	for _, s := range c.given() {
		if !task.Images && (s.flag == "manual" && spec.Manual || s.flag == "image-width" || s.flag == "grid") {
			return record.BadInput("--%s needs --mode visual", s.flag)
		}
	}
	if c.Grid != "" {
		if spec.Grid, err = strconv.Atoi(c.Grid); err != nil && c.Grid != "pixels" {
			return record.BadInput("--grid takes pixels or a number, not %.60q", c.Grid)
		}
	}
	if c.Prompt == "" {
		return nil
	}
	text, err := textfile.Read(c.Prompt)
	spec.Prompt = new(secret.Unmistakable().Redact(strings.TrimSpace(text))) // an editor's final newline does not make another prompt
	return err
}

// ApplyLimits changes the limits of spec that c gives.
func (c Condition) ApplyLimits(spec *record.Spec) error {
	l := &spec.Limits
	l.MaxCostUSD, l.MaxTokens, l.MaxDecisions = *cmp.Or(c.MaxMatchCost, &l.MaxCostUSD), *cmp.Or(c.MaxTokens, &l.MaxTokens), *cmp.Or(c.MaxDecisions, &l.MaxDecisions)
	if !(l.MaxCostUSD >= 0) || math.IsInf(l.MaxCostUSD, 0) || l.MaxTokens < 0 || l.MaxDecisions < 0 {
		return record.BadInput("the limits on cost, tokens and decisions take a number that is 0 or more")
	}
	return nil
}

func (c Condition) applyAgent(spec *record.Spec) error {
	spec.Agent, spec.Model, spec.Program = cmp.Or(c.Agent, record.ModelAgent), nil, nil
	kind := spec.Agent.Kind()
	for _, s := range c.given() {
		switch {
		case s.of == "" || slices.Contains(strings.Fields(s.of), kind):
		case s.of == record.ProgramAgent:
			return record.BadInput("--agent-env and --agent-version go with --agent exec:COMMAND")
		default:
			return record.BadInput("--agent plays in place of a model, so --%s has no use: drop one of them", s.flag)
		}
	}
	if kind == record.ProgramAgent {
		spec.Program = &record.Program{Env: c.AgentEnv, Version: c.AgentVersion, TimeoutS: float64(c.Timeout)}
	}
	if kind != record.ModelAgent {
		return nil
	}
	spec.Model = &record.Model{
		Name: c.Model, Provider: c.Provider, API: c.API, BaseURL: c.BaseURL, KeyEnv: c.KeyEnv, Reasoning: c.Reasoning,
		MaxOutputTokens: *cmp.Or(c.MaxOutputTokens, new(0)), Temperature: c.Temperature, TimeoutS: float64(c.Timeout),
	}
	switch {
	case c.MaxOutputTokens != nil && *c.MaxOutputTokens == 0:
		return record.BadInput("--max-output-tokens must be 1 or more")
	case c.InputPrice != nil && c.OutputPrice != nil:
		spec.Model.Prices = &record.Prices{Input: *c.InputPrice, Output: *c.OutputPrice, Cached: c.CachedPrice, CacheWrite: c.CacheWritePrice}
	case cmp.Or(c.InputPrice, c.OutputPrice, c.CachedPrice, c.CacheWritePrice) != nil:
		return record.BadInput("prices need both --input-price and --output-price, or the cost would be too low")
	}
	return nil
}

// Timeout is the time for one attempt, in seconds.
type Timeout float64

// Type names the form of a timeout, for its flag.
func (Timeout) Type() string { return "D" }

func (t Timeout) String() string { return fmt.Sprint(float64(t)) }

// Set reads a time such as 2m. A bare number is seconds.
func (t *Timeout) Set(text string) error {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return record.BadInput("use a time above zero, such as 30s or 2m")
	}
	*t = Timeout(d.Seconds())
	return nil
}
