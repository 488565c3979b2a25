package sqlite

import (
	"math"
	"strconv"
	"sync"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// speller is the memory in which the engine spells reals, for any goroutine.
var speller struct {
	sync.Mutex
	tls          *libc.TLS
	format       buffer
	text, values uintptr
}

// AppendReal spells x as SQL's CAST(x AS TEXT) does, with the digits that it takes to read back exactly.
func AppendReal(dst []byte, x float64) []byte {
	// Most stored numbers have few digits, and print as the decimal that they are nearest to.
	size := math.Abs(x)
	millionths := math.RoundToEven(size * 1e6)
	if size >= 1e-4 && size < 1e7 && millionths/1e6 == size {
		if x < 0 {
			dst = append(dst, '-')
		}
		return appendMillionths(dst, uint64(millionths))
	}
	const room = 32
	speller.Lock()
	defer speller.Unlock()
	if speller.tls == nil {
		speller.tls = libc.NewTLS()
		speller.format.hold(speller.tls, "%!.17g")
		speller.text, speller.values = speller.tls.Alloc(room), speller.tls.Alloc(room)
	}
	*at[float64](speller.values) = x
	lib.Xsqlite3_snprintf(speller.tls, room, speller.text, speller.format.address, speller.values)
	return append(dst, borrow(speller.text, int32(libc.Xstrlen(speller.tls, speller.text)))...)
}

func appendMillionths(dst []byte, n uint64) []byte {
	dst = append(strconv.AppendUint(dst, n/1e6, 10), '.')
	for part := uint32(n % 1e6); ; {
		dst = append(dst, byte('0'+part/1e5))
		part = part % 1e5 * 10
		if part == 0 {
			return dst
		}
	}
}
