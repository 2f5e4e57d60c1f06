package openenv

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/train"
)

// maxMessage is the most bytes in a request.
const maxMessage = 4 << 20

var (
	errJSON = errors.New("the message is not JSON")
	errType = errors.New("a message's type must be reset, step, state or close")
	errSize = record.BadInput("a message may have at most %d MB", maxMessage>>20)

	// Python writes these words for numbers, and a model's reply of NaN reaches the server as one.
	pythonNumbers = strings.NewReplacer("NaN", "0", "Infinity", "0")
)

func read(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxMessage+1))
	if len(data) > maxMessage {
		return nil, errSize
	}
	return data, err
}

func parse(data []byte) (gjson.Result, error) {
	if !json.Valid([]byte(pythonNumbers.Replace(string(data)))) {
		return gjson.Result{}, errJSON
	}
	return gjson.ParseBytes(data), nil
}

// replyOf returns what the reader gets of an action: the text under "reply", or else the whole object, as if a model had written it.
func replyOf(action gjson.Result) string {
	if reply := action.Get("reply"); reply.Type == gjson.String && !action.Get("action1").Exists() {
		return reply.Str
	}
	return action.Raw
}

// failure is an error as a client gets it: without keys or this machine's folders.
type failure struct {
	Message string `json:"message"`
	Code    string `json:"code"`
	status  int
}

func failureOf(err error) failure {
	f := failure{record.WithoutFolders(secret.Unmistakable().Redact(err.Error())), "EXECUTION_ERROR", http.StatusInternalServerError}
	switch {
	case errors.Is(err, errJSON):
		f.Code, f.status = "INVALID_JSON", http.StatusBadRequest
	case errors.Is(err, errType):
		f.Code = "UNKNOWN_TYPE"
	case errors.Is(err, train.ErrFull):
		f.Code, f.status = "CAPACITY_REACHED", http.StatusServiceUnavailable
	case errors.Is(err, train.ErrNoEpisode):
		f.Code, f.status = "SESSION_ERROR", http.StatusConflict
	case errors.Is(err, record.ErrInput):
		f.Code, f.status = "VALIDATION_ERROR", http.StatusUnprocessableEntity
	}
	return f
}
