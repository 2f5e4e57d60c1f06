// Package hackernews is the task of upvoting one story on Hacker News, or on a
// site like it. One step is one attempt: a conversation in which the agent
// calls tools, followed by a verdict from a fresh load of the site.
package hackernews

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/login"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews/practice"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

// Name is the Task of a record.Spec.
const Name = "hackernews"

// Settings are the Settings of a record.Spec.
type Settings struct {
	Request string `json:"request"`
	// Target names the story where the request's wording does not.
	Target string `json:"target,omitempty"`
	// Fresh plays on a practice site and a ledger that no other run has touched, whatever site the Spec names.
	Fresh bool `json:"fresh,omitempty"`
}

// JSON returns the settings as they are stored, without any key that was typed into them.
func (s Settings) JSON() json.RawMessage {
	s.Request, s.Target = secret.Unmistakable().Redact(s.Request), secret.Unmistakable().Redact(s.Target)
	return marshal(s)
}

// Task is one request.
type Task struct {
	settings     Settings
	request      target.Request
	instructions string
	data         *store.Folder
	store        *store.Store
	origin       string
	// site is what the ledger calls the site: its origin, or record.Practice, whose port changes.
	site     string
	keeper   *login.Keeper
	practice *http.Server
}

// New checks spec and returns its task, which the caller closes. account, and
// the folder for its session, are for the site that spec names; the practice site has its own.
func New(spec record.Spec, data *store.Folder, account login.Account, sessions string) (*Task, error) {
	t := &Task{instructions: instructions, data: data}
	if spec.Prompt != nil {
		t.instructions = *spec.Prompt
	}
	err := json.Unmarshal(spec.Settings, &t.settings)
	if err != nil {
		return nil, record.BadInput("read the request: %w", err)
	}
	if t.request, err = target.Parse(t.settings.Request, t.settings.Target); err != nil {
		return nil, err
	}
	if t.settings.Fresh {
		t.data = new(store.Folder)
		if t.data.Dir, err = os.MkdirTemp("", "ofb-site-"); err != nil {
			return nil, err
		}
	}
	if t.store, err = t.data.Open(); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	if spec.Where == "" || t.settings.Fresh {
		if err := t.servePractice(); err != nil {
			return nil, errors.Join(fmt.Errorf("start the practice site: %w", err), t.Close())
		}
		return t, nil
	}
	if t.origin, err = Origin(spec.Where); err != nil {
		return nil, err
	}
	t.site, t.keeper = t.origin, login.NewKeeper(loginSite(t.origin), account, sessions)
	return t, nil
}

func (t *Task) servePractice() error {
	password := rand.Text()
	site, err := practice.New(filepath.Join(t.store.Dir(), "practice-votes"), practice.Account, password, practice.Stories())
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	t.practice = &http.Server{Handler: site, ReadHeaderTimeout: time.Minute}
	go t.practice.Serve(listener) //nolint:errcheck // it ends with Close, and the browser reports any other end
	t.site, t.origin = record.Practice, "http://"+listener.Addr().String()
	t.keeper = login.NewKeeper(loginSite(t.origin), login.NewAccount(practice.Account, password), "")
	return nil
}

// Setup names the site.
func (t *Task) Setup() record.Setup {
	setup := record.Setup{Game: "site", PromptHash: record.Digest([]byte(t.instructions)), Protocol: record.Protocol{
		"attempts": VoteAttempts, "tool_calls": VoteToolCalls, "page_chars": votePageChars, "listing_pages": voteListingPages, "request_reader": target.Version,
		"same_action": guard.MaxSameAction, "failed_actions": guard.MaxFailedActions,
	}}
	if t.site == record.Practice {
		setup.Game, setup.Notice = record.Practice, "This is ofb's practice site, not Hacker News."
	}
	return setup
}

// Open logs in, and settles the votes that an earlier run left pending.
func (t *Task) Open(ctx context.Context, b *browser.Browser) (tasks.Session, error) {
	tab, err := b.NewPage(ctx, browser.PageOptions{Origin: t.origin})
	if err != nil {
		return nil, err
	}
	s := &session{task: t, reader: reader{tab: tab, origin: t.origin, keeper: t.keeper, watched: b.Headed()}}
	if err := s.start(ctx); err != nil {
		_ = tab.Close()
		return nil, err
	}
	return s, nil
}

// Close stops the practice site, and removes a fresh one.
func (t *Task) Close() (err error) {
	if t.practice != nil {
		err = t.practice.Close()
	}
	if t.settings.Fresh {
		err = errors.Join(err, t.data.Close(), os.RemoveAll(t.data.Dir))
	}
	return err
}
