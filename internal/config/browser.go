package config

import "time"

// Bounds on the browser.
const (
	// BrowserStart is how long Chromium and its driver may take to start.
	BrowserStart = 90 * time.Second
	// BrowserInstall is how long the first download of a driver or browser may take.
	BrowserInstall = 10 * time.Minute
	// BrowserCall is the deadline of a call whose context has none. A page
	// that is silent for this long counts as hung.
	BrowserCall = 2 * time.Minute
	// BrowserClose is how long closing waits for each thing to end.
	BrowserClose = time.Second
	// BrowserProbe is how long a browser may take to show that it is alive.
	BrowserProbe = 5 * time.Second
	// BrowserPoll is the pause between looks at something that sends no event.
	BrowserPoll = 15 * time.Millisecond
	// BrowserLogBytes is how much of Chromium's last output an error quotes.
	BrowserLogBytes = 1000
	// ViewportWidth and ViewportHeight are the default size of a page.
	ViewportWidth  = 1280
	ViewportHeight = 720
)
