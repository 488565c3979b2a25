//go:build libreckon

// Command libreckon is reckon as a loadable SQLite extension:
//
//	go build -tags libreckon -buildmode=c-shared -o reckon.so ./cmd/libreckon
package main

// #include <stdlib.h>
import "C"

import (
	"unsafe"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/extension"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/sqlfuncs"
)

// reckonRegister adds the catalog to a connection. It returns NULL, or a
// message for the caller to free.
//
//export reckonRegister
func reckonRegister(db unsafe.Pointer) *C.char {
	if err := register(extension.Attach(db)); err != nil {
		return C.CString(err.Error())
	}
	return nil
}

func register(conn *extension.Conn) (err error) {
	defer host.Recover(&err)
	return sqlfuncs.Register(conn, sqlfuncs.Hooks{Note: func(text string) { extension.Log(note.Printable(text)) }})
}

func main() {}
