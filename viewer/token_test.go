package viewer

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyATokenOrItsCookieIsAnswered(t *testing.T) {
	s := serve(t, sampleMatch("abc", 1)).viewer
	get := func(path string, cookies ...*http.Cookie) *httptest.ResponseRecorder {
		r, w := httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil), httptest.NewRecorder()
		for _, cookie := range cookies {
			r.AddCookie(cookie)
		}
		s.ServeHTTP(w, r)
		return w
	}
	cookie := get(s.SingleUsePath()).Result().Cookies()[0]
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.MaxAge <= 0 {
		t.Errorf("the cookie is %v", cookie)
	}
	for _, path := range []string{"", "api/runs", "api/runs/abc/steps/0", "api/runs/abc/html", "web/main.js"} {
		for _, w := range []*httptest.ResponseRecorder{get(s.Path() + path), get(s.Path() + "/" + path), get("/"+path, cookie), get(s.SingleUsePath()+path, cookie)} {
			if w.Code != http.StatusOK {
				t.Errorf("%q with the token: %d", path, w.Code)
			}
		}
		stale := &http.Cookie{Name: cookie.Name, Value: "OLD"}
		for _, w := range []*httptest.ResponseRecorder{get("/" + path), get("/token/OLD/" + path), get("/token//" + path), get("/"+path, stale), get(s.SingleUsePath() + path)} {
			if w.Code != http.StatusForbidden || strings.TrimSpace(w.Body.String()) != noToken || w.Header().Get("Set-Cookie") != "" {
				t.Errorf("%q without it: %d %.80s", path, w.Code, w.Body)
			}
		}
	}
}

func TestTheTokenIsKeptWhileOnlyItsOwnerCanReadIt(t *testing.T) {
	dir := t.TempDir()
	name, first := filepath.Join(dir, tokenFile), must(Token(dir))
	if must(Token(dir)) != first || must(Token(t.TempDir())) == first {
		t.Error("a token is not that of its folder")
	}
	for _, spoil := range []func() error{func() error { return os.Chmod(name, 0o644) }, func() error { return os.Truncate(name, 0) }} {
		check(spoil())
		if next := must(Token(dir)); next == first || !wholeToken.MatchString(next) || must(os.Stat(name)).Mode().Perm() != 0o600 {
			t.Errorf("after %q came %q", first, next)
		}
	}
	if token, err := Token(filepath.Join(dir, "absent")); err == nil || !wholeToken.MatchString(token) {
		t.Errorf("without a folder: %q, %v", token, err)
	}
}
