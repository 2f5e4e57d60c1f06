package main

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/queue"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/host"
)

// queueURL is the value of --queue. It may hold a password, so it is a secret from the start.
type queueURL struct{ secret.Value }

func (*queueURL) Type() string   { return "URL" }
func (*queueURL) String() string { return "" }

func (u *queueURL) Set(text string) error {
	u.Value = secret.New(text)
	return nil
}

func (a *app) openQueue(ctx context.Context, url queueURL) (*queue.Queue, error) {
	config, err := queue.Parse(url.Reveal(), a.env("PGPASSWORD"))
	if err != nil {
		return nil, err
	}
	return queue.Open(ctx, config, a.Note)
}

type workerFlags struct {
	queue.Worker
	url          queueURL
	agents, keys []string
}

func (a *app) workerCommand() *cobra.Command {
	var f workerFlags
	cmd := &cobra.Command{
		Use:   "worker --queue URL",
		Short: "Play the trials that `ofb eval --queue` has queued",
		Long: "Worker plays queued matches with this machine's game and keys, until it is stopped. It then hands them back.\n" +
			"It takes only those that are the same here: the engine, the map, the rules and ofb's protocol.\n" +
			"A maker's key goes to that maker alone, and OFB_API_KEY to OFB_BASE_URL alone, whatever is queued.",
		Example: "  ofb worker --queue postgres://ofb@HOST/ofb --game ~/openfront\n" +
			"  ofb worker --queue postgres://ofb@HOST/ofb --game ~/openfront --allow 'exec:python3 agent.py'",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.work(cmd.Context(), &f) },
	}
	fs := cmd.Flags()
	fs.Var(&f.url, "queue", "the PostgreSQL database, such as postgres://USER@HOST/DATABASE; its password may be in $PGPASSWORD")
	_ = cmd.MarkFlagRequired("queue") // it exists
	a.gameFlag(fs)
	fs.IntVarP(&f.Jobs, "jobs", "j", 0, "play `N` matches at once (default by cores, memory and agent)")
	fs.StringArrayVar(&f.agents, "allow", nil, "give leave to run the queued `AGENT` exec:COMMAND, in this folder, or to read replay:FILE; may be repeated")
	fs.StringArrayVar(&f.AgentEnv, "agent-env", nil, "give leave to pass the secret variable `NAME` to an exec: agent; may be repeated")
	fs.StringArrayVar(&f.keys, "key-env", nil, "send the key in a variable to one server: `NAME=URL`; may be repeated")
	a.browserFlags(fs)
	return cmd
}

func (a *app) work(ctx context.Context, f *workerFlags) (err error) {
	if err := cmp.Or(a.checkJobs(f.Jobs), a.keys.Confine(f.keys), f.allow()); err != nil {
		return err
	}
	f.Job, f.Dir = a.job, a.data.Dir
	if f.ProgramDir, err = os.Getwd(); err != nil {
		return err
	}
	if f.Machine, err = a.machine(); err != nil {
		return err
	}
	game, err := host.Open(ctx, f.Machine.Where) // a wrong folder is told of here, and not match by match
	if err != nil {
		return err
	}
	_ = game.Close() // nothing was played
	q, err := a.openQueue(ctx, f.url)
	if err != nil {
		return err
	}
	defer q.Close()
	return f.Run(ctx, q)
}

func (f *workerFlags) allow() error {
	for _, text := range f.agents {
		agent := record.Agent(strings.TrimSpace(text))
		switch kind := agent.Kind(); {
		case agent.Arg() == "" || kind != record.ProgramAgent && kind != record.ReplayAgent:
			return record.BadInput("--allow takes exec:COMMAND, as `ofb eval` is given it, or replay:FILE")
		case kind == record.ReplayAgent:
			agent = agent.With(textfile.ExpandHome(agent.Arg()))
		}
		f.Allow = append(f.Allow, agent)
	}
	for _, name := range f.AgentEnv {
		if strings.Contains(name, "=") {
			return record.BadInput("--agent-env takes a variable's name, not its value")
		}
	}
	return nil
}

func (a *app) checkJobs(jobs int) error {
	if a.flags.Changed("jobs") && (jobs < 1 || jobs > eval.MaxJobs) {
		return record.BadInput("--jobs takes 1 to %d", eval.MaxJobs)
	}
	return nil
}
