package hackernews_test

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/login"
	"github.com/ofb-project/ofb/tasks/hackernews/practice"
)

func TestBadPasswordIsTriedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.account = login.NewAccount(user, "not the password")
	e := w.run(request, diligent)
	e.want(record.ErrInput, "rejected the user name or password", 0)
	w.wantHits("POST /login", 1)
	if len(e.requests) > 0 {
		t.Error("the model was called")
	}
}

func TestCaptchaIsTriedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setFault(on("POST /login", says(`Validation required. <form method="post"><div class="g-recaptcha" data-sitekey="k"></div></form>`)))
	w.run(request, diligent).wantFault("captcha")
	w.wantHits("POST /login", 1)
}

func TestASiteThatForgetsTheLoginIsTriedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setFault(func(_ http.ResponseWriter, r *http.Request) bool { r.Header.Del("Cookie"); return false })
	w.run(request, diligent).wantFault("does not show the account as logged in")
	w.wantHits("POST /login", 1)
}

func TestThePasswordGoesOnlyIntoTheLoginForm(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	swap := func(from, to string) http.HandlerFunc {
		return w.edited(func(html string) string { return strings.ReplaceAll(html, from, to) })
	}
	for _, page := range []http.HandlerFunc{
		swap(`action="login"`, `action="`+w.elsewhere()+`/login"`),
		swap(`action="login"`, `action="vote?id=1001&how=up"`),
		swap(`value="news"`, `value="vote?id=1001&how=up"`),
		swap(`method="post"`, `method="get"`),
		swap(`type="password"`, `type="text"`),
		http.RedirectHandler("/vote?id=1001&how=up&goto=news", http.StatusFound).ServeHTTP,
	} {
		w.setFault(on("GET /login", page))
		w.run(request, diligent).wantFault("the password was not typed")
	}
	w.wantHits("POST /login", 0)
	w.wantHits("POST /vote", 0)
}

func TestKeptSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run(request, diligent).want(nil, "Servo", 1)
	files := must(filepath.Glob(filepath.Join(w.sessions, "*")))
	if len(files) != 1 {
		t.Fatalf("session files = %v", files)
	}
	if mode := must(os.Stat(files[0])).Mode(); mode.Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the session file has mode %v", mode)
	}

	w.account = login.NewAccount("", "")
	w.run("how many?", plays()).want(nil, "no vote", 1)

	// Another account neither takes over the session nor inherits the count.
	other := must(practice.New(t.TempDir(), "other", password, w.stories))
	w.setFault(func(rw http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.Header.Get("Cookie"), user) && r.Method == http.MethodGet {
			return false
		}
		other.ServeHTTP(rw, r)
		return true
	})
	w.account = login.NewAccount("other", password)
	e := w.run("how many?", plays())
	if e.want(nil, "no vote", 0); e.Account != "other" {
		t.Errorf("account = %q", e.Account)
	}

	if err := os.WriteFile(files[0], []byte("{damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	w.account = login.FromEnv(func(string) string { return "" }, "HN")
	w.run("how many?", plays()).want(record.ErrInput, "set HN_USERNAME and HN_PASSWORD", 0)
}
