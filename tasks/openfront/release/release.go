// Package release holds all that differs between the releases of OpenFront that
// ofb knows. Its scripts give the other page scripts one way to ask any of them.
package release

import (
	"bytes"
	"embed"
	"strings"
	"sync"

	"github.com/ofb-project/ofb/browser"
)

// The reference, on which all published figures were taken, and where to get it.
const (
	Tag          = "v0.32.9"
	Instructions = "https://github.com/openfrontio/OpenFrontIO/tree/" + Tag + "#readme"
)

// Release is a tag that ofb is checked against.
type Release struct {
	Tag, Commit string
	// Manual is what the manual for visual mode must add. The rules in the prompt for menus hold in every release.
	Manual string
	// Impassable, if not 0, is the terrain byte of tiles that are marked as land and that nobody can own.
	Impassable byte
	// mark is a name that the engine has from this release on.
	mark string
}

//go:embed v0.33.4.md
var manual33 string

// Known is in order of age.
var Known = []Release{
	{Tag: Tag, Commit: "dcc18d5231af6253b0e991bf04a4c764982fe262"},
	{Tag: "v0.33.4", Commit: "20c813f06a403da294760fc6089b222179b6a66b", Manual: manual33, Impassable: 0x9f, mark: "isImpassable"},
}

// Of returns the newest release whose mark an engine's code has: a build does not say which tag it is.
func Of(engine []byte) Release {
	found := Known[0]
	for _, r := range Known {
		if bytes.Contains(engine, []byte(r.mark)) {
			found = r
		}
	}
	return found
}

// Name is what a run stores of its release. The reference has none.
func (r Release) Name() string { return strings.TrimPrefix(r.Tag, Tag) }

// Named is the release that a run stored.
func Named(name string) Release {
	for _, r := range Known {
		if r.Tag == name {
			return r
		}
	}
	return Known[0]
}

// Advice ends the refusal of a client that ofb cannot drive.
func Advice() string {
	var tags []string
	for _, r := range Known {
		tags = append(tags, r.Tag)
	}
	return "the tags of OpenFront that are known to work are " + strings.Join(tags, " and ")
}

//go:embed page/*.js worker/*.js
var scripts embed.FS

// Each script sets the global `release`, and goes before those that use it.
var (
	PageScript   = sync.OnceValue(func() string { return browser.Bundle(scripts, "page") })
	WorkerScript = sync.OnceValue(func() string { return browser.Bundle(scripts, "worker") })
)
