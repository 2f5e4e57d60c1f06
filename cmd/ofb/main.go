// Command ofb lets a language model play OpenFront in a real browser, and proves what happened.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
)

// exitAfterSignal is how long a command may take to wind down after Ctrl-C.
// A run that is cut short by it still reads as interrupted, and resumes.
const exitAfterSignal = 2800 * time.Millisecond

func main() {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	os.Exit(execute(system{
		args: os.Args[1:], environ: os.Environ(),
		stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr,
		signals: signals,
	}))
}

// system is all that ofb takes from its process. Commands use nothing else.
type system struct {
	args, environ  []string
	stdin          io.Reader
	stdout, stderr io.Writer
	signals        <-chan os.Signal
	// lend, if set, gives a browser that outlives the command, which then starts none.
	lend func(context.Context, browser.Options) (*browser.Browser, error)
}

// Exit codes.
const (
	exitOK          = 0
	exitRejected    = 1 // the verifier says no
	exitInput       = 2 // bad usage or input
	exitFault       = 3 // the browser, the game or the provider
	exitLimit       = 4
	exitInterrupted = 130
)

func exitCode(err error) int {
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, record.ErrInterrupted), errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, record.ErrRejected):
		return exitRejected
	case errors.Is(err, record.ErrInput):
		return exitInput
	case errors.Is(err, record.ErrLimit):
		return exitLimit
	}
	return exitFault
}

// execute runs one command line and returns its exit code. The first signal
// cancels the command; it is abandoned after a second, or if it is slow to end.
func execute(sys system) int {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	code := make(chan int, 1)
	app := newApp(sys)
	go func() { code <- exitCode(app.execute(ctx)) }()

	select {
	case c := <-code:
		return c
	case s := <-sys.signals:
		cancel(record.Errorf(record.ErrInterrupted, "interrupted by a signal (%s)", s))
	}
	select {
	case c := <-code:
		return c
	case <-sys.signals:
	case <-time.After(exitAfterSignal):
	}
	app.Out.Abandon()
	return exitInterrupted
}
