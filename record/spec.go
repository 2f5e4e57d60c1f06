package record

import (
	"encoding/json"
	"strings"
)

// Spec is what the user asked for. It is enough to start the run again, and holds no secret.
// All but its Machine is the experiment, and part of a trial's identity.
type Spec struct {
	Task string `json:"task"`
	Mode string `json:"mode"`
	// Settings belong to the task: a scenario, or a request and its target.
	Settings json.RawMessage `json:"settings"`
	Agent    Agent           `json:"agent"`
	Model    *Model          `json:"model,omitempty"`
	Program  *Program        `json:"program,omitempty"`
	// Memory is what the agent is shown of its past. It is empty for the default, the recent decisions.
	Memory string `json:"memory,omitempty"`
	// Prompt replaces the task's instructions unless it is nil.
	Prompt     *string `json:"prompt,omitempty"`
	Manual     bool    `json:"manual,omitempty"`
	ImageWidth int     `json:"image_width,omitempty"`
	// Grid is the side of the grid on which the agent points at a screenshot; 0 means its pixels.
	Grid   int    `json:"grid,omitempty"`
	Limits Limits `json:"limits"`
	Machine
}

// DefaultMemory is the name of a Memory that is empty.
const DefaultMemory = "recent"

// The modes in which a task may be played.
const (
	HarnessMode = "harness"
	VisualMode  = "visual"
)

// Machine is the part of a Spec that says where and how a run is played, and changes no score.
type Machine struct {
	// Where is the game's folder or URL, or the site's URL; empty for the practice one. Exports leave it out.
	Where  string `json:"where,omitempty"`
	View   bool   `json:"view"`
	Driver string `json:"driver"`
}

// Agent names who plays: a kind, and for some kinds a colon and an argument, as in "exec:COMMAND".
type Agent string

// The kinds of agent that a record holds more of than a name.
const (
	ModelAgent   = "model"
	ProgramAgent = "exec"
	MCPAgent     = "mcp"
	OpenEnvAgent = "openenv"
	ReplayAgent  = "replay"
)

// Ceiling is the agent that sees the future. Its score shows what can be reached, and is no rival's.
const Ceiling = "search"

// Kind returns the part before the colon.
func (a Agent) Kind() string {
	kind, _, _ := strings.Cut(string(a), ":")
	return kind
}

// Arg returns the part after it.
func (a Agent) Arg() string {
	_, arg, _ := strings.Cut(string(a), ":")
	return arg
}

// IsClient reports whether the agent is the client of a server of ofb's, and so none that ofb can start.
func (a Agent) IsClient() bool { return a.Kind() == MCPAgent || a.Kind() == OpenEnvAgent }

// With returns the same kind of agent with another argument.
func (a Agent) With(arg string) Agent { return Agent(a.Kind() + ":" + arg) }

// Prompted reports whether the agent may read the prompt. A scripted control does not.
func (s Spec) Prompted() bool {
	return s.Model != nil || s.Program != nil || s.Agent.IsClient()
}

// AgentName is the model's name, or else the agent's without the folders in its paths.
func (s Spec) AgentName() string {
	if s.Model != nil {
		return s.Model.Name
	}
	return string(Run{Spec: s}.Portable().Spec.Agent)
}

// Program is how an exec: agent is run, and which one it is.
type Program struct {
	// Dir is its working folder. Exports leave it out.
	Dir string `json:"dir,omitempty"`
	// Env names the variables that are passed to it. Their values are never stored.
	Env      []string `json:"env,omitempty"`
	TimeoutS float64  `json:"timeout_s"`
	// Args is a fingerprint of its whole command.
	Args string `json:"args,omitempty"`
	// Version is what the user declared. Without it, Contents is a fingerprint of the program, of what its
	// command names and of the code that these import. A record without Args has Files, of the named files alone.
	Version  string `json:"version,omitempty"`
	Contents string `json:"contents,omitempty"`
	Files    string `json:"files,omitempty"`
	// Revision counts the changes that the user reported, and no fingerprint showed.
	Revision int `json:"revision,omitempty"`
}

// Limits bound one run. Zero means no limit.
type Limits struct {
	MaxCostUSD   float64 `json:"max_cost_usd"`
	MaxTokens    int     `json:"max_tokens"`
	MaxDecisions int     `json:"max_decisions,omitempty"`
}
