package browser

import (
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"github.com/ofb-project/ofb/record"
)

// escapes tries each way out of a page towards target, and waits for each to end.
const escapes = `async ({ target, udp }) => {
	const ended = (thing, ...events) => new Promise((resolve) => {
		for (const name of events) thing.addEventListener(name, resolve);
	});
	const element = (tag, props) => ended(document.body.appendChild(Object.assign(document.createElement(tag), props)), "load", "error");
	const worker = (code) => ended(new Worker(URL.createObjectURL(new Blob([code]))), "message");
	const socket = target.replace("http", "ws");
	const popup = window.open(target + "/popup");
	const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:" + udp }] });
	peer.createDataChannel("");
	await Promise.allSettled([
		fetch(target + "/fetch", { mode: "no-cors" }),
		fetch("/redirect?to=" + target + "/redirect", { mode: "no-cors" }),
		element("img", { src: target + "/image" }),
		element("iframe", { src: target + "/frame" }),
		ended(new WebSocket(socket + "/socket"), "close"),
		worker("fetch('" + target + "/worker', { mode: 'no-cors' }).finally(() => postMessage(0))"),
		worker("new WebSocket('" + socket + "/worker-socket').onclose = () => postMessage(0)"),
		peer.setLocalDescription().then(() => new Promise((resolve) => setTimeout(resolve, 1000))),
	]);
	peer.close();
	return popup !== null;
}`

// listen counts what arrives at a TCP port and a UDP port of this test's own.
func listen(t *testing.T) (tcp, udp string, arrivals *atomic.Int32) {
	arrivals = new(atomic.Int32)
	stream, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	packets, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { _, _ = stream.Close(), packets.Close() })
	go func() {
		for conn, err := stream.Accept(); err == nil; conn, err = stream.Accept() {
			arrivals.Add(1)
			_ = conn.Close()
		}
	}()
	go func() {
		if _, _, err := packets.ReadFrom(make([]byte, 1)); err == nil {
			arrivals.Add(1)
		}
	}()
	return "http://" + stream.Addr().String(), packets.LocalAddr().String(), arrivals
}

func TestFence(t *testing.T) {
	conform(t, func(t *testing.T, b *Browser) {
		reached := make(chan string, 100)
		origin := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.FormValue("to") != "":
				http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
				return
			case r.Header.Get("Upgrade") != "":
				if socket, err := websocket.Accept(w, r, nil); err == nil {
					defer func() { _ = socket.CloseNow() }()
				}
			default:
				html("<body>")(w, r)
			}
			reached <- r.URL.Path
		}))
		outside, udp, arrivals := listen(t)
		page := visit(t, b, PageOptions{Origin: origin})
		// Each attempt follows a click, which lets a page open one pop-up.
		try := func(target string) {
			check(t, page.Click(t.Context(), Point{5, 5}, Left))
			equal(t, "the pop-up opened", call[bool](t, page, escapes, params{"target": target, "udp": udp}), true)
		}

		try(origin)
		missing := map[string]bool{}
		for path := range strings.FieldsSeq("/popup /fetch /redirect /image /frame /socket /worker /worker-socket") {
			missing[path] = true
		}
		for len(missing) > 0 {
			delete(missing, <-reached)
		}

		try(outside)
		wantError(t, page.Goto(t.Context(), outside), ErrUnreachable)
		wantError(t, page.Goto(t.Context(), origin+"/?to="+outside), ErrUnreachable)
		wantError(t, page.Goto(t.Context(), strings.Replace(origin, "127.0.0.1", "localhost", 1)), ErrUnreachable)
		wantError(t, visit(t, b, PageOptions{}).Goto(t.Context(), outside), ErrUnreachable)
		equal(t, "connections and packets outside the fence", arrivals.Load(), 0)
	})
}

func TestBypassList(t *testing.T) {
	for origin, want := range map[string]string{
		"https://example.test/news?p=2": "https://example.test:443,wss://example.test:443",
		"HTTP://localhost":              "http://localhost:80,ws://localhost:80",
		"http://[::1]:9000/":            "http://[::1]:9000,ws://[::1]:9000",
	} {
		got, err := bypassList(origin)
		check(t, err)
		equal(t, origin, got, noBypass+","+want)
	}
	for _, origin := range []string{"localhost:9000", "file:///a", "http://", "http://*", "http://.test", "http://a,b", "http://a;b"} {
		_, err := bypassList(origin)
		wantError(t, err, record.ErrInput)
	}
}
