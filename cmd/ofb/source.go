package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
)

// agentReplay begins the name of an agent that repeats a run's picks.
const agentReplay = "replay:"

// isFile tells a FILE from a RUN, which has no dot or slash.
func isFile(source string) bool {
	info, err := os.Stat(source)
	return err == nil && !info.IsDir() || strings.ContainsAny(source, `./\`)
}

// readRun reads a file, or a run from the store.
func (a *app) readRun(source string) (archive.File, error) {
	if isFile(source) {
		return archive.Read(expandHome(source))
	}
	db, err := a.existingStore()
	if err != nil {
		return archive.File{}, err
	}
	bundle, err := db.Bundle(source)
	if errors.Is(err, store.ErrNotFound) {
		err = record.Errorf(record.ErrInput, "%w, and there is no such file", err)
	}
	return archive.File{Bundle: bundle}, err
}

// lastingName names a RUN or FILE so that it means the same later, and from any folder.
func (a *app) lastingName(source string) (string, error) {
	if isFile(source) {
		return filepath.Abs(expandHome(source))
	}
	file, err := a.readRun(source)
	return file.Run.ID, err
}

// gameFor says where a recorded match is played again. A practice match needs
// no game, and any other must never fall back to the practice arena.
func gameFor(run record.Run, given string) (string, error) {
	switch {
	case run.Setup.Game == record.Practice:
		return "", nil
	case given != "":
		return given, nil
	case run.Spec.Where != "":
		return run.Spec.Where, nil
	}
	return "", record.Errorf(record.ErrInput, "this match was played on OpenFront: pass --game or set OFB_GAME")
}

// recordedTask is the task that a run played, in the game and with the view that were given.
func (a *app) recordedTask(ctx context.Context, run record.Run, given record.Spec) (task tasks.Task, err error) {
	spec := run.Spec
	spec.View = given.View
	if spec.Where, err = gameFor(run, given.Where); err != nil {
		return nil, err
	}
	if task, err = a.newTask(ctx, spec); err != nil {
		return nil, err
	}
	if menus, ok := task.(*openfront.Task); ok && run.Origin == record.FromPublished {
		menus.TroopScale = 1
	}
	return task, nil
}

// replayScenario gives spec the scenario of the run that its agent repeats.
func (a *app) replayScenario(spec *record.Spec, source string, given scenarioFlags) error {
	if given.name != "" || given.seed != "" {
		return record.Errorf(record.ErrInput, "a replay agent plays in its own run's scenario: drop --scenario and --seed")
	}
	file, err := a.readRun(source)
	if err != nil {
		return err
	}
	if file.Run.Spec.Task != taskOpenFront || file.Run.Spec.Mode != modeHarness {
		return record.Errorf(record.ErrInput, "%s holds no picks from a menu", source)
	}
	spec.Settings = file.Run.Spec.Settings
	spec.Where, err = gameFor(file.Run, spec.Where)
	return err
}
