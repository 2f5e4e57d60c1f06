package child

import "syscall"

// A frozen child would not notice that its pipes have closed.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
