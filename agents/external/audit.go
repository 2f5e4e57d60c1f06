package external

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// Audit says why a stored attempt is not what a program, asked q, would have left on record.
func Audit(q *tasks.Question, a record.Attempt) error {
	if a.Request == "" && !a.Answered() && !a.Called {
		return nil // it was cut off before anything but its worst case was stored
	}
	a.Usage.HeldUSD, a.Usage.HeldTokens = 0, 0 // they are ofb's figures
	id := int(gjson.Get(a.Request, "id").Int())
	asked := decisionOf(q)
	if !gjson.Get(a.Request, "text").Exists() {
		asked = asked.asReleased()
	}
	due, _ := json.Marshal(decideLine{"decide", id, asked}) // records always marshal
	// An export cuts what looks like a path, as notes may once they are quoted: "Plan A:\nexpand\nattack".
	if a.Called || !sameJSON(a.Request, string(due)) && !sameJSON(a.Request, record.EditStrings(string(due), record.WithoutFolders)) {
		return errors.New("its request is not the question that was due")
	}
	reply, used, fault := parseAnswer(a.Response, id)
	switch {
	case used != a.Usage:
		return errors.New("its tokens or its cost are not those in its response")
	case fault == nil && (a.Fault != nil || !sameJSON(reply.Text, a.Reply.Text) || !slices.Equal(reply.Repairs, a.Reply.Repairs)):
		return errors.New("its reply is not the one in its response")
	case fault == nil:
	case a.Fault == nil:
		return errors.New("its response holds no answer")
	case a.Fault.Party == record.ByService || a.Fault.Party == record.ByAgent && a.Response != "" && a.Fault.Code != fault.Code:
		return errors.New("its fault is not the one that its response gives")
	}
	return nil
}

// asReleased leaves out what the first release's requests lack.
func (d decision) asReleased() decision {
	d.Text, d.Menu = "", slices.Clone(d.Menu)
	for i, e := range d.Menu {
		d.Menu[i] = record.Entry{ID: e.ID, Category: e.Category, Label: e.Label, Slots: e.Slots, Repeatable: e.Repeatable}
	}
	return d
}

func sameJSON(a, b string) bool {
	return a == b || gjson.Valid(a) && gjson.Valid(b) && reflect.DeepEqual(gjson.Parse(a).Value(), gjson.Parse(b).Value())
}
