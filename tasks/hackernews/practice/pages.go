package practice

import (
	"cmp"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const perPage = 30

var pages = template.Must(template.ParseFS(files, "pages.html"))

type loginPage struct{ Message, Action, Goto string }

type page struct {
	Op, Goto     string
	User, Logout string
	Rows         []row
	NextPage     int
}

type row struct {
	Story
	Rank, Points int
	Auth         string
	Own, Voted   bool
}

func render(w http.ResponseWriter, name string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "private, max-age=0")
	_ = pages.ExecuteTemplate(w, name, data) // it fails only if the browser has left
}

func (s *Site) listing(w http.ResponseWriter, r *http.Request) {
	op := cmp.Or(r.URL.Path[1:], "news")
	stories := slices.DeleteFunc(slices.Clone(s.stories), func(story Story) bool { return !s.lists(op, story) })
	if op == "newest" {
		slices.Reverse(stories)
	}
	number, _ := strconv.Atoi(r.FormValue("p"))
	number = min(max(number, 1), len(stories)/perPage+2)
	p := s.page(r, op)
	for i := (number - 1) * perPage; i < min(number*perPage, len(stories)); i++ {
		p.Rows = append(p.Rows, s.row(r, stories[i], i+1))
	}
	if number*perPage < len(stories) {
		p.NextPage = number + 1
	}
	render(w, "page", p)
}

func (s *Site) lists(op string, story Story) bool {
	switch op {
	case "ask", "show":
		return strings.HasPrefix(strings.ToLower(story.Title), op+" hn:")
	case "jobs":
		return story.Job
	case "upvoted":
		return s.Voted(story.ID)
	}
	return true
}

func (s *Site) item(w http.ResponseWriter, r *http.Request) {
	story, found := s.story(r)
	if !found {
		render(w, "bare", "No such item.")
		return
	}
	p := s.page(r, "item")
	p.Rows = []row{s.row(r, story, 0)}
	render(w, "page", p)
}

func (s *Site) page(r *http.Request, op string) page {
	p := page{Op: op, Goto: cmp.Or(r.URL.RequestURI()[1:], "news")}
	if s.loggedIn(r) {
		p.User, p.Logout = s.user, s.token("logout")
	}
	return p
}

func (s *Site) row(r *http.Request, story Story, rank int) row {
	row := row{Story: story, Rank: rank, Points: 20 + story.ID*37%400}
	if s.Voted(story.ID) {
		row.Points++
	}
	if s.loggedIn(r) {
		row.Auth, row.Own, row.Voted = s.token(strconv.Itoa(story.ID)), story.By == s.user, s.Voted(story.ID)
	}
	return row
}
