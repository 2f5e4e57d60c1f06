package openenv

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/ofb-project/ofb/train"
)

// waiting is how many requests may follow one that is being answered.
const waiting = 8

// errClose is the answer to a message of the type close.
var errClose = errors.New("the client has closed the session")

// request is a message, or what is wrong with it.
type request struct {
	data []byte
	err  error
}

// socket serves one session. The connection is read all the while, so that pings are answered while a match loads.
func (s *Server) socket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // it has answered
	}
	conn.SetReadLimit(16 * maxMessage)
	session, requests := s.Episodes.Session(), make(chan request, waiting)
	ctx, gone := context.WithCancelCause(r.Context())
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer conn.CloseNow() //nolint:errcheck // it may be closed already
	defer gone(nil)
	helpers.Go(func() {
		defer close(requests)
		gone(listen(ctx, conn, requests))
	})
	helpers.Go(func() { s.watch(ctx, conn, session) })

	for request := range requests {
		answer, err := respond(ctx, session, request)
		if errors.Is(err, errClose) {
			session.Close()
			_ = conn.Close(websocket.StatusNormalClosure, "")
			return
		} else if err != nil {
			answer = object{"type": "error", "data": failureOf(err)}
		}
		_ = wsjson.Write(ctx, conn, answer) // a failure closes the connection
	}
	if websocket.CloseStatus(context.Cause(ctx)) != websocket.StatusNormalClosure {
		session.Suspend()
	}
	session.Close()
}

func listen(ctx context.Context, conn *websocket.Conn, requests chan<- request) error {
	for {
		_, message, err := conn.Reader(ctx)
		if err != nil {
			return err
		}
		var r request
		if r.data, r.err = read(message); errors.Is(r.err, errSize) {
			_, _ = io.Copy(io.Discard, message) // a failure ends the next read
		}
		select {
		case requests <- r:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// watch frees the match of a client that answers no ping. It may only be busy training, so the connection stays until TCP gives it up.
func (s *Server) watch(ctx context.Context, conn *websocket.Conn, session *train.Session) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(s.Patience / 3):
		}
		patient, cancel := context.WithTimeout(ctx, s.Patience*2/3)
		if errors.Is(conn.Ping(patient), context.DeadlineExceeded) {
			session.Suspend()
		}
		cancel()
	}
}

func respond(ctx context.Context, session *train.Session, r request) (object, error) {
	if r.err != nil {
		return nil, r.err
	}
	message, err := parse(r.data)
	if err != nil {
		return nil, err
	}
	var step train.Step
	switch data := message.Get("data"); message.Get("type").Str {
	case "reset":
		var args train.Args
		if args, err = train.ParseArgs([]byte(data.Raw)); err == nil {
			step, err = session.Reset(ctx, args)
		}
	case "step":
		step, err = session.Step(ctx, replyOf(data))
	case "state":
		return object{"type": "state", "data": session.State()}, nil
	case "close":
		err = errClose
	default:
		err = errType
	}
	return object{"type": "observation", "data": step}, err
}
