package viewer

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/ofb-project/ofb/record"
)

const (
	tokenFile = "viewer.token"
	// tokenPath begins an address that carries a token. A query would not survive a program adding api/runs to it.
	tokenPath  = "/token/"
	cookieLife = 365 * 24 * 60 * 60
	noToken    = "This viewer shows its runs only to the person who started it.\n" +
		"Open the address that `ofb view` printed. After that, bookmarks work in this browser.\n" +
		"A script adds its path, such as api/runs, to that address."
)

var wholeToken = regexp.MustCompile(`^[A-Z2-7]{26,}$`)

// Token returns the token that a data folder keeps, and makes one if it has none that only its
// owner can read. With an error the token still serves, but is not kept. It creates no folder.
func Token(dir string) (string, error) {
	name := filepath.Join(dir, tokenFile)
	if info, err := os.Stat(name); err == nil && (info.Mode().Perm()&0o077 == 0 || runtime.GOOS == "windows") {
		kept, err := os.ReadFile(name)
		if err != nil { // it is another user's
			return rand.Text(), err
		}
		if wholeToken.Match(kept) {
			return string(kept), nil
		}
	}
	token := rand.Text()
	if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return token, err
	}
	_, err = file.WriteString(token)
	return token, cmp.Or(err, file.Close())
}

// login admits the requests that have a token, in their path or in a cookie.
type login struct {
	token string
	// single is a token for one request.
	single string
	spent  atomic.Bool
}

// Path is that of the first page, with the token.
func (s *Server) Path() string { return tokenPath + s.login.token + "/" }

// SingleUsePath is Path for the command line of a browser, which other users can read. It logs in once.
func (s *Server) SingleUsePath() string { return tokenPath + s.login.single + "/" }

// admit returns r without the token in its path, or answers it and returns nil.
func (l *login) admit(w http.ResponseWriter, r *http.Request) *http.Request {
	// Cookies take no note of ports, so each folder's has a name of its own.
	name := "ofb-" + record.Digest([]byte(l.token))[:8]
	cookie, err := r.Cookie(name)
	rest, carries := strings.CutPrefix(r.URL.Path, tokenPath)
	given, rest, whole := strings.Cut(rest, "/")
	switch {
	case carries && (same(given, l.token) || same(given, l.single) && !l.spent.Swap(true)):
		http.SetCookie(w, &http.Cookie{Name: name, Value: l.token, Path: "/", MaxAge: cookieLife, HttpOnly: true, SameSite: http.SameSiteStrictMode}) //nolint:gosec // loopback has no TLS
	case err != nil || !same(cookie.Value, l.token):
		http.Error(w, noToken, http.StatusForbidden)
		return nil
	}
	if carries && !whole { // the page's links are relative
		http.Redirect(w, r, tokenPath+l.token+"/", http.StatusFound)
		return nil
	}
	if carries {
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = path.Clean("/"+rest), ""
	}
	return r
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
