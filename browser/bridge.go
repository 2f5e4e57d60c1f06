package browser

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// startTimeout is how long Chromium and its driver may take to start.
const startTimeout = 90 * time.Second

// bridge lends Chromium's pipe to Playwright, which attaches only over a
// WebSocket. Chromium's own debugging port would be open to every local
// program; this one has a secret address and takes a single connection.
type bridge struct {
	url   string
	close func()
}

// newBridge calls hungUp if Playwright is the first to leave.
func newBridge(ctx context.Context, p *process, hungUp func()) (*bridge, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen for Playwright: %w", err)
	}
	path := "/" + rand.Text()
	var once sync.Once
	mux := http.NewServeMux()
	mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		once.Do(func() {
			if socket, err := websocket.Accept(w, r, nil); err == nil {
				_ = listener.Close()
				relay(r.Context(), socket, p, hungUp)
			}
		})
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: startTimeout}
	go func() { _ = server.Serve(listener) }()
	return &bridge{"ws://" + listener.Addr().String() + path, func() { _ = server.Close() }}, nil
}

// relay copies messages both ways until either side ends.
func relay(ctx context.Context, socket *websocket.Conn, p *process, hungUp func()) {
	socket.SetReadLimit(-1)
	browserGone := make(chan struct{})
	go func() {
		replies := bufio.NewReaderSize(p.replies, 1<<16)
		for {
			message, err := replies.ReadBytes(0)
			if err != nil {
				close(browserGone)
				_ = socket.CloseNow()
				return
			}
			_ = socket.Write(ctx, websocket.MessageText, message[:len(message)-1]) // Read below reports a broken socket
		}
	}()
	for {
		_, message, err := socket.Read(ctx)
		if err != nil {
			break
		}
		_, _ = p.commands.Write(append(message, 0)) // ReadBytes above reports a broken pipe
	}
	select {
	case <-browserGone:
	default:
		hungUp()
	}
}
