package login

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/internal/secret"
)

// SessionDir returns the folder for kept sessions, or "" if the user has no
// such folder outside data, which people copy and share.
func SessionDir(data string) string {
	home, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	dir := filepath.Join(home, "ofb", "sessions")
	shared, _ := os.Stat(data) // SameFile is false for a folder that is not there
	for parent := dir; parent != filepath.Dir(parent); parent = filepath.Dir(parent) {
		if info, _ := os.Stat(parent); os.SameFile(info, shared) {
			return ""
		}
	}
	return dir
}

// jar holds one origin's session cookie, and keeps it in dir unless that is empty.
type jar struct {
	dir, origin string
	cookie      *browser.Cookie
	// secrets are those of every session that it has held.
	secrets secret.Set
}

func (j *jar) path() string { return filepath.Join(j.dir, url.QueryEscape(j.origin)+".json") }

// load returns the session, or nil. A damaged file is no session, and the next login replaces it.
func (j *jar) load() (*browser.Cookie, error) {
	if j.cookie != nil || j.dir == "" {
		return j.cookie, nil
	}
	data, err := os.ReadFile(j.path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read session: %w", err)
	}
	var cookie browser.Cookie
	if json.Unmarshal(data, &cookie) == nil && cookie.Name != "" {
		j.hold(cookie)
	}
	return j.cookie, nil
}

var token = regexp.MustCompile(`\w{16,}`)

func (j *jar) hold(cookie browser.Cookie) {
	j.cookie = &cookie
	j.secrets = append(j.secrets, secret.New(cookie.Value))
	for _, part := range token.FindAllString(cookie.Value, -1) {
		j.secrets = append(j.secrets, secret.New(part))
	}
}

func (j *jar) save(cookie browser.Cookie) error {
	j.hold(cookie)
	if j.dir == "" {
		return nil
	}
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(j.dir, "new-*") // only its owner can read it
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(cookie), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), j.path())
}
