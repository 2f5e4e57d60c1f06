package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"net"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
	"github.com/ofb-project/ofb/train"
	"github.com/ofb-project/ofb/train/openenv"
)

const (
	// servePort is the one that OpenEnv's servers usually have.
	servePort     = 8000
	tokenVariable = "OFB_SERVE_TOKEN" //nolint:gosec // it is only a name
)

var goodToken = regexp.MustCompile(`^[A-Za-z0-9._~+=-]{16,}$`)

type serveFlags struct {
	train.Config
	driver          string
	host            string
	port            uint16
	scenarios, sets []string
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve episodes with rewards to trainers, over OpenEnv",
		Long: "Serve speaks OpenEnv until Ctrl+C. A client resets to a scenario and seed or to a position, and sends\n" +
			"its model's replies, which are guarded and verified like any other. Rewards add up to the score.\n" +
			"Off loopback it needs a token: $" + tokenVariable + ", or else a new one in the address that it prints.",
		Example: "  ofb serve --game ~/openfront\n  ofb serve --game ~/openfront --scenario mine.yaml --episodes 32 --host 0.0.0.0",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), f) },
	}
	fs := cmd.Flags()
	fs.StringVar(&f.host, "host", "127.0.0.1", "`ADDRESS` to listen on")
	fs.Uint16Var(&f.port, "port", servePort, "`PORT` to listen on; 0 picks a free one")
	fs.IntVar(&f.Limit, "episodes", train.DefaultLimit, "play at most `N` episodes at once")
	fs.StringArrayVar(&f.scenarios, "scenario", nil, "the default scenario, by `NAME` or file; repeat it to serve more files (default japan, or practice without a game)")
	fs.StringArrayVar(&f.sets, "positions", nil, "serve the positions that ofb mine put in `FILE`; may be repeated")
	choiceVar(fs, &a.condition.Memory, "memory", "", "what the model is shown of its past, unless reset says otherwise (default recent)", memory.Kinds...)
	fs.StringVar(&a.condition.Prompt, "prompt", "", "replace the model's instructions with the text in `FILE`")
	fs.BoolVar(&f.Keep, "keep", false, "store each episode as a run, unless reset says otherwise")
	fs.BoolVar(&f.AllowTest, "allow-test", false, "also serve the seeds and positions of the suites hard and positions")
	a.gameFlag(fs)
	// Playwright passes each call through Node, which adds much to a step of a quick match.
	choiceVar(fs, &f.driver, "driver", browser.CDP, "what drives the browser", browser.Playwright, browser.CDP)
	return cmd
}

func (a *app) serve(ctx context.Context, f serveFlags) error {
	token := a.env(tokenVariable)
	switch {
	case f.Limit < 1 || f.Limit > eval.MaxJobs:
		return record.BadInput("--episodes takes 1 to %d", eval.MaxJobs)
	case token != "" && !goodToken.MatchString(token):
		return record.BadInput("%s must have 16 or more letters, digits or any of ._~+=-", tokenVariable)
	}
	if err := a.configure(ctx, &f); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(strings.Trim(f.host, "[]"), strconv.Itoa(int(f.port))))
	if err != nil {
		return record.BadInput("%w (choose another --port or --host)", err)
	}
	defer listener.Close()
	// A browser that cannot start is the user's to hear of, now, and not the client's later.
	if err := a.job.Browsers.Use(ctx, func(*browser.Browser) error { return nil }); err != nil {
		return err
	}
	address := listener.Addr().(*net.TCPAddr).AddrPort()
	url := urlOf(address)
	if token == "" && !address.Addr().IsLoopback() {
		token = rand.Text()
		url += openenv.TokenPath + token
	}
	if a.json {
		_ = a.PrintJSON(map[string]string{"url": url}) // strings always marshal
	} else {
		a.Printf("%s\n", url)
	}
	if err := a.closeOutput(nil); err != nil { // the address is of use only now
		return err
	}
	episodes := train.New(f.Config)
	defer episodes.Close()
	if f.Spec.Where == "" {
		a.Note("This is the practice arena, not OpenFront: pass --game for the real game.")
	}
	a.Notef("Serving up to %s at once, of %s by default. Ctrl+C stops.", count(f.Limit, "episode"), f.Scenarios[0].Name)
	return (&openenv.Server{Episodes: episodes, Token: secret.New(token), Patience: openenv.DefaultPatience}).Serve(ctx, listener)
}

// urlOf names the machine where a server listens on all its addresses.
func urlOf(address netip.AddrPort) string {
	host := address.Addr().Unmap().String()
	if address.Addr().Unmap().IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(name, "localhost")
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(int(address.Port())))
}

// configure takes whatever names a path from the flags, never from a client.
func (a *app) configure(ctx context.Context, f *serveFlags) (err error) {
	a.job.Browsers.Options.Driver = f.driver
	f.Job, f.Data = a.job, &a.data
	f.Job.Hooks.Notify = a.Note
	if f.scenarios == nil {
		f.scenarios = []string{""}
	}
	for _, name := range f.scenarios {
		spec, s, err := a.match(name, "")
		if err == nil {
			err = s.Blame(a.checkTask(ctx, spec))
		}
		if err != nil {
			return err
		}
		if serves(f.Scenarios, s.Name) {
			return record.BadInput("two scenarios are called %s: a client could not tell them apart", s.Name)
		}
		f.Spec, f.Scenarios = spec, append(f.Scenarios, s)
	}
	for _, builtin := range scenario.Builtins() {
		if (builtin.Map == scenario.PracticeMap) == (f.Spec.Where == "") && !serves(f.Scenarios, builtin.Name) {
			_, s, err := a.match(builtin.Name, "")
			if err != nil {
				return err
			}
			f.Scenarios = append(f.Scenarios, s)
		}
	}
	f.Positions = map[string]position.Position{}
	for _, name := range append([]string{position.Builtin}, f.sets...) {
		set, err := position.Load(name, "")
		if err != nil {
			return err
		}
		for _, p := range set.Positions {
			f.Positions[p.Name()] = p
		}
	}
	f.Spec.Agent, f.Spec.Limits = train.Kind.Name, record.Limits{} // ofb does not see the client's bill
	if err = a.condition.Apply(a.job.Registry, &f.Spec); err == nil && f.Keep {
		_, err = a.data.Open()
	}
	return err
}

func serves(scenarios []tasks.Scenario, name string) bool {
	return slices.ContainsFunc(scenarios, func(s tasks.Scenario) bool { return s.Name == name })
}
