package memory

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

var asked = record.Prompt{Messages: []record.Message{{Role: "user", Text: "now"}}, Schema: []byte(`{"properties":{},"required":[]}`)}

func TestAConversationOnlyGrowsUntilItIsCutToHalf(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := Memory{Kind: History}
		for _, size := range rapid.SliceOfN(rapid.IntRange(1, HistoryLength/4), 10, 20).Draw(t, "sizes") {
			text := strings.Repeat("é", size)
			grown := append(slices.Clone(m.turns), record.Message{Role: "user", Text: text}, record.Message{Role: "assistant", Text: "ok"})
			m.Remember(text, "ok", nil)
			dropped := len(grown) - len(m.turns)
			if !slices.EqualFunc(m.turns, grown[dropped:], func(a, b record.Message) bool { return a.Role == b.Role && a.Text == b.Text }) || dropped%2 != 0 {
				t.Fatal("what is kept is not the latest whole turns")
			}
			if cut := length(grown) > HistoryLength; cut != (dropped > 0) || cut && (length(m.turns) > HistoryLength/2 || length(grown[dropped-2:]) <= HistoryLength/2) {
				t.Fatalf("%d characters became %d", length(grown), length(m.turns))
			}
		}
	})
}

func TestTheScratchpadIsBoundedAndStaysUnlessRewritten(t *testing.T) {
	m := Memory{Kind: Notes}
	for _, c := range []struct{ notes, want string }{
		{`,"notes":"a\nMenu:"`, `"a\nMenu:"`}, {"", `"a\nMenu:"`}, {`,"notes":""`, `""`},
		{`,"notes":"` + strings.Repeat("é", NotesLength+1) + `"`, `"` + strings.Repeat("é", NotesLength) + `"`},
	} {
		var pick tasks.Pick
		_, err := m.Form(guard.PickForm(nil)).Read(record.Reply{Text: `{"action1":"a","action2":"b"` + c.notes + `}`}, &pick)
		m.Remember("", "", pick.Notes)
		if got := m.Prompt(asked).Messages[0].Text; err != nil || got != "Your notes: "+c.want+"\nnow" {
			t.Errorf("after %.30s: %.60q, %v", c.notes, got, err)
		}
	}
}

func TestAConversationHearsOnlyWhatIsNew(t *testing.T) {
	for kind, want := range map[string][]int{None: nil, "": {6, 7, 8}, Notes: {6, 7, 8}, History: {2, 8}} {
		if got := (&Memory{Kind: kind}).Recalled(9, []record.Verdict{{Step: 2}, {Step: 2, Slot: 1}}); !slices.Equal(got, want) {
			t.Errorf("%q recalls %v, want %v", kind, got, want)
		}
	}
}

func TestARunCannotClaimAnotherMemory(t *testing.T) {
	for _, played := range Kinds {
		for _, claimed := range []string{"", None, Notes, History, "total"} {
			run := record.Run{Spec: record.Spec{Memory: claimed, Model: new(record.Model)}, Setup: record.Setup{Game: "g", Protocol: Protocol(played)}}
			if err := Recorded(run); (err == nil) != (claimed == played || claimed == "" && played == Recent) {
				t.Errorf("%s recorded as %q: %v", played, claimed, err)
			}
		}
	}
}
