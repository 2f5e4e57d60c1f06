// Package gametest finds the real client and the published runs for tests, and
// makes a client misbehave.
package gametest

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// Real returns the folder of the real client, or skips the test. OFB_TEST_GAME names another release's, on which tests of recorded figures fail.
func Real(tb testing.TB) string {
	tb.Helper()
	home, _ := os.UserHomeDir()
	dir := cmp.Or(os.Getenv("OFB_TEST_GAME"), filepath.Join(home, "openfront"))
	if _, err := os.Stat(filepath.Join(dir, "static", "index.html")); err != nil {
		tb.Skip("SKIPPED: there is no OpenFront build in " + dir)
	}
	return dir
}

// Published returns the published runs whose IDs start with prefix, or skips the test.
func Published(tb testing.TB, prefix string) []string {
	tb.Helper()
	_, here, _, _ := runtime.Caller(0)
	paths, _ := filepath.Glob(filepath.Join(here, "../../../../../shared/published-runs/*", prefix+"*.json.gz"))
	if len(paths) == 0 {
		tb.Skip("SKIPPED: the published runs are not in ../shared/published-runs")
	}
	return paths
}

// IsLong reports whether tests may take longer than CI allows.
func IsLong() bool { return os.Getenv("OFB_TEST_LONG") != "" }

// Long skips a test that is too slow for CI, unless OFB_TEST_LONG is set.
func Long(tb testing.TB) {
	tb.Helper()
	if !IsLong() {
		tb.Skip("set OFB_TEST_LONG=1 to run it")
	}
}

// Spec asks for a scenario in harness mode, in the game at where.
func Spec(where string, s scenario.Scenario) record.Spec {
	settings, _ := json.Marshal(s) // plain values always marshal
	return record.Spec{Task: "openfront", Mode: record.HarnessMode, Machine: record.Machine{Where: where}, Settings: settings}
}

// Scenario returns a built-in scenario.
func Scenario(tb testing.TB, name string) scenario.Scenario {
	tb.Helper()
	s, ok := scenario.Builtin(name)
	if !ok {
		tb.Fatalf("no scenario %q", name)
	}
	return s
}

//go:embed tamper.js
var tamper string

// Where a client can change a turn.
const (
	BeforeReceipt = "addTurn"
	AfterReceipt  = "createExecs"
)

// Tamper returns a page script that makes the engine pass each turn after the
// spawn through change, a JavaScript function from its intents, its number and the game to new intents.
func Tamper(where, change string) string {
	return "{" + tamper + "\ntamper('" + where + "', " + change + ");}\n"
}

//go:embed panels.js
var panels string

// ReadPanels is a page function from a player's name to the words in the client's panels on that player.
var ReadPanels = "name => {" + panels + "\nreturn readPanels(name);}"
