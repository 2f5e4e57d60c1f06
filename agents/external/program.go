package external

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/internal/child"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/verify"
)

// shownStderr is how much of that is shown when it fails before its first answer.
const shownStderr = 2000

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
	// given are the secrets that it is passed.
	given secret.Set

	process *process
	asked   int
	// largest is the most that one answer has cost, in money and in tokens.
	largest record.Usage
}

// ProgramKind registers exec: agents, for a task that has menus. See NewProgram.
func ProgramKind(environ []string, getenv func(string) string) harness.AgentKind {
	return harness.AgentKind{
		Name: record.ProgramAgent + ":COMMAND", Audit: func(record.Spec) verify.Auditor { return Audit },
		New: func(_ context.Context, spec record.Spec, _ tasks.Kind) (tasks.Agent, error) {
			return NewProgram(spec, environ, getenv)
		},
		Prepare: func(spec *record.Spec) (err error) {
			spec.Program, err = Describe(spec.Agent, *cmp.Or(spec.Program, new(record.Program)))
			return err
		},
	}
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
		return nil, record.BadInput("%s has no settings", spec.Agent)
	}
	p := &Program{argv: argv, dir: s.Dir, timeout: time.Duration(s.TimeoutS * float64(time.Second))}
	if p.path, err = locate(s.Dir, argv[0]); err != nil {
		return nil, err
	}
	if err := unchanged(spec.Agent, argv, s); err != nil {
		return nil, err
	}
	p.env = slices.DeleteFunc(child.Environ(environ), func(pair string) bool {
		return strings.HasPrefix(pair, "OFB_") || strings.HasPrefix(pair, "HN_")
	})
	for _, name := range s.Env {
		if strings.Contains(name, "=") {
			return nil, record.BadInput("--agent-env takes a variable's name, not its value")
		}
		value := secret.New(getenv(name))
		if value.Empty() {
			return nil, record.BadInput("--agent-env names %s, which is set neither in the environment nor in .env", name)
		}
		p.env, p.given = append(p.env, name+"="+value.Reveal()), append(p.given, value)
	}
	if command := spec.Agent.Arg(); secret.Unmistakable().Redact(command) != command {
		return nil, record.BadInput("the agent's command holds a key or password, and commands are stored and exported: pass it with --agent-env")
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
		return record.Attempt{}, record.BadInput("an exec: agent picks from a menu, and this mode has none")
	}
	// ofb knows nothing of what a program may spend but its largest answer so far.
	worst := p.largest
	worst.SelfReported = true
	if err := q.Reserve(worst); err != nil {
		return record.Attempt{}, err
	}
	p.asked++
	request, _ := json.Marshal(decideLine{"decide", p.asked, decisionOf(q)}) // plain records always marshal
	attempt := record.Attempt{Request: string(request), Usage: record.Usage{CostUnknown: true}}
	if attempt.Fault = p.start(q); attempt.Fault == nil {
		p.process.send(json.RawMessage(request))
		p.readAnswer(ctx, q, &attempt)
	}
	if attempt.Fault == nil {
		return attempt, nil
	}
	blame(q, &attempt)
	return attempt, ctx.Err()
}

func (p *Program) start(q *tasks.Question) *record.Fault {
	if p.process != nil {
		return nil
	}
	var err error
	if p.process, err = startProcess(&exec.Cmd{Path: p.path, Args: p.argv, Dir: p.dir, Env: p.env}); err != nil {
		return agentFault(crashed, "the agent cannot be started: %v", err)
	}
	p.process.send(startLine{"start", Protocol, q.Prompt.Instructions})
	return nil
}

// readAnswer fills in the program's answer. The program may have read any secret from a file, but
// a word that ofb has said to it, or that it expects back, is not thereby a secret.
func (p *Program) readAnswer(ctx context.Context, q *tasks.Question, attempt *record.Attempt) {
	said := q.Prompt.Instructions + attempt.Request + answerWords
	began := time.Now()
	attempt.Response, attempt.Fault = p.process.receive(ctx, p.timeout)
	attempt.LatencyMS = float64(time.Since(began).Microseconds()) / 1000
	if attempt.Fault == nil {
		attempt.Response = cleanLine(attempt.Response, append(secret.Unmistakable(), p.given...).Except(said))
		attempt.Reply, attempt.Usage, attempt.Fault = parseAnswer(attempt.Response, p.asked)
	}
	p.note(attempt.Usage)
	if attempt.Fault == nil {
		attempt.Stderr = p.process.stderr.take()
	} else {
		attempt.Stderr, p.process = p.process.kill(), nil
	}
	attempt.Stderr = append(secret.All().Except(said), p.given...).Redact(attempt.Stderr)
}

const answerWords = " strategy action1 action2 usage cost_usd prompt_tokens completion_tokens"

// blame says whose fault a failed attempt is. Until a program has answered once, it has not begun to play.
func blame(q *tasks.Question, attempt *record.Attempt) {
	fault, stderr := attempt.Fault, strings.TrimSpace(attempt.Stderr)
	switch {
	case !q.Answered:
		fault.Party, fault.Message = record.BySetup, "nothing is scored, since the agent failed before its first answer: "+fault.Message
		if stderr != "" {
			end := strings.ToValidUTF8(stderr[max(0, len(stderr)-shownStderr):], "")
			fault.Message += "; its stderr ends:\n  " + strings.ReplaceAll(end, "\n", "\n  ")
		}
	case stderr != "" && fault.Code == crashed:
		fault.Message += fmt.Sprintf("; its stderr ends: %.300s", stderr[strings.LastIndexByte(stderr, '\n')+1:])
	}
}

func (p *Program) note(used record.Usage) {
	p.largest.CostUSD = max(p.largest.CostUSD, used.CostUSD)
	p.largest.PromptTokens = max(p.largest.PromptTokens, used.PromptTokens)
	p.largest.CompletionTokens = max(p.largest.CompletionTokens, used.CompletionTokens)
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
		return none, used, agentFault(record.InvalidJSON, "the agent printed %.100q, which is no JSON object: print anything else to stderr", line)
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
