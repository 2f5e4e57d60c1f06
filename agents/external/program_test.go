package external

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// question is longer than a pipe holds, so that a child which does not read would block a careless writer.
var question = &tasks.Question{
	Reserve:  func(record.Usage) error { return nil },
	Answered: true, Step: 7, Menu: []record.Entry{{ID: "hold:1"}}, Observation: json.RawMessage(`"` + strings.Repeat("x", 100_000) + `"`),
	Prompt: record.Prompt{Instructions: "the rules"},
}

// shell returns an agent that runs script, in a folder of its own.
func shell(t *testing.T, script string, settings record.Program, env ...string) *Program {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("these agents are written for sh")
	}
	settings.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(settings.Dir, "my agent.sh"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	spec := record.Spec{Agent: `exec:sh "my agent.sh"`}
	var err error
	if spec.Program, err = Describe(spec.Agent, settings); err != nil {
		t.Fatal(err)
	}
	p, err := NewProgram(spec, append(env, "PATH="+os.Getenv("PATH")), func(name string) string { return "value-of-" + name })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Ended(record.Run{}) })
	return p
}

func ask(t *testing.T, p *Program) record.Attempt {
	t.Helper()
	attempt, err := p.Answer(t.Context(), question)
	if err != nil {
		t.Fatal(err)
	}
	return attempt
}

func TestAProgramHearsTheWholeProtocol(t *testing.T) {
	p := shell(t, `
		echo thinking >&2
		echo '{"id":1,"action1":"a","action2":"b","usage":{"cost_usd":0.25,"prompt_tokens":9}}'
		cut -c 1-70 > heard`, record.Program{})
	attempt := ask(t, p)
	want := record.Usage{CostUSD: 0.25, PromptTokens: 9, SelfReported: true}
	if attempt.Fault != nil || attempt.Reply.Text != `{"strategy":"","action1":"a","action2":"b"}` || attempt.Usage != want || attempt.Stderr != "thinking\n" {
		t.Errorf("reply %q, fault %v, usage %+v, stderr %q", attempt.Reply.Text, attempt.Fault, attempt.Usage, attempt.Stderr)
	}
	dear := *question
	dear.Reserve = func(worst record.Usage) error { return fmt.Errorf("$%g is too much", worst.CostUSD) }
	if _, err := p.Answer(t.Context(), &dear); err == nil || err.Error() != "$0.25 is too much" {
		t.Errorf("with no budget left: %v", err)
	}
	p.Verified(record.Step{Index: 7, Plan: &record.Plan{}, Outcome: &record.Outcome{}})
	p.Ended(record.Run{Status: record.Finished})
	heard, _ := os.ReadFile(filepath.Join(p.dir, "heard"))
	for _, start := range []string{
		`{"type":"start","protocol":1,"instructions":"the rules"}`, `{"type":"decide","id":1,"decision":7,`,
		`{"type":"verdicts","decision":7,`, `{"type":"end","status":"finished"`,
	} {
		if !strings.Contains(string(heard), start) {
			t.Errorf("no %s in\n%s", start, heard)
		}
	}
}

func TestEachBreachIsTheAgentsFaultAndTheRetryStartsAfresh(t *testing.T) {
	for name, c := range map[string]struct{ script, code, stderr string }{
		"crash":        {"echo boom >&2; exit 3", crashed, "boom"},
		"orphan":       {"sleep 600 & exit 0", crashed, ""},
		"no stdout":    {"exec sleep 600 >&-", crashed, ""},
		"hang":         {"sleep 600", timedOut, ""},
		"stderr flood": {"yes flood >&2", timedOut, "flood"},
		"line flood":   {"yes", record.InvalidJSON, ""},
		"endless line": {`yes | tr -d '\n'`, flooded, ""},
		"junk":         {`printf '\377\033[2J\n'; sleep 600`, record.InvalidJSON, ""},
		"stale id":     {`echo '{"id":0}'`, record.InvalidShape, ""},
		"refund":       {`echo '{"id":1,"usage":{"cost_usd":-5}}'`, record.InvalidShape, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := shell(t, `if [ -e failed ]; then echo '{"id":2}'; exit; fi; : > failed; `+c.script, record.Program{})
			if c.code == timedOut {
				p.timeout = 2 * time.Second
			}
			attempt := ask(t, p)
			if f := attempt.Fault; f == nil || f.Party != record.ByAgent || f.Code != c.code || !attempt.Usage.CostUnknown {
				t.Errorf("fault %+v, usage %+v; want %s", f, attempt.Usage, c.code)
			}
			if !strings.Contains(attempt.Stderr, c.stderr) || len(attempt.Stderr) > maxProgramStderr+10 {
				t.Errorf("%d bytes of stderr: %.50q", len(attempt.Stderr), attempt.Stderr)
			}
			p.timeout = time.Minute
			if retry := ask(t, p); retry.Fault != nil {
				t.Errorf("the retry: %+v", retry.Fault)
			}
		})
	}
}

func TestAFailureBeforeTheFirstAnswerIsTheSetups(t *testing.T) {
	first := *question
	first.Answered = false
	attempt, err := shell(t, "echo Traceback >&2; echo No module >&2; exit 1", record.Program{}).Answer(t.Context(), &first)
	if f := attempt.Fault; err != nil || f.Party != record.BySetup || !strings.HasSuffix(f.Message, "Traceback\n  No module") {
		t.Errorf("fault %+v, %v", f, err)
	}
}

func TestAProgramThatRemovesItselfVoidsNothing(t *testing.T) {
	p := shell(t, "", record.Program{})
	p.path = filepath.Join(p.dir, "gone")
	if f := ask(t, p).Fault; f.Party != record.ByAgent || f.Code != crashed {
		t.Errorf("fault %+v", f)
	}
}

func TestASecretOrAPathSpoilsNoPick(t *testing.T) {
	filler := strings.Repeat("x", guard.StrategyLength-len("hunter /a/b/c "))
	p := shell(t, `echo '{"id":1,"action1":"hold:1","action2":"hold:2","strategy":"hunter /a/b/c `+filler+`"}'`, record.Program{})
	p.given = secret.Set{secret.New("hunter"), secret.New("hold:1"), secret.New("action2")}
	want := `{"action1":"hold:1","action2":"hold:2","strategy":"[redacted] c ` + filler + `"}`
	if attempt := ask(t, p); attempt.Reply.Text != want || attempt.Response != `{"id":1,`+want[1:] {
		t.Errorf("the reply is %s, and the response %s", attempt.Reply.Text, attempt.Response)
	}
	if got := cleanLine(strings.Repeat("hunter ", 22), p.given); len(got) != guard.StrategyLength {
		t.Errorf("a note of 154 characters became %q", got)
	}
}

func TestAnInterruptIsNotTheAgentsFault(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := shell(t, "sleep 600", record.Program{}).Answer(ctx, question); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAProgramGetsOnlyTheSecretsItIsGiven(t *testing.T) {
	secret.New("sk-ofbs-own")
	p := shell(t, `env >&2; echo '{"id":1}'`, record.Program{Env: []string{"MY_KEY"}},
		"OPENROUTER_API_KEY=hidden", "HN_USERNAME=hidden", "OFB_BASE_URL=hidden", "other_token=hidden", "COPY=hidden sk-ofbs-own", "LANG=C")
	env := ask(t, p).Stderr
	if strings.Contains(env, "hidden") || !strings.Contains(env, "LANG=C") || !strings.Contains(env, "MY_KEY=[redacted]") {
		t.Errorf("the child saw\n%s", env)
	}
	if strings.Contains(env, "value-of") {
		t.Error("the passed value is not redacted")
	}
}

func TestAnEditedProgramIsAnotherAgent(t *testing.T) {
	dir := shell(t, "one", record.Program{}).dir
	for version, refused := range map[string]bool{"": true, "v1": false} {
		spec := record.Spec{Agent: `exec:sh 'my agent.sh'`}
		spec.Program, _ = Describe(spec.Agent, record.Program{Dir: dir, Version: version})
		if err := os.WriteFile(filepath.Join(dir, "my agent.sh"), []byte("two"+version), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := NewProgram(spec, nil, os.Getenv); errors.Is(err, record.ErrInput) != refused {
			t.Errorf("version %q: %v", version, err)
		}
	}
}

func TestBadCommandsAreRefused(t *testing.T) {
	for _, agent := range []string{"exec:", "exec: ", "exec:''", "exec:sh 'open", "exec:sh a.sh | tee log", "exec:no-such-program", "exec:./missing"} {
		if _, err := NewProgram(record.Spec{Agent: record.Agent(agent), Program: &record.Program{}}, nil, os.Getenv); !errors.Is(err, record.ErrInput) {
			t.Errorf("%s: %v", agent, err)
		}
	}
}

func FuzzParseAnswer(f *testing.F) {
	for _, line := range []string{`{"id":1,"action1":"a","usage":{"cost_usd":1e-3,"prompt_tokens":5}}`, `{"id":1,"usage":null}`, `null`, `[`} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		reply, used, fault := parseAnswer(line, 1)
		if (fault == nil) != json.Valid([]byte(reply.Text)) || !(used.CostUSD >= 0) || used.PromptTokens < 0 || used.CompletionTokens < 0 {
			t.Errorf("reply %q, usage %+v, fault %+v", reply, used, fault)
		}
	})
}
