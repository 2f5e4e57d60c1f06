// Package browser runs Chromium and its pages.
package browser

// Browser is one Chromium process.
type Browser struct{}
