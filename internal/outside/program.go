package outside

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/internal/child"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/tasks"
)

// Protocol is the version of the JSON lines that docs/agents.md describes.
const Protocol = 1

// Program is an agent in a child process, for one run. The process starts with
// the first question. After any breach of the protocol it is killed, since its
// next line could belong to any question, and the retry starts a new one.
type Program struct {
	path    string
	argv    []string
	dir     string
	env     []string
	timeout time.Duration

	process *process
	asked   int
	// dearest is the most that one answer has cost, in money and in tokens.
	dearest record.Usage
}

// NewProgram checks spec's command, and starts nothing. The child gets environ
// without its credentials, and the variables that spec names, read with getenv.
func NewProgram(spec record.Spec, environ []string, getenv func(string) string) (*Program, error) {
	argv, err := words(spec.Agent)
	if err != nil {
		return nil, err
	}
	s := spec.Program
	if s == nil {
		return nil, record.Errorf(record.ErrInput, "%s has no settings", spec.Agent)
	}
	p := &Program{argv: argv, dir: s.Dir, timeout: time.Duration(s.TimeoutS * float64(time.Second))}
	if p.path, err = locate(s.Dir, argv[0]); err != nil {
		return nil, err
	}
	if s.Version == "" && s.Files != fingerprint(s.Dir, argv) {
		return nil, record.Errorf(record.ErrInput, "the files of %s have changed, so it is another agent: restore them, or play on with `ofb fork`", spec.Agent)
	}
	p.env = slices.DeleteFunc(child.Environ(environ), func(pair string) bool {
		return strings.HasPrefix(pair, "OFB_") || strings.HasPrefix(pair, "HN_")
	})
	for _, name := range s.Env {
		if strings.Contains(name, "=") {
			return nil, record.Errorf(record.ErrInput, "--agent-env takes a variable's name, not its value")
		}
		value := secret.New(getenv(name))
		if value.Empty() {
			return nil, record.Errorf(record.ErrInput, "--agent-env names %s, which is set neither in the environment nor in .env", name)
		}
		p.env = append(p.env, name+"="+value.Reveal())
	}
	return p, nil
}

// The lines that ofb sends.
type (
	startLine struct {
		Type         string `json:"type"`
		Protocol     int    `json:"protocol"`
		Instructions string `json:"instructions"`
	}
	decideLine struct {
		Type string `json:"type"`
		ID   int    `json:"id"`
		decision
	}
	verdictsLine struct {
		Type string `json:"type"`
		played
	}
	endLine struct {
		Type string `json:"type"`
		ending
	}
)

// Answer puts one question to the program.
func (p *Program) Answer(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
	if len(q.Menu) == 0 {
		return record.Attempt{}, record.Errorf(record.ErrInput, "an exec: agent picks from a menu, and this mode has none")
	}
	// ofb knows nothing of what a program may spend but its dearest answer so far.
	worst := p.dearest
	worst.SelfReported = true
	if err := q.Reserve(worst); err != nil {
		return record.Attempt{}, err
	}
	if p.process == nil {
		cmd := &exec.Cmd{Path: p.path, Args: p.argv, Dir: p.dir, Env: p.env}
		var err error
		if p.process, err = startProcess(cmd); err != nil {
			return record.Attempt{}, record.Errorf(record.ErrInput, "start the agent: %w", err)
		}
		p.process.send(startLine{"start", Protocol, q.Prompt.Instructions})
	}
	p.asked++
	attempt := record.Attempt{
		Request: p.process.send(decideLine{"decide", p.asked, decisionOf(q)}),
		Usage:   record.Usage{CostUnknown: true},
	}
	began := time.Now()
	attempt.Response, attempt.Fault = p.process.receive(ctx, p.timeout)
	attempt.LatencyMS = float64(time.Since(began).Microseconds()) / 1000
	if attempt.Fault == nil {
		attempt.Reply, attempt.Usage, attempt.Fault = parseAnswer(attempt.Response, p.asked)
	}
	p.note(attempt.Usage)
	if attempt.Fault == nil {
		attempt.Stderr = p.process.stderr.take()
		return attempt, nil
	}
	attempt.Stderr, p.process = p.process.kill(), nil
	if last := lastLine(attempt.Stderr); last != "" && attempt.Fault.Code == crashed {
		attempt.Fault.Message += fmt.Sprintf("; its stderr ends: %.300s", secret.Redact(last))
	}
	return attempt, ctx.Err()
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func (p *Program) note(used record.Usage) {
	p.dearest.CostUSD = max(p.dearest.CostUSD, used.CostUSD)
	p.dearest.PromptTokens = max(p.dearest.PromptTokens, used.PromptTokens)
	p.dearest.CompletionTokens = max(p.dearest.CompletionTokens, used.CompletionTokens)
}

// Verified tells the program what came of a decision.
func (p *Program) Verified(step record.Step) {
	if p.process != nil {
		p.process.send(verdictsLine{"verdicts", playedOf(step)})
	}
}

// Ended tells the program how the run ended, and ends it.
func (p *Program) Ended(run record.Run) {
	if p.process != nil {
		p.process.send(endLine{"end", endingOf(run)})
		p.process.finish()
		p.process = nil
	}
}

var answerForm = guard.Form{{Name: "id", Type: guard.Integer}, {Name: "usage", Type: guard.Object}}

// parseAnswer takes off what belongs to the protocol. The rest is the reply.
func parseAnswer(line string, id int) (none record.Reply, used record.Usage, fault *record.Fault) {
	used.CostUnknown = true
	var said struct {
		ID    int
		Usage *json.RawMessage
	}
	reply, err := takePick(answerForm, line, &said)
	if refusal, ok := errors.AsType[*guard.Refusal](err); ok && refusal.Code == record.InvalidJSON {
		return none, used, agentFault(record.InvalidJSON, "the agent printed %.100q, which is no JSON object: print anything else to stderr", secret.Redact(line))
	}
	if said.Usage != nil {
		var ok bool
		if used, ok = parseUsage(*said.Usage); !ok {
			return none, used, agentFault(record.InvalidShape, "usage takes cost_usd, prompt_tokens and completion_tokens, each a number from 0 to a billion")
		}
	}
	if err != nil || said.ID != id {
		return none, used, agentFault(record.InvalidShape, `an answer must repeat its question's "id", here %d: print one line for each "decide"`, id)
	}
	return reply, used, nil
}

func parseUsage(raw json.RawMessage) (record.Usage, bool) {
	const most = 1_000_000_000
	var said struct {
		CostUSD          *float64 `json:"cost_usd"`
		PromptTokens     uint32   `json:"prompt_tokens"`
		CompletionTokens uint32   `json:"completion_tokens"`
	}
	err := json.Unmarshal(raw, &said)
	if err != nil || max(said.PromptTokens, said.CompletionTokens) > most || said.CostUSD != nil && (*said.CostUSD < 0 || *said.CostUSD > most) {
		return record.Usage{CostUnknown: true}, false
	}
	used := record.Usage{
		PromptTokens: int(said.PromptTokens), CompletionTokens: int(said.CompletionTokens),
		CostUnknown: said.CostUSD == nil, SelfReported: true,
	}
	if said.CostUSD != nil {
		used.CostUSD = *said.CostUSD
	}
	return used, true
}

func agentFault(code, format string, args ...any) *record.Fault {
	return &record.Fault{Party: record.ByAgent, Code: code, Message: fmt.Sprintf(format, args...)}
}
