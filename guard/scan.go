package guard

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
)

const (
	reasoningTag = `(?i:think|thinking|thought|reasoning)`
	endTag       = `</` + reasoningTag + `>|\[/THINK\]`
	firstKey     = `(?:\w+|"[^"{}]*"|'[^'{}]*'|[“”‘’][^“”‘’{}]*[“”‘’])\s*:`
)

var (
	// landmark finds a tag that opens reasoning, one that ends it, or the start of an object, bare or in a string.
	landmark = regexp.MustCompile(`(<` + reasoningTag + `>|\[THINK\])|(` + endTag + `)|\{[\s\p{Zs}]*(?:\}|/[/*]|#|` + firstKey + `)|"\s*\{(?:\s|\\[nrt])*\\"`)
	ending   = regexp.MustCompile(endTag)
	fence    = regexp.MustCompile("(?i)`+(?:json[5c]?|javascript|js|python)?")
)

// scanned is a text taken apart. Tags count only outside objects, and objects only outside reasoning.
type scanned struct {
	// values are the objects, and the strings that hold one.
	values []gjson.Result
	// answer is all but the reasoning. prose is what stands between its values.
	answer, prose []string
	thoughts      []string
	// broken is prose from the first object that cannot be read; cut is set if the text ends inside one.
	broken []string
	cut    bool
	// unclosed is the text after a tag that nothing ends. It is part of the answer too, which may be in it.
	unclosed string
	repairs  record.Repairs
}

// scan never goes back in the text, so its time is linear.
func scan(text string) (s scanned) {
	for text != "" {
		at := landmark.FindStringSubmatchIndex(text)
		if at == nil {
			s.say(text)
			break
		}
		s.say(text[:at[0]])
		switch after := text[at[1]:]; {
		case at[2] >= 0:
			text = s.think(after)
		case at[4] >= 0: // the chat template wrote the opening tag
			s, text = scanned{thoughts: append(s.thoughts, s.answer...), repairs: record.Repairs{record.ReasoningTags}}, after
		default:
			text = s.value(text[at[0]:])
		}
	}
	return s
}

func (s *scanned) say(prose string) {
	s.answer, s.prose = append(s.answer, prose), append(s.prose, prose)
	if s.broken != nil {
		s.broken = append(s.broken, prose)
	}
}

func (s *scanned) think(text string) (rest string) {
	s.repairs.Add(record.ReasoningTags)
	if s.unclosed != "" {
		return text
	}
	end := ending.FindStringIndex(text)
	if end == nil {
		s.unclosed = text
		return text
	}
	s.thoughts = append(s.thoughts, text[:end[0]])
	return text[end[1]:]
}

func (s *scanned) value(text string) (rest string) {
	l := readLoose(text)
	raw := text[:l.length]
	if l.json == "" {
		s.broken, s.cut = append(s.broken, ""), l.cut
		s.say(raw)
		return text[l.length:]
	}
	if !json.Valid([]byte(raw)) {
		s.repairs.Add(record.LooseJSON)
	}
	s.values, s.answer = append(s.values, gjson.Parse(l.json)), append(s.answer, raw)
	return text[l.length:]
}

// trailsOff reports reasoning that was never ended and goes on after its last object, which is then a draft.
func (s scanned) trailsOff() bool {
	after := s.unclosed[strings.LastIndex(s.unclosed, "}")+1:]
	return len(after) < len(s.unclosed) && strings.Trim(fence.ReplaceAllString(after, ""), "]\" \t\r\n") != ""
}

// surroundings names what stands around the values.
func (s scanned) surroundings() (repairs record.Repairs) {
	prose := strings.Join(s.prose, " ")
	rest := strings.Join(strings.Fields(fence.ReplaceAllString(prose, "")), "")
	if strings.Contains(prose, "```") || rest == "" && strings.Contains(prose, "`") {
		repairs.Add(record.CodeFence)
	}
	switch {
	case rest == "":
	case rest[0] == '[' && strings.Trim(rest, "[],") == "":
		repairs.Add(record.Wrapped)
	default:
		repairs.Add(record.ExtraText)
	}
	return repairs
}

// SplitReasoning takes out the reasoning that a server left in a reply's text, between tags such as <think>.
func SplitReasoning(text string) (answer, thoughts string) {
	s := scan(text)
	if s.unclosed != "" {
		s = scan(text + "</think>")
	}
	return strings.TrimSpace(strings.Join(s.answer, "")), strings.TrimSpace(strings.Join(s.thoughts, ""))
}

// Said reads a reply whose answer is prose.
func Said(reply record.Reply) (string, record.Repairs) {
	if reply.Thoughts != "" {
		return strings.TrimSpace(reply.Thoughts), record.Repairs{record.InReasoning}
	}
	answer, _ := SplitReasoning(reply.Text)
	if answer != strings.TrimSpace(reply.Text) {
		return answer, record.Repairs{record.ReasoningTags}
	}
	return answer, nil
}
