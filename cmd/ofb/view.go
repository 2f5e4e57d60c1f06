package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"

	opener "github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/viewer"
)

// viewerPort is tried first, so that links to decisions outlive a restart.
const viewerPort = 7310

func (a *app) viewCommand() *cobra.Command {
	var port uint16
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "view [RUN]",
		Short: "Browse runs, decisions and reports in your browser",
		Long: "Serves the viewer on this machine only, until Ctrl+C. It needs neither the game nor\n" +
			"the network, changes no run, and follows those that are under way. The address that\n" +
			"it prints holds a token, without which other users of the machine are refused.",
		Example: "  ofb view\n  ofb view last",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			page, err := a.firstPage(args)
			if err != nil {
				return err
			}
			listener, err := listenLocally(cmd.Context(), port, cmd.Flags().Changed("port"))
			if err != nil {
				return err
			}
			token, err := viewer.Token(a.data.Dir)
			if err != nil {
				a.Notef("This address lasts only until ofb view stops, since its token cannot be kept: %v.", err)
			}
			server, origin := viewer.New(&a.data, token), "http://"+listener.Addr().String()
			url := origin + server.Path() + page
			if a.json {
				_ = a.PrintJSON(map[string]string{"url": url}) // strings always marshal
			} else {
				a.Printf("%s\n", url)
			}
			if err := a.closeOutput(nil); err != nil { // the address is of use only now
				return err
			}
			a.Notef("Showing the runs in %s. Ctrl+C stops.", a.data.Dir)
			if !noOpen && a.LogWidth() > 0 {
				go openInBrowser(origin + server.SingleUsePath() + page)
			}
			return server.Serve(cmd.Context(), listener)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", viewerPort, "loopback `PORT` to listen on; 0 picks a free one, as does the default when it is taken")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the address")
	return cmd
}

// firstPage is the address, after the server's, of the run that args name, if any.
// A fork opens beside its parent.
func (a *app) firstPage(args []string) (string, error) {
	if len(args) == 0 {
		return "", nil
	}
	db, err := a.data.Existing()
	if err != nil {
		return "", err
	}
	run, err := db.Run(args[0])
	if fork := run.Fork; fork != nil {
		if _, err := db.Run(fork.Parent); err == nil { // an imported fork may have come alone
			return fmt.Sprintf("#/compare/%s/%s/%d", fork.Parent, run.ID, fork.At), nil
		}
	}
	return "#/run/" + run.ID, err
}

func listenLocally(ctx context.Context, port uint16, insist bool) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(int(port)))
	switch {
	case err == nil:
		return listener, nil
	case insist:
		return nil, record.BadInput("%w (choose another --port)", err)
	}
	return listenLocally(ctx, 0, true)
}

// openInBrowser may block until the browser exits. If it fails, the printed address still serves.
func openInBrowser(url string) {
	opener.Stdout, opener.Stderr = io.Discard, io.Discard
	_ = opener.OpenURL(url)
}
