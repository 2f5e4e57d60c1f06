package browser

import (
	"cmp"
	"net"
	"net/url"
	"regexp"

	"github.com/ofb-project/ofb/record"
)

// The fence is a proxy that does not exist. Chromium's network service sends
// it everything that is not for a page's own origin, so redirects, workers,
// WebSockets and pop-ups fail alike, and allowed requests are not slowed.
const (
	fenceHost  = "fence.invalid"
	fenceProxy = "http://" + fenceHost + ":80"
	// noBypass cancels Chromium's rule that loopback never goes through a proxy.
	noBypass = "<-loopback>"
)

// fenceFlags fence Chromium's own traffic, and WebRTC, which ignores proxies.
var fenceFlags = []string{
	"--proxy-server=" + fenceProxy,
	"--proxy-bypass-list=" + noBypass,
	"--host-resolver-rules=MAP " + fenceHost + " ~NOTFOUND",
	"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
}

// plainHost keeps wildcards and separators out of a bypass list.
var plainHost = regexp.MustCompile(`^\w[\w.:-]*$|^::[\w.:]*$`)

// bypassList lets through the origin of a URL, and WebSockets to it.
func bypassList(origin string) (string, error) {
	if origin == "" {
		return noBypass, nil
	}
	u, err := url.Parse(origin)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || !plainHost.MatchString(u.Hostname()) {
		return "", record.BadInput("%q is not an http or https address with a plain host name", origin)
	}
	socket, port := "ws", "80"
	if u.Scheme == "https" {
		socket, port = "wss", "443"
	}
	host := net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
	return noBypass + "," + u.Scheme + "://" + host + "," + socket + "://" + host, nil
}
