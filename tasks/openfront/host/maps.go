package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// Map is one of the game's maps at one size.
type Map struct {
	// Name is spelled as the engine wants it.
	Name          string
	Width, Height int
	Fingerprint   string
	// terrain has a byte for each tile, whose top bit marks land.
	terrain    []byte
	impassable byte
}

type mapManifest struct {
	Name   string                      `json:"name"`
	Normal struct{ Width, Height int } `json:"map"`
	Small  struct{ Width, Height int } `json:"map4x"`
}

var notInFolderName = regexp.MustCompile(`[^a-z0-9]`)

func folderName(name string) string {
	return notInFolderName.ReplaceAllString(strings.ToLower(name), "")
}

// Map reads a map by its name, in any case and spacing.
func (g *Game) Map(ctx context.Context, name, size string) (*Map, error) {
	dir, manifest, raw, err := g.findMap(ctx, name)
	if err != nil {
		return nil, err
	}
	extent, files := manifest.Normal, []string{"map.bin", "map4x.bin"}
	if size != "Normal" {
		extent, files = manifest.Small, []string{"map4x.bin", "map16x.bin"}
	}
	parts := [][]byte{raw}
	for _, file := range files {
		data, err := g.mapFile(ctx, dir, file)
		if errors.Is(err, errMissing) {
			return nil, badField("map", "this copy of the game lacks %s of the map %s", file, manifest.Name)
		} else if err != nil {
			return nil, err
		}
		parts = append(parts, data)
	}
	if len(parts[1]) != extent.Width*extent.Height || len(parts[1]) == 0 {
		return nil, badField("map", "%s of the map %s is damaged: %d bytes for %d×%d tiles", files[0], manifest.Name, len(parts[1]), extent.Width, extent.Height)
	}
	return &Map{Name: manifest.Name, Width: extent.Width, Height: extent.Height, Fingerprint: fingerprint(parts...), terrain: parts[1], impassable: g.Release.Impassable}, nil
}

// findMap looks first in the folder that the name suggests, which is right for all but a few maps.
func (g *Game) findMap(ctx context.Context, name string) (dir string, manifest mapManifest, raw []byte, err error) {
	wanted := folderName(name)
	dirs := []string{wanted}
	for _, asset := range slices.Sorted(maps.Keys(g.assets)) {
		if dir, ok := strings.CutSuffix(asset, "/manifest.json"); ok && strings.HasPrefix(dir, "maps/") {
			dirs = append(dirs, strings.TrimPrefix(dir, "maps/"))
		}
	}
	var names []string
	for _, dir = range dirs {
		if raw, err = g.mapFile(ctx, dir, "manifest.json"); errors.Is(err, errMissing) || dir == "" {
			continue
		} else if err != nil {
			return "", manifest, nil, err
		}
		if err := json.Unmarshal(raw, &manifest); err != nil {
			return "", manifest, nil, badField("map", "the manifest of %s is damaged: %v", dir, err)
		}
		if dir == wanted || folderName(manifest.Name) == wanted {
			return dir, manifest, raw, nil
		}
		names = append(names, manifest.Name)
	}
	hint := ""
	if len(names) > 0 {
		distance := func(name string) int { return levenshtein.ComputeDistance(wanted, folderName(name)) }
		hint = fmt.Sprintf("; the nearest is %q", slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) }))
	}
	return "", manifest, nil, badField("map", "this copy of the game has no map %q%s", name, hint)
}

func (g *Game) mapFile(ctx context.Context, dir, file string) ([]byte, error) {
	asset := "maps/" + dir + "/" + file
	return g.get(ctx, cmp.Or(g.assets[asset], "/"+asset))
}

func badField(field, format string, args ...any) error {
	return record.BadInput("%w", &scenario.FieldError{Field: field, Problem: fmt.Sprintf(format, args...)})
}
