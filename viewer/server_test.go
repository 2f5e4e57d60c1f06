package viewer

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record/store"
)

func ask(handler http.Handler, method, host, path string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, tokenPath+testToken+path, nil), httptest.NewRecorder()
	r.Host = host
	handler.ServeHTTP(w, r)
	return w
}

func TestOnlyLoopbackNamesAreAnswered(t *testing.T) {
	handler := serve(t, sampleMatch("abc", 1)).Config.Handler
	for host, allowed := range map[string]bool{
		"127.0.0.1:7310": true, "LocalHost:9": true, "[::1]:7310": true, "localhost": true,
		"other.example:7310": false, "localhost.example": false, "127.0.0.1.example:80": false, "": false,
	} {
		for _, path := range []string{"/", "/api/runs", "/api/runs/abc"} {
			w := ask(handler, http.MethodGet, host, path)
			if allowed && w.Code != http.StatusOK || !allowed && (w.Code != http.StatusForbidden || strings.Contains(w.Body.String(), "abc")) {
				t.Errorf("%q %s: %d", host, path, w.Code)
			}
		}
	}
}

func TestRequestsGetTheRightStatus(t *testing.T) {
	handler := serve(t, sampleMatch("abc", 2), sampleMatch("abd", 1)).Config.Handler
	for request, want := range map[string]int{
		"GET /api/runs/last": 200, "GET /api/runs/abc/steps/1": 200, "GET /api/runs/abc/html": 200, "GET /api/runs/abc?frames_from=-4": 200,
		"GET /api/runs/ab": 400, "GET /api/runs/abc/steps/-1": 400,
		"GET /api/runs/zz": 404, "GET /api/runs/abc/steps/2": 404, "GET /api/compare/abc/zz": 404, "GET /api/images/00": 404, "GET /web/page.html": 404,
		"POST /api/runs": 405, "PUT /api/runs/abc": 405, "DELETE /api/runs/abc": 405,
	} {
		method, path, _ := strings.Cut(request, " ")
		if w := ask(handler, method, "localhost", path); w.Code != want {
			t.Errorf("%s: %d, want %d: %.80s", request, w.Code, want, w.Body)
		}
	}
}

func TestALivePageIsNotSentItsFramesAgain(t *testing.T) {
	var got timeline
	check(json.Unmarshal(ask(serve(t, sampleMatch("a", 3)).Config.Handler, http.MethodGet, "localhost", "/api/runs/a?frames_from=2").Body.Bytes(), &got))
	if d := got.Decisions; len(d) != 3 || d[1].Board.Frame != nil || d[2].Board.Frame == nil {
		t.Errorf("decisions: %+v", d)
	}
}

func TestLookingCreatesNoStore(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	w := ask(New(&store.Folder{Dir: dir}, testToken), http.MethodGet, "localhost", "/api/runs")
	if _, err := os.Stat(dir); err == nil || !strings.Contains(w.Body.String(), `"runs":[]`) {
		t.Errorf("stat: %v; body: %s", err, w.Body)
	}
}
