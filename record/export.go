package record

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// The name and version of the export format. The version rises when a field
// changes its meaning or goes away, not when one is added.
const (
	ExportFormat  = "ofb-run"
	ExportVersion = 1
	// SharedExportVersion is that of a shared match, which an ofb without seats must refuse.
	SharedExportVersion = 2
)

// Export is a run as `ofb export` writes it. Of a shared match, Run and Steps are the first seat's.
type Export struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Run     Run    `json:"run"`
	Steps   []Step `json:"steps"`
	// OtherSeats has the rest of a shared match, in order.
	OtherSeats []Bundle `json:"other_seats,omitempty"`
	// Images holds each screenshot once, under its hash.
	Images map[string][]byte `json:"images"`
	// GameRecord is the match in OpenFront's own format; other tasks have none.
	GameRecord json.RawMessage `json:"game_record,omitempty"`
}

// Seats returns every exported run, with each attempt's image attached.
func (e Export) Seats() []Bundle {
	seats := append([]Bundle{{Run: e.Run, Steps: e.Steps}}, e.OtherSeats...)
	for _, b := range seats {
		for _, step := range b.Steps {
			for _, a := range step.Attempts {
				if a.Image != nil {
					a.Image.PNG = e.Images[a.Image.Hash]
				}
			}
		}
	}
	return seats
}

// Bundle returns the first of Seats.
func (e Export) Bundle() Bundle { return e.Seats()[0] }

// Portable returns the run without what belongs to this machine: the game's
// place, the folders in paths, and any login or query in the model's URL.
func (r Run) Portable() Run {
	if r.Spec.Where != "" {
		r.Reason = strings.ReplaceAll(r.Reason, r.Spec.Where, "the game")
		r.Spec.Where = ""
	}
	r.Reason = WithoutFolders(r.Reason)
	switch agent, arg := r.Spec.Agent, r.Spec.Agent.Arg(); agent.Kind() {
	case ReplayAgent:
		r.Spec.Agent = agent.With(arg[strings.LastIndexAny(arg, `/\`)+1:])
	case ProgramAgent:
		if p := r.Spec.Program; p != nil && p.Args != "" {
			arg = WithoutFolders(arg)
		}
		r.Spec.Agent = agent.With(commandFolders.ReplaceAllString(arg, "$1"))
	}
	if r.Spec.Program != nil {
		program := *r.Spec.Program
		program.Dir, r.Spec.Program = "", &program
	}
	if r.Spec.Model != nil {
		model := *r.Spec.Model
		if u, err := url.Parse(model.BaseURL); err == nil {
			u.User, u.RawQuery = nil, ""
			model.BaseURL = u.String()
		}
		r.Spec.Model = &model
	}
	return r
}

// Portable returns the step of an agent outside ofb without the folders in what it printed.
// Its words are cut alike wherever they are repeated, so that the step still verifies.
func (s Step) Portable() Step {
	if s.Offer.Observation != nil {
		s.Offer.Observation = json.RawMessage(EditStrings(string(s.Offer.Observation), WithoutFolders))
	}
	s.Attempts = slices.Clone(s.Attempts)
	for i := range s.Attempts {
		a := &s.Attempts[i]
		for _, text := range []*string{&a.Request, &a.Response, &a.Reply.Text, &a.Stderr} {
			*text = EditStrings(*text, WithoutFolders)
		}
		if a.Fault != nil {
			a.Fault = new(*a.Fault)
			a.Fault.Message = WithoutFolders(a.Fault.Message)
		}
	}
	if s.Plan != nil {
		s.Plan = new(*s.Plan)
		s.Plan.Claim = WithoutFolders(s.Plan.Claim)
	}
	return s
}
