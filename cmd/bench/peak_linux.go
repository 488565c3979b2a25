package main

import (
	"os"
	"syscall"
)

// peakMB is the most memory that a finished process held.
func peakMB(state *os.ProcessState) int { return int(state.SysUsage().(*syscall.Rusage).Maxrss / 1024) }
