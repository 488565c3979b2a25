//go:build unix

package shell

import (
	"syscall"
	"time"
)

// The program that runs a command line, and its flag for that.
const systemShell, systemShellFlag = "sh", "-c"

// processTimes returns the processor time used so far.
func processTimes() (user, system time.Duration) {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano())
}
