package model

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/internal/record"
)

// quirks are the ways in which a request may differ between endpoints without
// changing what is asked of the model.
type quirks struct {
	completionTokens bool // max_completion_tokens in place of max_tokens
	noReasoning      bool // the model cannot reason, and rejects even "none"
	noStreamOptions  bool
	noBounds         bool // the schema may hold no lengths or ranges
}

// dialect holds an endpoint's quirks. Only OpenRouter lists them, and only
// some, so the rest are learned from the endpoint's first complaint.
type dialect struct {
	mu     sync.Mutex
	quirks quirks
}

func (d *dialect) current() quirks {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.quirks
}

var (
	unknownField = regexp.MustCompile(`(?i)unrecognized|unknown|unsupported parameter|not permitted|extra_forbidden`)
	boundKeyword = regexp.MustCompile(`\b(m(in|ax)(Length|Items)|m(in|ax)imum)\b`)
)

// learn reports whether a complaint about a request sent with q names
// something that the next request can leave out.
func (d *dialect) learn(q quirks, m record.Model, complaint string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	rejects := func(field string) bool {
		return strings.Contains(complaint, field) && unknownField.MatchString(complaint)
	}
	switch {
	case !q.completionTokens && rejects("max_tokens"):
		d.quirks.completionTokens = true
	case !q.noReasoning && m.Reasoning == noReasoning && rejects("reasoning_effort"):
		d.quirks.noReasoning = true
	case !q.noStreamOptions && rejects("stream_options"):
		d.quirks.noStreamOptions = true
	case !q.noBounds && boundKeyword.MatchString(complaint) && strings.Contains(strings.ToLower(complaint), "schema"):
		d.quirks.noBounds = true
	default:
		return false
	}
	return true
}

func (q quirks) schema(schema json.RawMessage) json.RawMessage {
	if !q.noBounds {
		return schema
	}
	return json.RawMessage(describeBounds(gjson.ParseBytes(schema)))
}

// describeBounds moves lengths and ranges into descriptions, where the model
// still reads them; the guard enforces them anyway. It keeps the order of
// properties, which is the order that the model writes them in.
func describeBounds(node gjson.Result) string {
	var members, notes []string
	switch {
	case node.IsArray():
		for _, item := range node.Array() {
			members = append(members, describeBounds(item))
		}
		return "[" + strings.Join(members, ",") + "]"
	case !node.IsObject():
		return node.Raw
	}
	for key, value := range node.ForEach {
		switch {
		case key.Str == "description" && value.Type == gjson.String:
			notes = append(notes, value.Str)
		case value.Type == gjson.Number && boundKeyword.MatchString(key.Str):
			notes = append(notes, key.Str+": "+value.Raw+".")
		default:
			members = append(members, key.Raw+":"+describeBounds(value))
		}
	}
	if len(notes) > 0 {
		members = append(members, `"description":`+string(gjson.AppendJSONString(nil, strings.Join(notes, " "))))
	}
	return "{" + strings.Join(members, ",") + "}"
}
