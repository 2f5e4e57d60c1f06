package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

var wholeBudgetByLand = regexp.MustCompile(`(expand|attack|counter):[^:"]+:100`)

// slowModel starts a model server on loopback that answers after a wait. It sends
// both slots' whole budget over land, so its matches are real contests. The caller closes it.
func slowModel(wait time.Duration) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body) // a broken one gets holds
		pick := tasks.Pick{Action1: action.Hold1, Action2: action.Hold2}
		if id := wholeBudgetByLand.FindString(gjson.GetBytes(request, "response_format.json_schema.schema.properties.action2.enum").Raw); id != "" {
			pick.Action1, pick.Action2 = id, id
		}
		time.Sleep(wait)
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":%q}}]}`, pick.Attempt().Reply.Text)
	}))
}
