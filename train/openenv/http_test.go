package openenv_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/internal/secret"
)

// call posts a body, if there is one. header has names and values in turn.
func (r *rig) call(t *testing.T, path, body string, header ...string) (int, gjson.Result) {
	t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(t.Context(), method, r.url+path, strings.NewReader(body))
	check(t, err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, gjson.ParseBytes(data)
}

func TestWebPagesAndStrangersAreRefused(t *testing.T) {
	const token = "0123456789abcdefgh"
	open, locked := newRig(t, "", brief()).start(t), newRig(t, "", brief())
	locked.Token = secret.New(token)
	locked.start(t)
	for _, c := range []struct {
		server *rig
		path   string
		header []string
		want   int
	}{
		{open, "/health", nil, http.StatusOK},
		{open, "/health", []string{"Host", "localhost:1"}, http.StatusOK},
		{open, "/health", []string{"Host", "page.example"}, http.StatusForbidden},
		{open, "/health", []string{"Sec-Fetch-Site", "cross-site"}, http.StatusForbidden},
		{open, "/ws", []string{"Origin", open.url}, http.StatusForbidden},
		{locked, "/ws", nil, http.StatusUnauthorized},
		{locked, "/token/wrong/health", nil, http.StatusUnauthorized},
		{locked, "/health", []string{"Authorization", "Bearer " + token[1:]}, http.StatusUnauthorized},
		{locked, "/health", []string{"Authorization", "Bearer " + token, "Host", "trainer.example"}, http.StatusOK},
		{locked, "/token/" + token + "/health", nil, http.StatusOK},
		{locked, "/token/" + token + "/health", []string{"Origin", "null"}, http.StatusForbidden},
	} {
		if got, _ := c.server.call(t, c.path, "", c.header...); got != c.want {
			t.Errorf("%s with %q gave %d, want %d", c.path, c.header, got, c.want)
		}
	}
}

func TestPlainHTTPPlaysEpisodesThatFitTheSchema(t *testing.T) {
	r := newRig(t, "", brief()).start(t)
	_, schemas := r.call(t, "/schema", "")
	compiler := jsonschema.NewCompiler()
	check(t, compiler.AddResource("observation", schemas.Get("observation").Value()))
	schema := compiler.MustCompile("observation")
	for _, c := range []struct{ path, body, field, want string }{
		{"/reset", `{"horizon":1}`, "done", "false"},
		{"/reset", `{"horizon":2,"episode_id":"b"}`, "done", "false"},
		{"/step", `{"action":{"reply":"no"}}`, "observation.refused.code", "invalid_json"},
		{"/step", `{"action":{"action1":"hold","action2":"hold"}}`, "done", "true"},
		{"/step", `{"action":{"action1":"hold","action2":"hold"},"episode_id":"b"}`, "done", "false"},
		{"/step", `{"action":{},"episode_id":"c"}`, "code", "SESSION_ERROR"},
		{"/step", `{"reply":"no"}`, "code", "VALIDATION_ERROR"},
		{"/state", "", "step_count", "2"},
		{"/state?episode_id=b", "", "step_count", "1"},
	} {
		_, answer := r.call(t, c.path, c.body)
		if got := answer.Get(c.field).String(); got != c.want {
			t.Errorf("%s %s gave %s %q, want %q", c.path, c.body, c.field, got, c.want)
		}
		if observation := answer.Get("observation"); observation.Exists() {
			check(t, schema.Validate(observation.Value()))
		}
	}
}
