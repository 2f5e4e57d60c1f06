// Package openenv serves the episodes of package train over OpenEnv's protocol.
package openenv

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/train"
)

const (
	// TokenPath begins an address that carries the token, for the tools that send no header.
	TokenPath = "/token/"
	// DefaultPatience is how long a silent client keeps its match.
	DefaultPatience = 30 * time.Second
)

// Server answers OpenEnv's clients.
type Server struct {
	Episodes *train.Server
	// Token, if set, is needed for every request. Without one the server answers only under a loopback name.
	Token    secret.Value
	Patience time.Duration

	// serving is held, shared, by every request.
	serving sync.RWMutex
	named   named
}

// Serve returns when ctx has ended, and every episode with it.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, cancel := context.WithCancel(ctx)
	server := &http.Server{
		Handler: s.admit(s.routes()), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	err := server.Serve(listener)
	cancel()
	s.serving.Lock()
	defer s.serving.Unlock()
	s.named.closeAll()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /ws", s.socket)
	mux.HandleFunc("POST /reset", s.request(s.reset))
	mux.HandleFunc("POST /step", s.request(s.step))
	mux.HandleFunc("GET /state", s.request(s.state))
	mux.HandleFunc("POST /mcp", s.request(noTools))
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		playing, warm := s.Episodes.Load()
		send(w, http.StatusOK, object{"status": "healthy", "episodes": playing, "warm": warm, "limit": s.Episodes.Limit})
	})
	for path, document := range documents(s.Episodes.Config) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, document) })
	}
	return mux
}

// admit keeps out web pages, which browsers mark, and which could otherwise point a name of their own at this machine.
func (s *Server) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.serving.RLock()
		defer s.serving.RUnlock()
		given, prefix := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), ""
		if rest, ok := strings.CutPrefix(r.URL.Path, TokenPath); ok {
			given, _, _ = strings.Cut(rest, "/")
			prefix = TokenPath + given
		}
		switch site := r.Header.Get("Sec-Fetch-Site"); {
		case r.Header["Origin"] != nil || site != "" && site != "none":
			http.Error(w, "ofb serve takes no requests from web pages", http.StatusForbidden)
		case s.Token.Empty() && !IsLoopback((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "without a token, ofb serve answers only as localhost or a loopback address", http.StatusForbidden)
		case !s.Token.Empty() && subtle.ConstantTimeCompare([]byte(given), []byte(s.Token.Reveal())) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "this server needs its token: send `Authorization: Bearer TOKEN`, or begin the path with "+TokenPath+"TOKEN", http.StatusUnauthorized)
		default:
			http.StripPrefix(prefix, next).ServeHTTP(w, r)
		}
	})
}

// IsLoopback reports whether only this machine can be meant by a host.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

type object = map[string]any

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}
