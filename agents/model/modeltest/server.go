// Package modeltest is a scriptable model server. It speaks as OpenRouter does
// under one path, and each of the other APIs under its usual one.
package modeltest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
)

// What the server lists as OpenRouter. Prices are in dollars per million tokens.
const (
	ModelName    = "acme/mock-1"
	ProviderSlug = "acme-cloud"
	ProviderName = "Acme Inference"
	InputPrice   = 1.0
	OutputPrice  = 4.0
)

// Script answers one request. Requests that overlap call it concurrently.
type Script func(Request) Reply

// Replies is a Script that gives each reply in turn, and then repeats the last.
func Replies(replies ...Reply) Script {
	return func(r Request) Reply { return replies[min(r.N, len(replies)-1)] }
}

// Server is a running mock. Set its fields before the first request.
type Server struct {
	// Key, if set, is the only key that is accepted.
	Key string
	// Routes are the providers that it lists for ModelName.
	Routes []Route
	// Reasoning is the JSON of what OpenRouter lists of ModelName's, and Capabilities of what Anthropic does.
	Reasoning, Capabilities string

	http     *httptest.Server
	script   Script
	mu       sync.Mutex
	requests []Request
}

// Route is an entry of OpenRouter's endpoint listing.
type Route struct {
	Slug       string         `json:"tag"`
	Name       string         `json:"provider_name"`
	Pricing    map[string]any `json:"pricing"`
	Parameters []string       `json:"supported_parameters"`
}

// NewRoute returns a route that supports everything, at InputPrice and OutputPrice.
func NewRoute(slug, name string) Route {
	return Route{
		Slug: slug, Name: name,
		Pricing:    map[string]any{"prompt": "0.000001", "completion": "0.000004"},
		Parameters: []string{"max_tokens", "temperature", "reasoning", "response_format", "structured_outputs", "tools"},
	}
}

// New starts a server on loopback that stops with the test.
func New(t interface{ Cleanup(func()) }, script Script) *Server {
	s := Start(script)
	t.Cleanup(s.Close)
	return s
}

// Start starts a server on loopback. The caller closes it.
func Start(script Script) *Server {
	s := &Server{script: script, Routes: []Route{NewRoute(ProviderSlug, ProviderName)}}
	models := func(w http.ResponseWriter, _ *http.Request) {
		list(w, []object{{"id": ModelName, "reasoning": json.RawMessage(cmp.Or(s.Reasoning, "null"))}})
	}
	mux := http.NewServeMux()
	mux.Handle("GET /v1/models", s.keyed(models))
	mux.Handle("POST /v1/chat/completions", s.keyed(s.complete(record.OpenAI)))
	mux.HandleFunc("GET /api/v1/models", models)
	mux.HandleFunc("GET /api/v1/models/"+ModelName+"/endpoints", func(w http.ResponseWriter, _ *http.Request) {
		list(w, object{"id": ModelName, "architecture": object{"input_modalities": []string{"text", "image"}}, "endpoints": s.Routes})
	})
	mux.Handle("GET /api/v1/key", s.keyed(func(w http.ResponseWriter, _ *http.Request) { list(w, object{"label": "mock"}) }))
	mux.Handle("POST /api/v1/chat/completions", s.keyed(s.complete(record.OpenRouter)))
	mux.Handle("POST /v1/responses", s.keyed(s.complete(record.Responses)))
	mux.Handle("POST /v1/messages", s.keyed(s.complete(record.Anthropic)))
	mux.Handle("POST /v1beta/models/{call}", s.keyed(s.complete(record.Gemini)))
	mux.Handle("GET /v1/models/{name}", s.keyed(func(w http.ResponseWriter, r *http.Request) {
		info := object{"type": "model", "id": r.PathValue("name"), "max_tokens": 64000, "capabilities": json.RawMessage(cmp.Or(s.Capabilities, "null"))}
		Body(http.StatusOK, marshal(info)).Raw(w, r)
	}))
	s.http = httptest.NewServer(mux)
	return s
}

// Close drops open connections and stops the server.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// URL is the base URL of the plain OpenAI-compatible side, which reports tokens but no cost.
func (s *Server) URL() string { return s.http.URL + "/v1" }

// OpenRouterURL is the base URL of the side that speaks as OpenRouter.
func (s *Server) OpenRouterURL() string { return s.http.URL + "/api/v1" }

// Model returns settings for URL.
func (s *Server) Model() record.Model { return record.Model{Name: ModelName, BaseURL: s.URL()} }

// OpenRouter returns settings for OpenRouterURL, pinned to ProviderSlug.
func (s *Server) OpenRouter() record.Model {
	return record.Model{Name: ModelName, Provider: ProviderSlug, BaseURL: s.OpenRouterURL(), API: record.OpenRouter}
}

// Speaking returns settings for one of the APIs.
func (s *Server) Speaking(api string) record.Model {
	switch api {
	case record.OpenRouter:
		return s.OpenRouter()
	case record.Anthropic, record.Gemini:
		return record.Model{Name: ModelName, BaseURL: s.http.URL, API: api}
	}
	return record.Model{Name: ModelName, BaseURL: s.URL(), API: api}
}

// Requests returns the completion requests so far, in the order of their arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

type object = map[string]any

func list(w http.ResponseWriter, data any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"data": data})
}

func (s *Server) keyed(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if sent := cmp.Or(r.Header.Get("Authorization"), "Bearer "+r.Header.Get("X-Goog-Api-Key")); s.Key != "" && sent != "Bearer "+s.Key {
			// Some real servers quote the key too.
			Error(http.StatusUnauthorized, "Incorrect API key provided: "+sent).Raw(w, r)
			return
		}
		next(w, r)
	}
}

func (s *Server) complete(api string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		request := Request{API: api, Body: string(body), Header: r.Header, Prompt: promptIn(api, gjson.ParseBytes(body))}
		s.mu.Lock()
		request.N = len(s.requests)
		s.requests = append(s.requests, request)
		s.mu.Unlock()

		provider := ""
		if api == record.OpenRouter {
			route, problem := s.route(request)
			if problem != "" {
				Error(http.StatusNotFound, problem).Raw(w, r)
				return
			}
			provider = route.Name
		} else if field := request.firstOf("provider", "reasoning"); api == record.OpenAI && field != "" {
			Error(http.StatusBadRequest, "Unrecognized request argument supplied: "+field).Raw(w, r)
			return
		}
		s.script(request).serve(w, r, api, provider)
	}
}
