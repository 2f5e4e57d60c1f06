package browser

import (
	"os"
	"slices"
)

// quietFlags turn off what a browser does by itself, and keep pages that
// nobody is looking at running at full speed.
var quietFlags = []string{
	"--no-first-run",
	"--no-default-browser-check",
	"--no-service-autorun",
	"--disable-background-networking",
	"--disable-background-timer-throttling",
	"--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding",
	"--disable-back-forward-cache",
	"--disable-breakpad",
	"--disable-component-extensions-with-background-pages",
	"--disable-component-update",
	"--disable-default-apps",
	"--disable-extensions",
	"--disable-field-trial-config",
	"--disable-hang-monitor",
	"--disable-ipc-flooding-protection",
	"--disable-search-engine-choice-screen",
	"--disable-sync",
	"--disable-features=Translate,MediaRouter,DialMediaRouteProvider,OptimizationHints,HttpsUpgrades,PaintHolding," +
		"NetworkTimeServiceQuerying,AutofillServerCommunication,SpareRendererForSitePerProcess," +
		// Each window would start a renderer for its address bar's pop-ups.
		"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI",
	"--password-store=basic",
	"--use-mock-keychain",
	"--mute-audio",
}

func flags(profile string, headed bool) []string {
	list := slices.Concat(quietFlags, fenceFlags, []string{
		"--user-data-dir=" + profile,
		"--remote-debugging-pipe",
		"--no-startup-window",
		"--allow-pre-commit-input",
		"--enable-unsafe-swiftshader", // WebGL where there is no GPU
		"--disable-partial-raster",    // the same page gives the same pixels, whatever it showed before
		"--force-color-profile=srgb",
		"--lang=en-US",
		"--accept-lang=en-US",
	})
	if !headed {
		list = append(list, "--headless",
			// With no screen Chromium would tell pages that there is no mouse.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox") // Chromium refuses to sandbox root
	}
	return list
}
