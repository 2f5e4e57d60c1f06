package main

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func (a *app) scenariosCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scenarios [NAME|FILE]",
		Short: "List the built-in scenarios, or check one and print it in full",
		Example: "  ofb scenarios\n" +
			"  ofb scenarios japan -o mine.yaml            a file to start from\n" +
			"  ofb scenarios mine.yaml --game ~/openfront  also checks its map and spawn",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listScenarios()
			}
			file, err := scenario.Load(args[0], "")
			if err != nil {
				return err
			}
			spec := record.Spec{Task: openfront.Name}
			spec.Settings, _ = json.Marshal(file.Scenario) // it has just been read
			if spec.Machine, err = a.machine(); err == nil && spec.Where != "" && file.Map != scenario.PracticeMap {
				err = file.Locate(a.checkTask(cmd.Context(), spec))
			}
			if err != nil {
				return err
			}
			if a.json {
				return a.PrintJSON(file.Scenario)
			}
			text, err := file.YAML()
			a.Printf("%s", text)
			return err
		},
	}
	cmd.Flags().StringVar(&a.game, "game", "", "check the map and the spawn against the game in `DIR`, or $OFB_GAME")
	return cmd
}

func (a *app) listScenarios() error {
	if a.json {
		return a.PrintJSON(scenario.Builtins())
	}
	rows := [][]string{{"NAME", "MAP", "SEED", "SPAWN", "DIFFICULTY", "NATIONS", "BOTS", "MINUTES", "RULES"}}
	for _, s := range scenario.Builtins() {
		spawn := "from the seed"
		if s.Spawn != nil {
			spawn = fmt.Sprintf("%d, %d", s.Spawn.X, s.Spawn.Y)
		}
		rows = append(rows, []string{
			s.Name, s.Map, s.Seed, spawn, s.Difficulty, strconv.Itoa(s.Nations), strconv.Itoa(s.Bots), strconv.Itoa(s.Minutes), s.Rules,
		})
	}
	a.PrintTable(rows)
	return nil
}
