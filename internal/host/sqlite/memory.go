package sqlite

import (
	"math"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/reckon/reckon/internal/host"
)

const (
	pointerSize = unsafe.Sizeof(uintptr(0))
	valueSize   = unsafe.Sizeof(lib.Tsqlite3_value{})
	// transient is SQLITE_TRANSIENT: SQLite copies the bytes.
	transient = ^uintptr(0)
)

// at views memory that SQLite allocated, outside Go's heap, as a T.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// array views n consecutive values in SQLite's memory.
func array[T any](address uintptr, n int32) []T { return unsafe.Slice(at[T](address), n) }

// borrow views n bytes of SQLite's memory as a string.
func borrow(address uintptr, n int32) string { return unsafe.String(at[byte](address), n) }

// callback returns a top-level function as the translated C expects a function
// pointer. A closure would not do: nothing would keep it alive.
func callback[F any](f F) uintptr { return *(*uintptr)(unsafe.Pointer(&f)) }

// buffer is reusable memory that SQLite may point into.
type buffer struct {
	address uintptr
	size    int
}

// hold copies s into the buffer, ending it with a NUL, and returns its address.
// The address is 0 when memory has run out.
func (b *buffer) hold(tls *libc.TLS, s string) uintptr {
	if len(s) >= b.size {
		b.release(tls)
		size := max(len(s)+len(s)/4, 64) + 1
		if b.address = libc.Xmalloc(tls, libc.Tsize_t(size)); b.address == 0 {
			return 0
		}
		b.size = size
	}
	memory := unsafe.Slice(at[byte](b.address), len(s)+1)
	memory[copy(memory, s)] = 0
	return b.address
}

func (b *buffer) release(tls *libc.TLS) {
	libc.Xfree(tls, b.address)
	*b = buffer{}
}

// length is the byte count to give SQLite, which refuses one past its limit.
func length(s string) int32 { return int32(min(len(s), math.MaxInt32)) }

// readValue converts a sqlite3_value. It reads the structure itself, because
// the accessor functions cost more than stepping the statement does.
func readValue(tls *libc.TLS, address uintptr) host.Value {
	v := at[lib.Tsqlite3_value](address)
	switch flags := v.Fflags; {
	case flags&lib.MEM_Null != 0:
		return host.Null
	case flags&lib.MEM_IntReal != 0:
		return host.Real(float64(int64(math.Float64bits(v.Fu.Fr))))
	case flags&lib.MEM_Real != 0:
		return host.Real(v.Fu.Fr)
	case flags&lib.MEM_Int != 0:
		return host.Integer(int64(math.Float64bits(v.Fu.Fr)))
	case flags&lib.MEM_Str != 0 && v.Fenc == lib.SQLITE_UTF8 && flags&lib.MEM_Blob == 0:
		return host.Text(borrow(v.Fz, v.Fn))
	case lib.Xsqlite3_value_type(tls, address) == lib.SQLITE_TEXT:
		text := lib.Xsqlite3_value_text(tls, address)
		return host.Text(borrow(text, lib.Xsqlite3_value_bytes(tls, address)))
	default:
		blob := lib.Xsqlite3_value_blob(tls, address)
		return host.Blob(borrow(blob, lib.Xsqlite3_value_bytes(tls, address)))
	}
}

// readArgs converts a callback's arguments, reusing dst.
func readArgs(tls *libc.TLS, dst []host.Value, argc int32, argv uintptr) []host.Value {
	dst = dst[:0]
	for _, address := range array[uintptr](argv, argc) {
		dst = append(dst, readValue(tls, address))
	}
	return dst
}
