package audit

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/client"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/host"
	"github.com/ofb-project/ofb/verify"
)

// MapOf reads which map a game record was played on.
func MapOf(game *archive.Game) (name, size string) {
	var config struct{ GameMap, GameMapSize string }
	_ = json.Unmarshal(game.Info.Config, &config) // without a name, the map is reported as missing
	return config.GameMap, config.GameMapSize
}

// Game plays a bare game record's turns, and compares its hashes and its winner.
func Game(ctx context.Context, b *browser.Browser, hosted *host.Game, game *archive.Game, view bool) (verify.Report, error) {
	report, info := verify.NewReport(""), game.Info
	c, err := client.Launch(ctx, b, hosted, info.Start, client.Options{View: view, Unseen: true})
	if err != nil {
		return report, err
	}
	defer c.Page.Close()
	hashes, state := map[int]float64{}, new(engine.State)
	for state.Tick < info.NumTurns {
		until := min(state.Tick+client.PlayTicks, info.NumTurns)
		turns := slices.DeleteFunc(slices.Clone(game.Turns), func(t engine.Turn) bool { return t.Number < state.Tick || t.Number >= until })
		if err := c.Actor.Play(ctx, turns, until); err != nil {
			return report, err
		}
		states, err := c.Reader.States(ctx, false)
		if err != nil {
			return report, err
		}
		state = states[0]
		for _, hash := range state.Journal.Hashes {
			hashes[hash.Turn] = hash.Value
		}
	}
	compareTurns(&report, game.Turns, hashes)
	if report.HashesChecked == 0 && info.Winner == nil {
		report.Differ("the record holds neither a hash nor a winner, so there is nothing to verify")
	}
	var winner []string
	if p := state.Player(state.Winner); p != nil {
		winner = archive.Winner(info.Start, p.Number-1, p.Name)
	}
	compareWinner(&report, info.Winner, winner)
	return report, nil
}

func compareTurns(r *verify.Report, turns []engine.Turn, hashes map[int]float64) {
	for _, turn := range turns {
		if turn.Hash != nil {
			r.Hash(record.Hash{Turn: turn.Number, Value: *turn.Hash}, hashes)
		}
	}
}

func compareWinner(r *verify.Report, recorded, found []string) {
	if recorded != nil && !slices.Equal(recorded, found) {
		r.Differ("game record: the winner is recorded as %q, and is %q", recorded, found)
	}
}
