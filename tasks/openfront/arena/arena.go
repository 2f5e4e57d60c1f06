// Package arena is a small territory game for a first run and for CI. It has
// the shape of OpenFront's production output and of its engine, so the rest of
// ofb cannot tell them apart. It proves nothing about OpenFront.
package arena

import (
	"embed"
	"fmt"
	"io/fs"
	"math"
	"testing/fstest"

	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

//go:embed site/index.html site/assets/*.js
var files embed.FS

const width, height = 320, 180

// Site returns the arena's files.
func Site() fs.FS {
	site := fstest.MapFS{
		"asset-manifest.json":         {Data: []byte("{}")},
		"robots.txt":                  {Data: []byte("User-agent: *\n")},
		"maps/practice/manifest.json": {Data: fmt.Appendf(nil, `{"name":%q,"map":{"width":%d,"height":%d}}`, scenario.PracticeMap, width, height)},
		"maps/practice/map.bin":       {Data: terrain()},
		"maps/practice/map4x.bin":     {},
	}
	for _, name := range []string{"index.html", "assets/index-arena.js", "assets/Worker.worker-arena.js"} {
		data, _ := files.ReadFile("site/" + name) // it is embedded
		site[name] = &fstest.MapFile{Data: data}
	}
	return site
}

// terrain draws a mainland and two islands, in the game's format: a byte for
// each tile, with a bit for land and one for shore.
func terrain() []byte {
	const land, shore = 0x80, 0x40
	isLand := func(x, y int) bool {
		for _, isle := range []struct{ x, y, rx, ry float64 }{{115, 90, 92, 68}, {272, 55, 32, 34}, {262, 140, 22, 18}} {
			dx, dy := (float64(x)-isle.x)/isle.rx, (float64(y)-isle.y)/isle.ry
			// The conversion keeps processors from fusing the sum, which would move the coast.
			if math.Hypot(dx, dy) < 1+float64(0.1*math.Sin(5*math.Atan2(dy, dx))) {
				return true
			}
		}
		return false
	}
	tiles := make([]byte, width*height)
	for i := range tiles {
		switch x, y := i%width, i/width; {
		case !isLand(x, y):
		case isLand(x-1, y) && isLand(x+1, y) && isLand(x, y-1) && isLand(x, y+1):
			tiles[i] = land
		default:
			tiles[i] = land | shore
		}
	}
	return tiles
}
