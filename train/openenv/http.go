package openenv

import (
	"cmp"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/train"
)

const (
	// maxNamed is how many sessions are remembered over plain HTTP. The longest unused make way.
	maxNamed = 1024
	// unnamed is the episode_id of requests that give none.
	unnamed = "default"
)

// named has the sessions of plain HTTP, which has no connection to tie one to, by their episode_id.
type named struct {
	mu       sync.Mutex
	sessions map[string]*namedSession
}

type namedSession struct {
	*train.Session
	used    time.Time
	silence *time.Timer
}

// find returns the session with an ID, or else a new one, which is remembered only if it is to be.
func (s *Server) find(id string, remember bool) *namedSession {
	n, id := &s.named, cmp.Or(id, unnamed)
	n.mu.Lock()
	defer n.mu.Unlock()
	session := n.sessions[id]
	if session == nil {
		session = &namedSession{Session: s.Episodes.Session()}
		if session.silence = time.AfterFunc(s.Patience, session.Suspend); remember {
			n.add(id, session)
		}
	}
	session.silence.Stop()
	session.used = time.Now()
	return session
}

func (n *named) add(id string, session *namedSession) {
	if n.sessions == nil {
		n.sessions = map[string]*namedSession{}
	}
	if len(n.sessions) == maxNamed {
		oldest, since := "", time.Now()
		for id, other := range n.sessions {
			if other.used.Before(since) {
				oldest, since = id, other.used
			}
		}
		delete(n.sessions, oldest) // its silence frees its match
	}
	n.sessions[id] = session
}

func (n *named) closeAll() {
	for _, session := range n.sessions {
		session.silence.Stop()
		session.Close()
	}
}

// request answers with what handle makes of a JSON body. An empty one is an empty object.
func (s *Server) request(handle func(*http.Request, gjson.Result) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body gjson.Result
		var answer any
		data, err := read(r.Body)
		if err == nil && len(data) > 0 {
			body, err = parse(data)
		}
		if err == nil {
			answer, err = handle(r, body)
		}
		if err != nil {
			f := failureOf(err)
			send(w, f.status, object{"detail": f.Message, "code": f.Code})
			return
		}
		send(w, http.StatusOK, answer)
	}
}

func (s *Server) reset(r *http.Request, body gjson.Result) (any, error) {
	args, err := train.ParseArgs([]byte(body.Raw))
	if err != nil {
		return nil, err
	}
	args.EpisodeID = cmp.Or(args.EpisodeID, unnamed)
	session := s.find(args.EpisodeID, true)
	defer session.silence.Reset(s.Patience)
	return session.Reset(r.Context(), args)
}

func (s *Server) step(r *http.Request, body gjson.Result) (any, error) {
	action := body.Get("action")
	if !action.IsObject() {
		return nil, record.BadInput(`a step needs an object as "action", such as {"reply": TEXT}`)
	}
	session := s.find(body.Get("episode_id").Str, false)
	defer session.silence.Reset(s.Patience)
	return session.Step(r.Context(), replyOf(action))
}

func (s *Server) state(r *http.Request, _ gjson.Result) (any, error) {
	session := s.find(r.URL.Query().Get("episode_id"), false)
	defer session.silence.Reset(s.Patience)
	return session.State(), nil
}

// noTools is the JSON-RPC endpoint that OpenEnv asks of every server. This one is played by steps.
func noTools(_ *http.Request, call gjson.Result) (any, error) {
	answer := object{"jsonrpc": "2.0", "id": json.RawMessage(cmp.Or(call.Get("id").Raw, "null"))}
	if call.Get("method").Str == "tools/list" {
		answer["result"] = object{"tools": []any{}}
	} else {
		answer["error"] = object{"code": -32601, "message": "this environment has no tools: use reset and step, or `ofb mcp`"}
	}
	return answer, nil
}
