package main

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/ofb-project/ofb/record"
)

// lines returns what the user types, and is closed when stdin ends. A read of
// stdin cannot be cancelled, so one reader serves every prompt.
func (a *app) lines() <-chan string {
	if a.typed == nil {
		a.typed = make(chan string)
		go func() {
			defer close(a.typed)
			for scanner := bufio.NewScanner(a.stdin); scanner.Scan(); {
				a.typed <- scanner.Text()
			}
		}()
	}
	return a.typed
}

func (a *app) readLine(ctx context.Context) (string, error) {
	select {
	case line, ok := <-a.lines():
		if !ok {
			return "", record.Errorf(record.ErrInterrupted, "standard input ended while ofb waited for a line")
		}
		return line, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// interactive reports whether a person can be asked.
func (a *app) interactive() bool {
	file, ok := a.stdin.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// confirm asks a person a question. No answer is a no.
func (a *app) confirm(ctx context.Context, question string) bool {
	a.note(question + " [y/N]")
	answer, _ := a.readLine(ctx)
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}
