package host

import (
	"bytes"
	"context"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/release"
)

// devWorker is the worker's source on the development server.
const devWorker = "/src/core/worker/Worker.worker.ts"

var (
	entryScript = regexp.MustCompile(`src="([^"]*)(/assets/index-[^"]+\.js|/src/client/Main\.ts)`)
	workerChunk = regexp.MustCompile(`Worker\.worker-[\w-]+\.js`)
	devImport   = regexp.MustCompile(`from "(/src/[^"?]+)`)
)

// inspect reads from the page where the assets and the engine are.
func (g *Game) inspect(ctx context.Context) error {
	page, err := g.get(ctx, "/")
	if err != nil {
		return err
	}
	entry := entryScript.FindSubmatch(page)
	_, manifest, _ := bytes.Cut(page, []byte("assetManifest:"))
	if entry == nil {
		return record.BadInput("its page is not that of OpenFront: it loads no script assets/index-*.js")
	}
	if json.NewDecoder(bytes.NewReader(manifest)).Decode(&g.assets) != nil {
		return record.BadInput("its page sets no assetManifest: it is of another release, or is an unfilled template (then give the folder)")
	}
	if base := string(entry[1]); base != "" && base != g.Origin {
		return record.BadInput("it loads its code from %s, and ofb lets the page reach only %s", base, g.Origin)
	}
	if bytes.HasSuffix(entry[2], []byte(".ts")) {
		return g.inspectSources(ctx)
	}
	return g.inspectBuild(ctx, string(entry[2]))
}

func (g *Game) inspectBuild(ctx context.Context, entry string) error {
	code, err := g.get(ctx, entry)
	if err != nil {
		return err
	}
	chunk := workerChunk.Find(code)
	if chunk == nil {
		return record.BadInput("its code names no Worker.worker script, in which ofb expects the engine")
	}
	g.Worker = "/assets/" + string(chunk)
	if code, err = g.get(ctx, g.Worker); err != nil {
		return err
	}
	// The worker carries the list of assets, which changes with every picture and map.
	head, rest, _ := bytes.Cut(code, []byte("__ASSET_MANIFEST__={"))
	_, tail, _ := bytes.Cut(rest, []byte("}"))
	g.Engine, g.Release = fingerprint(head, tail), release.Of(code)
	return nil
}

// inspectSources fingerprints every source file that the worker imports.
func (g *Game) inspectSources(ctx context.Context) error {
	g.Worker = devWorker + "?worker&inline"
	var sources [][]byte
	for paths := []string{devWorker}; len(sources) < len(paths); {
		code, err := g.get(ctx, paths[len(sources)])
		if err != nil {
			return err
		}
		for _, match := range devImport.FindAllSubmatch(code, -1) {
			if path := string(match[1]); !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
		sources = append(sources, devNoise.ReplaceAll(code, nil))
	}
	g.Engine, g.Release = fingerprint(sources...), release.Of(slices.Concat(sources...))
	return nil
}

// devNoise matches what the development server adds that differs between machines.
var devNoise = regexp.MustCompile(`\?[vt]=\w+|//# sourceMappingURL=.*`)

func fingerprint(parts ...[]byte) string { return record.Digest(slices.Concat(parts...))[:16] }
