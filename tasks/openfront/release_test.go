package openfront_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// inEngine is a page script that changes the text of the arena's engine.
func inEngine(from, to string) string {
	return `{ const B = Blob; Blob = class extends B { constructor(parts, o) { super(parts.map(p => p.replace('` + from + `', '` + to + `')), o) } } }`
}

// onJoin is a page script that runs when a match is asked for, and keeps the request from the arena unless it returns true.
func onJoin(body string) string {
	return `addEventListener("join-lobby", (e) => (() => {` + body + `})() || e.stopImmediatePropagation(), true);`
}

const showGate = `document.body.append(document.createElement("webgl-gate"))`

func TestAClientThatCannotBeDrivenIsRefusedWithWhatItLacks(t *testing.T) {
	for want, script := range map[string]string{
		"game lacks getWaterComponent": inEngine("getWaterComponent: () => 0,", ""),
		"has no runner":                inEngine("executeNextTick() {", "step() {"),
		"needs WebGL 2":                onJoin(showGate),
		"starts no engine":             onJoin(""),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			spec := practice(t)
			spec.View = true
			task, err := openfront.New(t.Context(), spec)
			check(t, err)
			defer task.Close()
			task.Scripts = []string{script}
			_, err = task.Open(t.Context(), browsertest.Browser(t))
			if err == nil || errors.Is(err, browser.ErrCrashed) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "v0.32.9 and v0.33.4") {
				t.Errorf("error = %v", err)
			}
		})
	}
}

// The page here decides as v0.33 does.
func TestAClientThatDeclinesSoftwareWebGLPlays(t *testing.T) {
	spec := practice(t)
	spec.View = true
	open(t, spec, onJoin(`
		const gl = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
		const info = gl?.getExtension("WEBGL_debug_renderer_info");
		return gl && !(info && /swiftshader|llvmpipe|software/i.test(gl.getParameter(info.UNMASKED_RENDERER_WEBGL))) || `+showGate))
}

// In v0.33 impassable ground adjoins Korea's land, and the engine's count leaves it out.
func TestOnlyLandThatCanBeOwnedIsReachable(t *testing.T) {
	s := scenario.Defaults()
	s.Map, s.Size, s.Nations = "Korea", "Compact", 2
	turns, err := open(t, gametest.Spec(gametest.Real(t), s)).Next(t.Context())
	check(t, err)
	var seen menu.Observation
	check(t, json.Unmarshal(turns[0].Offer.Observation, &seen))
	if empty := seen.EmptyLand; empty.ReachableByLand == 0 || empty.ReachableByLand > empty.Tiles {
		t.Errorf("of %d empty tiles, %d can be reached", empty.Tiles, empty.ReachableByLand)
	}
}
