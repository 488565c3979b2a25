//go:build libreckon

package extension

// #include "shim.h"
import "C"

import (
	"math"
	"unsafe"

	"github.com/reckon/reckon/internal/host"
)

// unpack converts cells into values that borrow their bytes, reusing dst.
func unpack(dst []host.Value, cells []C.cell) []host.Value {
	if cap(dst) < len(cells) {
		dst = make([]host.Value, len(cells))
	}
	dst = dst[:len(cells)]
	for i := range cells {
		switch c := &cells[i]; c._type {
		case C.SQLITE_INTEGER:
			dst[i] = host.Integer(int64(c.bits))
		case C.SQLITE_FLOAT:
			dst[i] = host.Real(math.Float64frombits(uint64(c.bits)))
		case C.SQLITE_TEXT:
			dst[i] = host.Text(borrow(c))
		case C.SQLITE_BLOB:
			dst[i] = host.Blob(borrow(c))
		default:
			dst[i] = host.Null
		}
	}
	return dst
}

func borrow(c *C.cell) string { return unsafe.String(*(**byte)(unsafe.Pointer(&c.bits)), c.size) }

// pack converts a value, and reports whether the cell still needs the address
// of its bytes.
func pack(v host.Value) (c C.cell, bytes bool) {
	// SQLite refuses a size past its limit.
	size := C.int(min(len(v.Bytes()), math.MaxInt32))
	switch v.Kind {
	case host.KindInteger:
		return C.cell{_type: C.SQLITE_INTEGER, bits: C.int64_t(v.Int())}, false
	case host.KindReal:
		return C.cell{_type: C.SQLITE_FLOAT, bits: C.int64_t(math.Float64bits(v.Float()))}, false
	case host.KindText:
		return C.cell{_type: C.SQLITE_TEXT, size: size}, true
	case host.KindBlob:
		return C.cell{_type: C.SQLITE_BLOB, size: size}, true
	default:
		return C.cell{_type: C.SQLITE_NULL}, false
	}
}

// handOver converts a value into a cell whose bytes C must free.
func handOver(v host.Value) C.cell {
	c, bytes := pack(v)
	if bytes {
		c.bits = C.int64_t(uintptr(unsafe.Pointer(C.CString(v.Bytes()))))
	}
	return c
}

// respond runs a callback's work, and leaves its value, error or panic in out.
func respond(out *C.reply, work func() (host.Value, error)) {
	v, err := func() (v host.Value, err error) {
		defer host.Recover(&err)
		return work()
	}()
	out.code = C.SQLITE_OK
	if err != nil {
		out.code, v = C.int(host.ResultCode(err)), host.Text(err.Error())
	}
	out.value = handOver(v)
}
