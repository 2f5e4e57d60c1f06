package external

import (
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

func TestAProgramsTurnsAndNotesVerifyInAnExport(t *testing.T) {
	q := *question
	q.Observation, q.Prompt.Messages = nil, []record.Message{
		{Role: "user", Text: "first", Cache: true}, {Role: "assistant", Text: `{"strategy":"Plan A:\nexpand\nattack"}`}, {Role: "user", Text: "second", Cache: true},
	}
	p := shell(t, `printf '%s\n' '{"id":1,"action1":"a","action2":"b","notes":"see /home/ann/plan"}'; cat >/dev/null`, record.Program{})
	attempt, err := p.Answer(t.Context(), &q)
	if err != nil || !strings.Contains(attempt.Request, `"history":[{"role":"user","text":"first"},{"role":"assistant"`) || !strings.Contains(attempt.Reply.Text, `"notes":"see plan"`) {
		t.Fatalf("%+v, %v", attempt, err)
	}
	exported := record.Step{Attempts: []record.Attempt{attempt}}.Portable().Attempts[0]
	if err := Audit(&q, exported); err != nil || exported.Request == attempt.Request {
		t.Errorf("%v, for %s", err, exported.Request)
	}
}
