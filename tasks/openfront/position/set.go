package position

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ofb-project/ofb/internal/atomicfile"
	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
)

const (
	// Builtin names the set that ofb ships.
	Builtin = "positions"
	// MaxPositions is the most that a set may have.
	MaxPositions = 20_000

	format  = "ofb-positions"
	version = 1
	mapsBy  = "Recorded by ofb from matches of OpenFront, whose maps are © OpenFront and contributors, CC BY-SA 4.0."
)

// Set is a file of positions.
type Set struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Credit  string `json:"credit"`
	// Mined has the runs that have been gone through.
	Mined     []string   `json:"mined"`
	Positions []Position `json:"positions"`
}

//go:embed positions.json.gz
var builtinFile []byte

var builtin = sync.OnceValues(func() (Set, error) {
	content, err := gzip.NewReader(bytes.NewReader(builtinFile))
	if err != nil {
		return Set{}, err
	}
	data, err := io.ReadAll(content)
	if err != nil {
		return Set{}, err
	}
	return parse(Builtin, data)
})

// Load returns the Builtin set, or that of a file, whose path starts from dir.
func Load(name, dir string) (Set, error) {
	if name == Builtin {
		return builtin()
	}
	data, err := archive.Load(textfile.From(dir, name))
	if err != nil {
		return Set{}, err
	}
	return parse(name, data)
}

var declared = regexp.MustCompile(`"format"\s*:\s*"` + format + `"`)

// IsSet reports whether Load is meant for name.
func IsSet(name string) bool {
	return name == Builtin || textfile.Meant("", name) && declared.Match(archive.Start(textfile.ExpandHome(name)))
}

// IsBuiltin reports whether ofb ships this very position.
func (p Position) IsBuiltin() bool {
	set, _ := builtin() // a test reads it
	return slices.ContainsFunc(set.Positions, func(own Position) bool { return own.Hash == p.Hash && own.Key() == p.Key() })
}

func parse(name string, data []byte) (s Set, err error) {
	switch err := json.Unmarshal(data, &s); {
	case err != nil:
		return s, record.BadInput("%s is no file of positions: %w", name, err)
	case s.Format != format:
		return s, record.BadInput("%s is no file of positions: `ofb mine` makes one", name)
	case s.Version != version:
		return s, record.BadInput("%s has version %d of its format, and this ofb reads %d", name, s.Version, version)
	case len(s.Positions) > MaxPositions:
		return s, record.BadInput("%s has more than %d positions, the limit", name, MaxPositions)
	}
	for i, p := range s.Positions {
		if err := p.Check(); err != nil {
			return s, record.BadInput("%s, position %d: %w", name, i+1, err)
		}
	}
	return s, nil
}

// Save replaces a file with the set, and compresses it if its name ends in .gz.
func (s Set) Save(path string) error {
	s.Format, s.Version, s.Credit = format, version, mapsBy
	s.Positions = slices.SortedFunc(slices.Values(s.Positions), func(a, b Position) int { return strings.Compare(a.Match(), b.Match()) })
	file, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if strings.HasSuffix(path, ".gz") {
		zip := gzip.NewWriter(file)
		err = errors.Join(json.NewEncoder(zip).Encode(s), zip.Close())
	} else {
		err = json.NewEncoder(file).Encode(s)
	}
	if err != nil {
		return err
	}
	return file.Commit()
}
