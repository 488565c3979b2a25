//go:build unix

package console

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// lockFolder takes an advisory lock, and reports false if another process
// keeps it from that for a moment. Where the file system has no such locks it
// reports true.
func lockFolder(path string, exclusive bool) (unlock func(), ok bool) {
	folder, err := os.Open(path)
	if err != nil {
		return func() {}, true
	}
	how, tries := syscall.LOCK_SH, 500
	if exclusive {
		how, tries = syscall.LOCK_EX, 5
	}
	for ; !ok && tries > 0; tries-- {
		ok = !errors.Is(syscall.Flock(int(folder.Fd()), how|syscall.LOCK_NB), syscall.EWOULDBLOCK)
		if !ok {
			time.Sleep(time.Millisecond)
		}
	}
	return func() { _ = folder.Close() }, ok
}
