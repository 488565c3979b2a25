package exporter

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"

	"github.com/reckon/reckon/internal/files/scratch"
	"github.com/reckon/reckon/internal/host"
)

// recordSize is that of a spooled value: its kind, and its bits or the length
// of the bytes that follow.
const recordSize = 9

// twice gives every row first to study and then, after ready, to write. A
// format that declares its types needs both passes, and a source may be costly
// or random, so its rows wait in a temporary file instead of being read again.
func (t table) twice(study func(row []host.Value) error, ready func() error, write func(row []host.Value) error) error {
	file, err := scratch.Create()
	if err != nil {
		return err
	}
	defer file.Discard()
	out, rows := bufio.NewWriterSize(file, 256<<10), 0
	err = t.each(func(row []host.Value) error {
		for _, v := range row {
			bits := uint64(len(v.Bytes()))
			switch v.Kind {
			case host.KindInteger:
				bits = uint64(v.Int())
			case host.KindReal:
				bits = math.Float64bits(v.Float())
			}
			out.Write(binary.LittleEndian.AppendUint64(append(out.AvailableBuffer(), byte(v.Kind)), bits))
			out.WriteString(v.Bytes())
		}
		rows++
		return study(row)
	})
	if err == nil {
		err = out.Flush()
	}
	if err == nil {
		err = ready()
	}
	if err != nil {
		return err
	}
	in, row := bufio.NewReaderSize(io.NewSectionReader(file, 0, math.MaxInt64), 256<<10), make([]host.Value, len(t.Columns))
	for n := range rows {
		if n%4096 == 0 && t.conn.Interrupted() {
			return host.ErrInterrupted
		}
		for i := range row {
			if row[i], err = readSpooled(in); err != nil {
				return err
			}
		}
		if err := write(row); err != nil {
			return err
		}
	}
	return nil
}

func readSpooled(in *bufio.Reader) (host.Value, error) {
	record, err := in.Peek(recordSize)
	if err != nil {
		return host.Null, err
	}
	kind, bits := host.Kind(record[0]), binary.LittleEndian.Uint64(record[1:])
	_, _ = in.Discard(recordSize)
	switch kind {
	case host.KindNull:
		return host.Null, nil
	case host.KindInteger:
		return host.Integer(int64(bits)), nil
	case host.KindReal:
		return host.Real(math.Float64frombits(bits)), nil
	}
	bytes := make([]byte, bits)
	_, err = io.ReadFull(in, bytes)
	if kind == host.KindBlob {
		return host.Blob(string(bytes)), err
	}
	return host.Text(string(bytes)), err
}
