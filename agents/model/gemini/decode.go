package gemini

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/genai"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/record"
)

// stops leaves out the many filters: any other reason is a refusal.
var stops = map[genai.FinishReason]api.Stop{
	"": api.NoStop, "FINISH_REASON_UNSPECIFIED": api.NoStop, "STOP": api.Done, "MAX_TOKENS": api.OutputLimit,
	"MALFORMED_FUNCTION_CALL": api.Malformed, "MALFORMED_RESPONSE": api.Malformed, "UNEXPECTED_TOOL_CALL": api.Malformed, "TOO_MANY_TOOL_CALLS": api.Malformed,
	"OTHER": api.Aborted, "MISSING_THOUGHT_SIGNATURE": api.Aborted, "CONTINUATION": api.Aborted, "PUP_LIMITED_DISABLED": api.Aborted,
}

// Decode implements api.API.
func (API) Decode(events []string) (r api.Response) {
	var parts []string
	var finish genai.FinishReason
	signed := false
	for i, data := range events {
		var chunk genai.GenerateContentResponse
		if failure := gjson.Get(data, "error"); failure.IsObject() {
			r.Failure = failure
		} else if json.Unmarshal([]byte(data), &chunk) != nil {
			return api.Response{} // what follows would be a reply with a hole
		}
		r.Model = cmp.Or(chunk.ModelVersion, r.Model)
		if u := chunk.UsageMetadata; u != nil {
			r.Usage = usage(u)
		}
		if f := chunk.PromptFeedback; f != nil && f.BlockReason != "" {
			r.Begun, finish = true, genai.FinishReasonSafety
		}
		if len(chunk.Candidates) == 0 || chunk.Candidates[0] == nil {
			continue
		}
		candidate := chunk.Candidates[0]
		r.Begun, finish = true, cmp.Or(candidate.FinishReason, finish)
		for n, raw := range gjson.Get(data, "candidates.0.content.parts").Array() {
			if part := candidate.Content.Parts[n]; part != nil && read(&r, part) {
				parts, signed = append(parts, raw.Raw), signed || part.ThoughtSignature != nil
				r.Output(i)
			}
		}
	}
	var known bool
	if r.Stop, known = stops[finish]; !known {
		r.Stop = api.Refused
	}
	r.Complete = r.Stop != api.NoStop
	r.Counted = r.Complete && r.Usage.PromptTokens > 0
	if signed || r.Calls != nil {
		r.Echo = []byte("[" + strings.Join(parts, ",") + "]")
	}
	return r
}

// read takes in a part, and reports whether it holds anything.
func read(r *api.Response, part *genai.Part) bool {
	switch call := part.FunctionCall; {
	case call != nil:
		arguments := []byte("{}")
		if call.Args != nil {
			arguments, _ = json.Marshal(call.Args) // they came from JSON
		}
		r.Calls = append(r.Calls, record.ToolCall{ID: call.ID, Name: call.Name, Arguments: string(arguments)})
	case part.Thought:
		r.Thoughts += part.Text
	default:
		r.Text += part.Text
	}
	return part.Text != "" || part.FunctionCall != nil || part.ThoughtSignature != nil
}

// usage takes the output from the total, since thoughts may be counted inside the candidates or beside them.
func usage(u *genai.GenerateContentResponseUsageMetadata) record.Usage {
	prompt, output := api.Tokens(u.PromptTokenCount)+api.Tokens(u.ToolUsePromptTokenCount), api.Tokens(u.CandidatesTokenCount)
	if u.PromptTokenCount == 0 { // some replies leave it out
		prompt = max(prompt, api.Tokens(u.TotalTokenCount)-output-api.Tokens(u.ThoughtsTokenCount))
	}
	if u.TotalTokenCount > 0 {
		output = max(output, api.Tokens(u.TotalTokenCount)-prompt)
	} else {
		output += api.Tokens(u.ThoughtsTokenCount)
	}
	return record.Usage{
		PromptTokens: prompt, CompletionTokens: output,
		CachedTokens: api.Tokens(u.CachedContentTokenCount), ReasoningTokens: api.Tokens(u.ThoughtsTokenCount),
	}
}
