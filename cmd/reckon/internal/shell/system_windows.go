package shell

import (
	"syscall"
	"time"
)

// The program that runs a command line, and its flag for that.
const systemShell, systemShellFlag = "cmd", "/C"

// processTimes returns the processor time used so far.
func processTimes() (user, system time.Duration) {
	var created, exited, inKernel, inUser syscall.Filetime
	process, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(process, &created, &exited, &inKernel, &inUser)
	span := func(t syscall.Filetime) time.Duration {
		return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100
	}
	return span(inUser), span(inKernel)
}
