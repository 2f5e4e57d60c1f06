package browser

import (
	"fmt"
	"path/filepath"
	"regexp"
)

// noSandbox matches Chromium's last words when it may not make a user namespace. It says the second if it has a setuid helper that root does not own.
var noSandbox = regexp.MustCompile(`No usable sandbox!|The SUID sandbox helper binary was found, but is not configured correctly`)

// special matches what a shell or AppArmor would read as more than a character of a path.
var special = regexp.MustCompile(`[^\w/.+-]`)

// sandboxError is no ErrCrashed, since starting again cannot help.
func sandboxError(path string) error {
	if file, err := filepath.EvalSymlinks(path); err == nil {
		path = file // AppArmor knows a program by its real path
	}
	profile := "abi <abi/4.0>, profile ofb-chromium " + special.ReplaceAllString(path, "*") + " flags=(unconfined) { userns, }"
	return fmt.Errorf("it cannot start its sandbox, since this system keeps user namespaces from it. "+
		"On Ubuntu 23.10 or later, AppArmor does that to any downloaded browser. Install Google Chrome's package, or allow this browser with:\n"+
		"  echo '%s' | sudo tee /etc/apparmor.d/ofb-chromium && sudo service apparmor reload\n"+
		"On Debian, install chromium-sandbox. In a container, allow user namespaces", profile)
}
