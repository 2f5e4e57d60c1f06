// Package client runs OpenFront's own web client in a page, and gives it two
// handles: a Reader that cannot act, and an Actor that reports nothing.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/host"
	"github.com/ofb-project/ofb/tasks/openfront/release"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// PlayTicks is the most turns sent to the engine in one call.
const PlayTicks = 1200

// Options say how a match is shown.
type Options struct {
	// View loads the whole client. Without it only the client's worker runs.
	View bool
	// Unseen keeps the client's model of the game and its HUD, and paints
	// neither. The page then gets the updates of one Play only at the next, or at a Feed.
	Unseen bool
	// Scripts run in the page after ofb's own and before the client's.
	Scripts []string
	// IgnoreUser keeps a person's input from the page.
	IgnoreUser bool
}

// Client is one match in a page, at tick 0 and standing still.
type Client struct {
	Page   *browser.Page
	Reader Reader
	Actor  Actor
}

// Launch starts a match with no server, which the page shows as its first player sees it. The caller closes the Page.
func Launch(ctx context.Context, b *browser.Browser, game *host.Game, start engine.Start, o Options) (*Client, error) {
	if err := singlePlayer(start); err != nil {
		return nil, err
	}
	// The name on screen comes from the page's storage, not from the match.
	name := "localStorage.setItem('username', " + quote(start.Players[0].Username) + ");"
	scripts := []string{initScript(), name}
	if o.View && o.Unseen {
		scripts = append(scripts, browser.Bundle(files, "unseen"))
	}
	page, err := b.NewPage(ctx, browser.PageOptions{Origin: game.Origin, Dark: true, IgnoreUser: o.IgnoreUser, Scripts: append(scripts, o.Scripts...)})
	if err != nil {
		return nil, err
	}
	// The worker alone needs only some document at the game's origin.
	path := "/robots.txt"
	if o.View {
		path = "/"
	}
	if err = page.Goto(ctx, game.Origin+path); err == nil {
		err = page.Call(ctx, "l => ofb.launch(l)", map[string]any{
			"start": start, "worker": game.Worker, "view": o.View, "unseen": o.Unseen, "impassable": game.Release.Impassable,
		}, nil)
	}
	if err != nil {
		_ = page.Close()
		if script := new(browser.ScriptError); errors.As(err, &script) {
			err = fmt.Errorf("%w; %s", err, release.Advice())
		}
		return nil, fmt.Errorf("start match: %w", err)
	}
	c := &Client{Page: page}
	c.Reader, c.Actor = Handles(page)
	return c, nil
}

// Caller runs a function in the game's page, or stands in for that.
type Caller interface {
	Call(ctx context.Context, fn string, arg, out any) error
}

// Handles returns the two handles on the game in a page.
func Handles(page Caller) (Reader, Actor) { return Reader{page}, Actor{page} }

func singlePlayer(start engine.Start) error {
	var config struct {
		Type string `json:"gameType"`
	}
	if err := json.Unmarshal(start.Config, &config); err != nil {
		return record.BadInput("game config: %w", err)
	}
	if config.Type != "Singleplayer" || len(start.Players) == 0 {
		return record.BadInput("ofb plays single-player games only, and this one is of type %q with %d human players",
			config.Type, len(start.Players))
	}
	return nil
}

// Reader is the extractor's and the verifier's only handle on the game.
type Reader struct{ page Caller }

// States waits for any turns under way, then reads the game as each seat has it, with a map frame if asked.
func (r Reader) States(ctx context.Context, frame bool) ([]*engine.State, error) {
	var read struct {
		Seats []*engine.State `json:"seats"`
		View  *engine.View    `json:"view"`
	}
	if err := r.page.Call(ctx, "w => ofb.state(w)", map[string]bool{"frame": frame}, &read); err != nil {
		return nil, fmt.Errorf("read state: %w", err)
	}
	for _, state := range read.Seats {
		state.Frame, state.View = read.Seats[0].Frame, read.View
	}
	return read.Seats, nil
}

// Nations returns where the match's nations are to start, for those that the map places.
func (r Reader) Nations(ctx context.Context) (places []scenario.Point, err error) {
	if err := r.page.Call(ctx, "() => ofb.call('nations')", nil, &places); err != nil {
		return nil, fmt.Errorf("read nations: %w", err)
	}
	return places, nil
}

// Answer puts each seat's questions to the engine.
func (r Reader) Answer(ctx context.Context, queries []engine.Query) ([]engine.Answers, error) {
	answers := make([]engine.Answers, len(queries))
	if !slices.ContainsFunc(queries, func(q engine.Query) bool { return !q.Empty() }) {
		return answers, nil
	}
	if err := r.page.Call(ctx, "q => ofb.call('answer', q)", queries, &answers); err != nil {
		return nil, fmt.Errorf("query engine: %w", err)
	}
	return answers, nil
}

// Actor is the only handle that changes the game.
type Actor struct{ page Caller }

type order struct {
	Turns []engine.Turn `json:"turns"`
	Until int           `json:"until"`
}

// Play sets the engine running until a tick or a winner, and returns at once.
// Turns that are not listed are empty. What happened, a failure too, is for
// the Reader to find.
func (a Actor) Play(ctx context.Context, turns []engine.Turn, until int) error {
	return a.send(ctx, "play", order{turns, until})
}

// Feed has an unseen page catch up with the engine, and returns at once.
func (a Actor) Feed(ctx context.Context) error { return a.send(ctx, "feed", nil) }

// Save keeps a copy of the match in the page, and returns its ID. The view must be off: it could not follow a Restore.
func (a Actor) Save(ctx context.Context) (id int, err error) {
	if err := a.page.Call(ctx, "() => ofb.call('save')", nil, &id); err != nil {
		return 0, fmt.Errorf("save match: %w", err)
	}
	return id, nil
}

// Restore puts the match back as it was saved, and returns at once.
func (a Actor) Restore(ctx context.Context, id int) error { return a.send(ctx, "restore", id) }

// Drop frees what Save kept.
func (a Actor) Drop(ctx context.Context, id int) error { return a.send(ctx, "drop", id) }

// send starts a call in the worker. If it fails, so does the next read.
func (a Actor) send(ctx context.Context, method string, arg any) error {
	if err := a.page.Call(ctx, "c => void ofb.call(...c).catch(() => {})", []any{method, arg}, nil); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

// Race plays turns with nothing watching, and returns the time that the
// engine's own ticks took. The match cannot be read afterwards.
func (a Actor) Race(ctx context.Context, turns []engine.Turn, until int) (time.Duration, error) {
	var ms float64
	if err := a.page.Call(ctx, "o => ofb.call('race', o)", order{turns, until}, &ms); err != nil {
		return 0, fmt.Errorf("race engine: %w", err)
	}
	return time.Duration(ms * float64(time.Millisecond)), nil
}
