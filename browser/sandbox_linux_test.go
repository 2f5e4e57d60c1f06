package browser

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The browser here ends as Chromium does under AppArmor: its message, and then a long trace.
func TestABrowserWithoutASandboxIsGivenItsCure(t *testing.T) {
	const script = `#!/bin/sh
echo '[7:7:0425/163136.680338:FATAL:zygote_host_impl_linux.cc(132)] No usable sandbox! If you are running on Ubuntu 23.10+ or another Linux distro' >&2
seq -f '#%g 0x55d5c0a1b2c3 base::debug::StackTrace::StackTrace()' 40 >&2
exit 133
`
	path := filepath.Join(t.TempDir(), "Ann's chrome")
	check(t, os.WriteFile(path, []byte(script), 0o700))
	for _, driver := range drivers {
		_, err := Launch(t.Context(), Options{Driver: driver, Path: path})
		if err == nil || errors.Is(err, ErrCrashed) || !strings.Contains(err.Error(), "AppArmor") || !strings.Contains(err.Error(), "/Ann*s*chrome flags=(unconfined)") {
			t.Errorf("%s: error = %v", driver, err)
		}
	}
}
