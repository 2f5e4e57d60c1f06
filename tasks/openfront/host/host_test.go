package host

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/arena"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func open(t *testing.T, where string) *Game {
	t.Helper()
	game, err := Open(t.Context(), where)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = game.Close() })
	return game
}

func refused(t *testing.T, err error, cause string) {
	t.Helper()
	if !errors.Is(err, record.ErrInput) || !strings.Contains(err.Error(), cause) {
		t.Errorf("error = %v, want bad input that says %q", err, cause)
	}
}

// Only the address is judged here: nothing is fetched.
func TestTheHostedServiceAndLobbiesAreRefused(t *testing.T) {
	for link, cause := range map[string]string{
		"https://openfront.io":                   "forbids automated play",
		"openfront.io":                           "forbids automated play",
		"HTTPS://WWW.OpenFront.IO.:443/":         "forbids automated play",
		"https://user@main.openfront.dev":        "forbids automated play",
		"http://localhost:9000/w0/game/ABCD1234": "multiplayer",
		"localhost:9000/#join=ABCD1234":          "multiplayer",
		"file:///openfront":                      "not an http",
	} {
		_, err := origin(URL(link))
		refused(t, err, cause)
	}
}

func TestAWrongGameIsAnErrorThatNamesTheCause(t *testing.T) {
	page := func(html string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>" + html)) }))
		t.Cleanup(server.Close)
		return server.URL
	}
	elsewhere := page("")
	redirect := httptest.NewServer(http.RedirectHandler(elsewhere, http.StatusFound))
	defer redirect.Close()
	for where, cause := range map[string]string{
		filepath.Join(t.TempDir(), "typo"): "no such folder",
		t.TempDir():                        "no production build here",
		elsewhere:                          "not that of OpenFront",
		page(`<script src="/assets/index-1.js">`): "sets no assetManifest",
		redirect.URL: "redirects to",
		page(`assetManifest: {}, <script src="` + elsewhere + `/assets/index-1.js">`): "loads its code from",
		page(`assetManifest: {}, <script src="/assets/index-1.js">`):                  "index-1.js is missing",
	} {
		_, err := Open(t.Context(), where)
		refused(t, err, cause)
	}
}

func TestACheckoutItsOutputAndItsURLAreOneGame(t *testing.T) {
	checkout := t.TempDir()
	static := filepath.Join(checkout, "static")
	if err := os.CopyFS(static, arena.Site()); err != nil {
		t.Fatal(err)
	}
	game := open(t, checkout)
	if a, b := open(t, static), open(t, game.Origin); game.Engine == "" || a.Engine != game.Engine || b.Engine != game.Engine {
		t.Errorf("fingerprints %q, %q and %q", game.Engine, a.Engine, b.Engine)
	}
	if err := os.WriteFile(filepath.Join(static, game.Worker), []byte("changed"), 0o600); err != nil {
		t.Fatal(err)
	}
	if open(t, checkout).Engine == game.Engine {
		t.Error("a changed engine kept its fingerprint")
	}
	if err := os.Remove(filepath.Join(static, "maps/practice/map.bin")); err != nil {
		t.Fatal(err)
	}
	_, err := game.Map(t.Context(), "practice", "Normal")
	refused(t, err, "lacks map.bin of the map Practice")
}

func TestImpassableGroundTakesNoSpawn(t *testing.T) {
	site := arena.Site().(fstest.MapFS)
	site["assets/Worker.worker-arena.js"] = &fstest.MapFile{Data: []byte("isImpassable")}
	terrain := site["maps/practice/map.bin"].Data
	copy(terrain, bytes.Repeat([]byte{0x9f}, len(terrain)/2))
	dir := t.TempDir()
	if err := os.CopyFS(dir, site); err != nil {
		t.Fatal(err)
	}
	game := open(t, dir)
	m, err := game.Map(t.Context(), scenario.PracticeMap, "Normal")
	if err != nil || game.Release.Name() != "v0.33.4" || open(t, "").Release.Name() != "" {
		t.Fatalf("release %q, error %v", game.Release.Name(), err)
	}
	for n := range 20 {
		if p := m.chooseSpawn(fmt.Sprint("SEED", n)); p.Y < m.Height/2 {
			t.Errorf("seed %d spawns at %v", n, p)
		}
	}
	_, err = m.Spawns(scenario.Scenario{Spawn: &scenario.Point{X: 115, Y: 50}})
	refused(t, err, "is on impassable ground; the nearest land is at (115, 90)")
}

func TestSpawns(t *testing.T) {
	m, err := open(t, "").Map(t.Context(), scenario.PracticeMap, "Normal")
	if err != nil {
		t.Fatal(err)
	}
	spawn := func(seed string, at *scenario.Point) (scenario.Point, error) {
		spawns, err := m.Spawns(scenario.Scenario{Seed: seed, Spawn: at})
		return append(spawns, scenario.Point{})[0], err
	}
	a, _ := spawn("SEED0001", nil)
	again, _ := spawn("SEED0001", nil)
	b, _ := spawn("SEED0002", nil)
	if a != again || a == b || !m.allLand(a, 4) || !m.allLand(b, 4) {
		t.Errorf("spawns %v, %v and %v", a, again, b)
	}
	_, err = spawn("", &scenario.Point{X: 1, Y: 1})
	refused(t, err, "(1, 1) is in water; the nearest land is at")
	_, err = spawn("", &scenario.Point{X: -5, Y: 9000})
	refused(t, err, "outside the 320×180 tiles")
}

func TestSeatsSpawnApartWithLikeRoom(t *testing.T) {
	game := open(t, gametest.Real(t))
	for _, name := range []string{"versus-1", "versus-2", "versus-3", "versus-4"} {
		s := gametest.Scenario(t, name)
		m, err := game.Map(t.Context(), s.Map, s.Size)
		if err != nil {
			t.Fatal(err)
		}
		for _, s.Seats = range []int{2, 4, 8} {
			spawns, err := m.Spawns(s)
			rooms := m.grid().rooms(spawns)
			t.Logf("%s: %v have the room %v", s.Map, spawns, rooms)
			if err != nil || len(spawns) != s.Seats || 3*slices.Min(rooms) < 2*slices.Max(rooms) {
				t.Errorf("%d seats on %s: %v", s.Seats, s.Map, err)
			}
		}
	}
}

func TestASpawnGetsTheRoomThatIsAsked(t *testing.T) {
	m, err := open(t, gametest.Real(t)).Map(t.Context(), "Pangaea", "Compact")
	if err != nil {
		t.Fatal(err)
	}
	for _, seed := range []string{"SEED0001", "SEED0002", "SEED0003"} {
		nations := m.spread(seed, nil, 3)
		for _, room := range []float64{0.5, 1} {
			spawn := m.SpawnAmong(seed, append(nations, scenario.Point{X: -40, Y: 9000}), room)
			rooms := m.grid().rooms(append(nations, spawn))
			if got := 3 * float64(rooms[3]) / float64(rooms[0]+rooms[1]+rooms[2]); got < 0.9*room || got > room/0.9 || distance(spawn, nations) < nationGap {
				t.Errorf("%s: %v has %.2f times the room of %v, not %v", seed, spawn, got, nations, room)
			}
		}
	}
}

func TestRealMapsAreFoundByAnySpelling(t *testing.T) {
	game := open(t, gametest.Real(t))
	for given, want := range map[string]string{"europe classic": "Europe Classic", "Tourney 2 Teams": "Tourney 2 Teams"} {
		if m, err := game.Map(t.Context(), given, "Compact"); err != nil || m.Name != want {
			t.Errorf("%s: %v", given, err)
		}
	}
	_, err := game.Map(t.Context(), "Japn", "Normal")
	refused(t, err, `the nearest is "Japan"`)
}
