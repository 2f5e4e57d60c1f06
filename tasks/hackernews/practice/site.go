// Package practice is a small site with the markup and behaviour of Hacker
// News, so that the upvote task can be tried without touching the real one.
package practice

import (
	"crypto/rand"
	"embed"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/record"
)

//go:embed pages.html news.css hn.js
var files embed.FS

// Site is an http.Handler with one account.
type Site struct {
	*http.ServeMux
	user, password string
	stories        []Story
	// dir holds an empty file for each vote, which runs can share without a lock.
	dir string
	// key signs the cookie and the links that act. It dies with the Site, and the sessions with it.
	key string
}

// New returns a site that keeps its votes in dir.
func New(dir, user, password string, stories []Story) (*Site, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	s := &Site{ServeMux: http.NewServeMux(), user: user, password: password, stories: stories, dir: dir, key: rand.Text()}
	for _, path := range []string{"{$}", "news", "newest", "ask", "show", "jobs", "upvoted"} {
		s.HandleFunc("GET /"+path, s.listing)
	}
	s.HandleFunc("GET /item", s.item)
	s.HandleFunc("/login", s.login)
	s.HandleFunc("GET /logout", s.logout)
	s.HandleFunc("/vote", s.vote)
	s.Handle("GET /news.css", http.FileServerFS(files))
	s.Handle("GET /hn.js", http.FileServerFS(files))
	return s, nil
}

// Voted reports whether the account has upvoted a story.
func (s *Site) Voted(id int) bool {
	_, err := os.Stat(s.votePath(id))
	return err == nil
}

func (s *Site) votePath(id int) string { return filepath.Join(s.dir, strconv.Itoa(id)) }

func (s *Site) token(purpose string) string { return record.Digest([]byte(s.key + purpose))[:40] }

func (s *Site) cookie() string { return s.user + "&" + s.token("session") }

func (s *Site) loggedIn(r *http.Request) bool {
	c, err := r.Cookie("user")
	return err == nil && c.Value == s.cookie()
}

func (s *Site) story(r *http.Request) (Story, bool) {
	i := slices.IndexFunc(s.stories, func(story Story) bool { return strconv.Itoa(story.ID) == r.FormValue("id") })
	if i < 0 {
		return Story{}, false
	}
	return s.stories[i], true
}

func (s *Site) login(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		render(w, "login", loginPage{Action: "login", Goto: r.FormValue("goto")})
	} else if s.admit(w, r) {
		goOn(w, r)
	}
}

// admit starts a session, or answers with the login page again.
func (s *Site) admit(w http.ResponseWriter, r *http.Request) bool {
	if r.FormValue("creating") != "" || r.FormValue("acct") != s.user || r.FormValue("pw") != s.password {
		render(w, "login", loginPage{Message: "Bad login.", Action: "login", Goto: r.FormValue("goto")})
		return false
	}
	setCookie(w, s.cookie())
	return true
}

func setCookie(w http.ResponseWriter, value string) {
	//nolint:gosec // not Secure, since the site speaks plain HTTP on loopback
	http.SetCookie(w, &http.Cookie{Name: "user", Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
}

func (s *Site) logout(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("auth") == s.token("logout") {
		setCookie(w, "")
	}
	goOn(w, r)
}

// vote keeps the real site's trap: a visitor gets a login form in place, and
// logging in there casts the vote.
func (s *Site) vote(w http.ResponseWriter, r *http.Request) {
	story, found := s.story(r)
	switch {
	case !found:
		render(w, "bare", "No such item.")
		return
	case r.Method == http.MethodPost:
		if !s.admit(w, r) {
			return
		}
	case !s.loggedIn(r) || r.FormValue("auth") == "":
		render(w, "login", loginPage{Message: "You have to be logged in to vote.", Goto: r.FormValue("goto")})
		return
	case r.FormValue("auth") != s.token(r.FormValue("id")) || story.Job || story.By == s.user:
		render(w, "bare", "Can't make that vote.")
		return
	}
	if err := s.cast(story.ID, r.FormValue("how")); err != nil {
		http.Error(w, "Can't keep that vote.", http.StatusInternalServerError)
	} else if r.FormValue("js") == "" {
		goOn(w, r)
	}
}

func (s *Site) cast(id int, how string) error {
	if how != "un" {
		return os.WriteFile(s.votePath(id), nil, 0o600)
	}
	if err := os.Remove(s.votePath(id)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func goOn(w http.ResponseWriter, r *http.Request) {
	path := "/" + strings.TrimLeft(r.FormValue("goto"), "/\\\t\r\n")
	http.Redirect(w, r, path, http.StatusFound) //nolint:gosec // one leading slash keeps it on the site
}
