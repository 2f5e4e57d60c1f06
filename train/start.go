package train

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/internal/yamlfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

const (
	// leader plays up to a position that no run has reached, and takes the other seats of a stored match.
	leader = "expert"
	// draws is how many seeds a number may stand for. The first whose match reaches the decision is played.
	draws = 8
)

// start is where Args say that an episode begins.
type start struct {
	// key is the same for starts in one match, at whichever decision.
	key      string
	decision int
	keep     bool
	// specs has one for each seat, and seat is the client's.
	specs []record.Spec
	seat  int
	// settings lists the matches to try, in order.
	settings []json.RawMessage
	// recorded returns the match that leads to the decision. If it is nil, that is yet to be played.
	recorded func() ([]record.Bundle, error)
	// mined, if set, has the picks to play.
	mined *position.Position
}

// resolve finds what is wrong with args, with no browser.
func (s *Server) resolve(ctx context.Context, args Args) (st start, err error) {
	st = start{decision: int(args.Decision), keep: *cmp.Or(args.Keep, &s.Keep)}
	switch {
	case args.Position != "":
		err = s.fromPosition(&st, args)
	case args.Run != "":
		err = s.fromRun(&st, args)
	default:
		err = s.fromScenario(&st, args)
	}
	if err != nil {
		return st, err
	}
	own := s.Spec
	own.Agent, own.Settings = Kind.Name, st.settings[0]
	match, err := scenario.Of(own)
	switch {
	case err != nil:
		return st, err
	case IsTest(match.Seed) && !s.AllowTest:
		return st, record.BadInput("the seed %s belongs to the suites `hard` and `positions`: train on another, or start ofb serve with --allow-test", match.Seed)
	case st.seat < 0 || st.seat >= len(match.Names()):
		return st, record.BadInput("scenario %s has no seat %d", match.Name, st.seat+1)
	case st.decision >= match.Decisions():
		return st, record.BadInput("decision must be below %d in scenario %s", match.Decisions(), match.Name)
	}
	if err := (suite.Condition{Memory: args.Memory}).ApplyMemory(s.Job.Registry, &own); err != nil {
		return st, record.BadInput("%s", strings.TrimPrefix(err.Error(), "--"))
	}
	if st.specs, err = s.rivals(ctx, args.Rivals, own.Settings, len(match.Names())-1); err != nil {
		return st, err
	}
	st.specs = slices.Insert(st.specs, st.seat, own)
	st.key += fmt.Sprintf(" %q %q %v", args.Rivals, own.Memory, st.keep)
	return st, nil
}

func (s *Server) fromScenario(st *start, args Args) error {
	var names []string
	for _, known := range s.Scenarios {
		names = append(names, known.Name)
	}
	at := slices.Index(names, cmp.Or(args.Scenario, names[0]))
	if at < 0 {
		return record.BadInput("this server has no scenario %.60q%s", args.Scenario, yamlfile.Suggest(args.Scenario, names))
	}
	seed := cmp.Or(args.Seed, &Seed{number: new(big.Int)})
	seeds := []string{seed.id}
	if seed.number != nil {
		seeds = nil
		for draw := range draws {
			seeds = append(seeds, trainingSeed(seed.number, draw))
		}
	}
	for _, seed := range seeds {
		settings, err := s.seated(s.Scenarios[at], seed, len(args.Rivals))
		if err != nil {
			return err
		}
		st.settings = append(st.settings, settings)
	}
	st.key = fmt.Sprintf("scenario %d %q", at, seeds)
	return nil
}

func (s *Server) seated(match tasks.Scenario, seed string, rivals int) (_ json.RawMessage, err error) {
	spec := s.Spec
	if spec.Settings, err = match.Settings(seed); err != nil || rivals == 0 {
		return spec.Settings, err
	}
	return s.Job.Registry.Seated(spec, 1+rivals)
}

func (s *Server) fromRun(st *start, args Args) error {
	if args.Scenario != "" || args.Seed != nil {
		return record.BadInput("a run has its own scenario and seed: leave them out")
	}
	db, err := s.Data.Existing()
	if err != nil {
		return err
	}
	run, err := db.Run(args.Run)
	switch practice := run.Setup.Game == record.Practice; {
	case err != nil:
		return err
	case run.Spec.Task != openfront.Name || run.Spec.Mode != record.HarnessMode:
		return record.BadInput("run %s is no match that was played from menus", run.ID)
	case practice != (s.Spec.Where == ""):
		return record.BadInput("run %s was played in another game (%s) than this server's", run.ID, run.Setup.Game)
	}
	settings, err := openfront.ForkSettings(run)
	st.key, st.seat, st.settings = "run "+run.ID, run.Place().Index, []json.RawMessage{settings}
	st.recorded = func() ([]record.Bundle, error) { return db.Bundles(run.ID) }
	return err
}

func (s *Server) fromPosition(st *start, args Args) error {
	p, known := s.Positions[args.Position]
	switch {
	case args.Scenario+args.Run != "" || args.Seed != nil || args.Decision != 0:
		return record.BadInput("a position has its own scenario, seed and decision: leave them out")
	case !known:
		return record.BadInput("this server has no position %.60q: its metadata lists them", args.Position)
	case (p.Game == record.Practice) != (s.Spec.Where == ""):
		return record.BadInput("position %s is of another game (%s) than this server's", args.Position, p.Game)
	}
	settings, err := json.Marshal(p.Scenario)
	st.key, st.decision, st.settings, st.mined = "position "+args.Position, len(p.Picks), []json.RawMessage{settings}, &p
	return err
}

// rivals returns the specs of a match's n other seats.
func (s *Server) rivals(ctx context.Context, names []string, settings json.RawMessage, n int) (specs []record.Spec, err error) {
	if len(names) == 0 {
		names = slices.Repeat([]string{leader}, n)
	} else if len(names) != n {
		return nil, record.BadInput("the match has %d other seats, and rivals names %d", n, len(names))
	}
	for _, name := range names {
		spec := s.scripted(name, settings)
		kind, _ := s.Job.Registry.Agent(spec)
		if !kind.Scripted {
			var able []string
			for _, kind := range s.Job.Registry.AgentsFor(spec) {
				if kind.Scripted {
					able = append(able, string(kind.Name))
				}
			}
			return nil, record.BadInput("%.60q is no scripted agent%s", name, yamlfile.Suggest(name, able))
		}
		if _, err := s.Job.Registry.NewAgent(ctx, spec); err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

func (s *Server) scripted(agent string, settings json.RawMessage) record.Spec {
	return record.Spec{Task: s.Spec.Task, Mode: s.Spec.Mode, Machine: s.Spec.Machine, Agent: record.Agent(agent), Settings: settings}
}

// specsOf returns the seats' specs in one of the start's matches.
func (st start) specsOf(draw int) []record.Spec {
	specs := slices.Clone(st.specs)
	for i := range specs {
		specs[i].Settings = st.settings[draw]
	}
	return specs
}
