// Package textfile finds and reads the small files that people write.
package textfile

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ofb-project/ofb/internal/errkind"
)

const maxBytes = 1 << 20

// Read reads a small text file as editors save it: UTF-8, or UTF-16 with a byte order mark.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", errkind.Errorf(errkind.ErrInput, "%w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	switch {
	case err != nil:
		return "", errkind.Errorf(errkind.ErrInput, "%w", err)
	case len(data) > maxBytes:
		return "", errkind.Errorf(errkind.ErrInput, "%s is larger than %d MB", path, maxBytes>>20)
	case !utf8.Valid(data) || slices.Contains(data, 0):
		return "", errkind.Errorf(errkind.ErrInput, "%s is not UTF-8 text: save it as UTF-8", path)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), nil
}

// ExpandHome does for a path in .env, or after --flag=, what a shell does elsewhere.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}

// From resolves a path that a file in dir names.
func From(dir, path string) string {
	if path = ExpandHome(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Meant tells a path from dir, which may be wrong, from a plain name that no file has.
func Meant(dir, name string) bool {
	info, err := os.Stat(From(dir, name))
	return err == nil && !info.IsDir() || strings.ContainsAny(name, `./\`)
}
