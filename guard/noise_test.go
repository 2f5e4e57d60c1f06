package guard_test

import (
	"encoding/json"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

func seeded(t *testing.T, property func(*rapid.T)) {
	if f := flag.Lookup("rapid.seed"); f.Value.String() == "0" {
		_ = f.Value.Set("1")
		_ = flag.Set("rapid.checks", "1000")
	}
	rapid.Check(t, property)
}

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

func jsonString(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func goodPick(t *rapid.T) tasks.Pick {
	id := func(slot int) string {
		// The attacks differ only in case, which the noise changes.
		return oneOf(t, slices.DeleteFunc(guard.InSlot(menu, slot), func(id string) bool { return strings.HasPrefix(id, "attack") })...)
	}
	note := oneOf(t, "grow", `say "}" </think>`, "it's // fine\n", "now "+rival, strings.Repeat("é", 170), rapid.String().Draw(t, "note"))
	return tasks.Pick{Strategy: note, Action1: id(1), Action2: id(2)}
}

// noisyObject writes a pick as one object, wrapped or not.
func noisyObject(t *rapid.T, pick tasks.Pick) string {
	quote := oneOf(t, [2]string{`"`, `"`}, [2]string{"'", "'"}, [2]string{"“", "”"})
	respell := func(word string) string { return oneOf(t, word, strings.ToUpper(word), strings.ToLower(word)) }
	key := func(name string) string {
		return oneOf(t, quote[0]+respell(name)+quote[1], name) + oneOf(t, ":", " : ")
	}
	id := func(id string) string { return quote[0] + respell(id) + oneOf(t, "", " ") + quote[1] }
	members := []string{key("strategy") + jsonString(pick.Strategy), key("action1") + id(pick.Action1), key("action2") + id(pick.Action2)}
	members = append(members, oneOf(t, nil, []string{`"confidence":0.9`}, []string{key("why") + `{"sure":True}`}, members[1:2])...)
	gap := oneOf(t, "", "\n  ", " // it's {so}\n", " /* \"x */ ")
	object := "{" + gap + strings.Join(rapid.Permutation(members).Draw(t, "order"), ","+gap) + oneOf(t, "", ",") + gap + "}"
	return oneOf(t, object, object, "["+object+"]", `{"reply":`+object+"}", `{"arguments":`+jsonString(object)+"}", jsonString(pick.Attempt().Reply.Text))
}

func prose(t *rapid.T) string {
	return oneOf(t, "", "\n", "I will expand first.\n", " That's it: hold:1 is worse. ", `With {"troops": 5} and "{" `, "\n```json\n", "\n```\n", " $\\frac{a}{b}$ ")
}

// noisyReply puts objects where models do.
func noisyReply(t *rapid.T, objects ...string) (reply record.Reply) {
	for _, object := range objects {
		if rapid.IntRange(0, 3).Draw(t, "place") == 3 {
			reply.Calls = append(reply.Calls, record.ToolCall{Arguments: object})
		} else {
			reply.Text += prose(t) + object + prose(t)
		}
	}
	if len(reply.Calls) == 0 && rapid.IntRange(0, 3).Draw(t, "filed") == 3 {
		return record.Reply{Thoughts: reply.Text}
	}
	draft := "Perhaps " + noisyObject(t, goodPick(t))
	if strings.Contains(draft, "</think>") {
		draft = "Hm."
	}
	reply.Text = oneOf(t, "", "", "<think>"+draft+"</think>", "<thought>"+draft+"</thought>\n", draft+"</think>") + reply.Text
	return reply
}

func TestGoodRepliesArePlayedThroughNoise(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		want := goodPick(t)
		objects := []string{noisyObject(t, want), noisyObject(t, want)}
		reply := noisyReply(t, objects[:rapid.IntRange(1, 2).Draw(t, "times")]...)
		note := []rune(want.Strategy)
		want.Strategy = string(note[:min(len(note), 160)])
		if got, outcome := read(t, reply); got != want {
			t.Fatalf("%+v gave %+v and %s, want %+v", reply, got, outcome, want)
		}
	})
}

func TestAmbiguousRepliesAreNeverPlayed(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		first := goodPick(t)
		second := rapid.Custom(goodPick).Filter(func(p tasks.Pick) bool { return p.Action1 != first.Action1 || p.Action2 != first.Action2 }).Draw(t, "second")
		plain := second.Attempt().Reply.Text
		other := oneOf(t, noisyObject(t, second), noisyObject(t, second),
			plain[:rapid.IntRange(strings.LastIndex(plain, `"action1":`)+len(`"action1":`), len(plain)-1).Draw(t, "cut")],
			strings.Replace(plain, `","action1"`, `" "action1"`, 1))
		reply := noisyReply(t, rapid.Permutation([]string{noisyObject(t, first), other}).Draw(t, "order")...)
		if got, outcome := read(t, reply); got != (tasks.Pick{}) {
			t.Fatalf("%+v was played as %+v, with %s", reply, got, outcome)
		}
	})
}
