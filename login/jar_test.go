package login_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/login"
)

func TestSessionsAreNeverKeptInTheDataFolder(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	data := filepath.Join(home, "data")
	if err := os.Mkdir(data, 0o700); err != nil {
		t.Fatal(err)
	}
	if dir := login.SessionDir(data); !strings.HasPrefix(dir, home) || strings.HasPrefix(dir, data) {
		t.Errorf("with data beside it, SessionDir = %q", dir)
	}
	if dir := login.SessionDir(home); dir != "" {
		t.Errorf("with data above it, SessionDir = %q", dir)
	}
}
