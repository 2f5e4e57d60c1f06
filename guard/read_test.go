package guard_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

const (
	obj   = `{"strategy":"grow","action1":"expand:neutral:25","action2":"hold:2"}`
	rival = `{"strategy":"grow","action1":"expand:neutral:50","action2":"hold:2"}`
)

var menu = []record.Entry{
	{ID: "hold:1", Category: "hold", Slots: []int{1}}, {ID: "hold:2", Category: "hold", Slots: []int{2}},
	{ID: "expand:neutral:25", Slots: []int{1, 2}, Repeatable: true}, {ID: "expand:neutral:50", Slots: []int{1, 2}, Repeatable: true},
	{ID: "attack:aB:25", Slots: []int{1, 2}, Repeatable: true}, {ID: "attack:Ab:25", Slots: []int{1, 2}, Repeatable: true}, {ID: "boat:p3:50", Slots: []int{1, 2}, Repeatable: true},
	{ID: "build:City:7", Category: "build", Slots: []int{1}}, {ID: "build:Defense Post", Category: "build", Slots: []int{1}},
	{ID: "upgrade:Port:1", Category: "upgrade", Slots: []int{1}}, {ID: "upgrade:Port:2", Category: "upgrade", Slots: []int{1}},
	{ID: "nuke:Atom Bomb:p3", Category: "build", Slots: []int{1}},
}

// goWords would show that an error of Go's reached a model.
var goWords = regexp.MustCompile(`json:|unmarshal|invalid character|Go struct|float64|EOF|%!`)

// read returns the pick and its repairs, or the code of the refusal.
func read(t interface{ Fatalf(string, ...any) }, reply record.Reply) (pick tasks.Pick, outcome string) {
	repairs, err := guard.PickForm(menu).Read(reply, &pick)
	if err == nil {
		_, err = guard.Offered(menu, pick.Action1, pick.Action2)
	}
	if err == nil {
		return pick, fmt.Sprint(repairs)
	}
	refusal, ok := errors.AsType[*guard.Refusal](err)
	if !ok || goWords.MatchString(err.Error()) {
		t.Fatalf("%+v gave %v", reply, err)
	}
	return tasks.Pick{}, refusal.Code
}

func with(old, replacement string) string { return strings.Replace(obj, old, replacement, 1) }

func TestAReplyIsPlayedIfItHasOneReading(t *testing.T) {
	for _, c := range [][2]string{
		{obj, "[]"},
		{with("grow", `</think> <think> {\"action1\":\"x\"} // `+"```"), "[]"},
		{"I use \"{\" and \\frac{a}{b}, and {x: x > 0}. It's {\"troops\": 5}: " + obj, "[extra_text]"},
		{obj + ` It had {"troops": 12,000}.`, "[extra_text]"},
		{"```json\n" + obj, "[code_fence]"},
		{"<think>" + rival + ` or {"action1": </think>` + obj, "[reasoning_tags]"},
		{rival + ` or {"action1": ...}</think>` + obj, "[reasoning_tags]"},
		{"<think>So: " + obj, "[extra_text reasoning_tags]"},
		{"<think>" + obj + "</think>", "[in_reasoning reasoning_tags]"},
		{obj + with("grow", "again"), "[repeated]"},
		{with("{", `{"ACTION1":"Expand:Neutral:25",`), "[key_spelling repeated value_spelling]"},
		{"{strategy: 'it\\'s \"on\"\nnow', // why\n “action1”: “expand:neutral:25”, /* } */ 'action2': 'hold:2',}", "[loose_json]"},
		{"[" + obj + "]", "[wrapped]"},
		{`{"name":"act","arguments":` + fmt.Sprintf("%q}", obj), "[wrapped]"},
		{with("{", `{"considered":[`+rival+`],`), "[extra_key]"},
		{with(`"grow"`, "null"), "[missing_note]"},
		{with(`"grow"`, `["a",1]`), "[value_type]"},
		{with(`"hold:2"`, `["hold:2"]`), "[value_type]"},

		{obj + rival, record.Ambiguous},
		{"[" + obj + "," + rival + "]", record.Ambiguous},
		{`{"a":` + obj + `,"b":` + rival + "}", record.Ambiguous},
		{with("{", `{"action1":"expand:neutral:50",`), record.Ambiguous},
		{obj + "<think>" + rival, record.Ambiguous},
		{"<think>Maybe " + obj + ", but then", record.InvalidJSON},
		{"<think>" + obj + "</think>I attack instead.", record.InvalidJSON},
		{obj[:len(obj)-1], record.InvalidJSON},
		{obj + ` No: {"strategy":"att`, record.InvalidJSON},
		{strings.Replace(rival, "grow", `say "hi"`, 1) + obj, record.InvalidJSON},
		{"I pick expand:neutral:25 and hold:2.", record.InvalidJSON},
		{"", record.InvalidJSON},
		{"{}", record.InvalidShape},
		{with(`"hold:2"`, "null"), record.InvalidShape},
		{with(`"hold:2"`, `["hold:2","boat:p3:50"]`), record.InvalidShape},
		{with(`"hold:2"`, `{"id":"hold:2"}`), record.InvalidShape},
		{obj + strings.Repeat(`{"a":`, 9) + rival + strings.Repeat("}", 9), record.InvalidShape},
	} {
		pick, got := read(t, record.Reply{Text: c[0]})
		if got != c[1] || got[0] == '[' && (pick.Action1 != "expand:neutral:25" || pick.Action2 != "hold:2") {
			t.Errorf("%s\ngave %+v and %s, want %s", c[0], pick, got, c[1])
		}
	}
}

func TestTextCallsAndReasoningMustAgree(t *testing.T) {
	calls := func(arguments ...string) (calls []record.ToolCall) {
		for _, a := range arguments {
			calls = append(calls, record.ToolCall{Arguments: a})
		}
		return calls
	}
	for _, c := range []struct {
		reply record.Reply
		want  string
	}{
		{record.Reply{Text: "Here.", Calls: calls(obj)}, "[extra_text in_tool_call]"},
		{record.Reply{Text: obj, Calls: calls(obj)}, "[in_tool_call repeated]"},
		{record.Reply{Text: "<think>" + rival + "</think>", Calls: calls(obj)}, "[in_tool_call reasoning_tags]"},
		{record.Reply{Thoughts: obj}, "[in_reasoning]"},
		{record.Reply{Text: obj, Calls: calls(rival)}, record.Ambiguous},
		{record.Reply{Calls: calls(obj, rival)}, record.Ambiguous},
		{record.Reply{Thoughts: rival + " No. " + obj}, record.Ambiguous},
	} {
		if _, got := read(t, c.reply); got != c.want {
			t.Errorf("%+v gave %s, want %s", c.reply, got, c.want)
		}
	}
}

func TestAnIDIsSpelledButNeverGuessed(t *testing.T) {
	for given, want := range map[string]string{
		" EXPAND: neutral: 25% ": "expand:neutral:25", "attack:Ab:25": "attack:Ab:25", "hold:2": "hold:1", "Hold": "hold:1",
		"build:city": "build:City:7", "build:defense_post": "build:Defense Post",
		"attack:ab:25": "", "upgrade:port": "", "build": "", "build:City:8": "", "boat:p3": "", "nuke:Atom Bomb": "",
		"expand:neutral:-25": "", "expand:neutral:2 5": "", "expand:neutral:25|50": "", "hold:3": "", "": "",
	} {
		pick, outcome := read(t, record.Reply{Text: with("expand:neutral:25", given)})
		if pick.Action1 != want || want == "" && outcome != record.UnknownAction {
			t.Errorf("%q gave %q and %s, want %q", given, pick.Action1, outcome, want)
		}
	}
}

func TestProseIsReadWithoutItsReasoning(t *testing.T) {
	for text, want := range map[string]string{
		"Done {really}.": "Done {really}.", "<think>a</think> Done.": "Done.", "a</think>Done.": "Done.", "Done. <think>a": "Done.", "<think>a": "",
	} {
		if got, repairs := guard.Said(record.Reply{Text: text}); got != want || (len(repairs) == 0) != (text == want) {
			t.Errorf("%q gave %q and %v", text, got, repairs)
		}
	}
}

var hostile = []string{
	"{", `{"a":`, "{a:[", "{a:“", "{/*", "{#", `{"`, "{ ", "{}", "{a:1}", "{a:?", "<think>", "</think>", "x</think>", "<think></think>",
	`"{\"`, `{"action1":"HOLD","action2":"HOLD"}`, `{"a":"{\"a\":\"{}\"}"}`, "`",
}

func flood(unit string, size int) record.Reply {
	return record.Reply{Text: strings.Repeat(unit, size/len(unit))}
}

func TestAFloodIsNeverPlayedAsAMove(t *testing.T) {
	for _, unit := range hostile {
		if pick, _ := read(t, flood(unit, 64<<10)); pick.Action1 != "" && pick.Action1 != "hold:1" {
			t.Errorf("%s gave %+v", unit, pick)
		}
	}
}

// BenchmarkFloods shows that time is linear: the rate is about the same at both sizes.
func BenchmarkFloods(b *testing.B) {
	for i, unit := range hostile {
		for _, size := range []int{64 << 10, 256 << 10} {
			b.Run(fmt.Sprint(i, "/", size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for reply := flood(unit, size); b.Loop(); {
					read(b, reply)
				}
			})
		}
	}
}
