package parquetfile

import (
	"bytes"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func TestPagesAreMeasuredUnpackedAndOneAtATime(t *testing.T) {
	type row struct {
		Text string `parquet:",plain"`
	}
	// Twenty pages of 1 MB, then one of 5 MB, all of which pack into little.
	var out bytes.Buffer
	w := parquet.NewGenericWriter[row](&out, parquet.Compression(&parquet.Zstd), parquet.PageBufferSize(1))
	for i := range 21 {
		if _, err := w.Write([]row{{strings.Repeat("x", (1+i/20*4)<<20)}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	data := bytes.NewReader(out.Bytes())
	file, err := parquet.OpenFile(data, data.Size())
	if err != nil {
		t.Fatal(err)
	}
	if err := checkPages(data, file.Metadata().RowGroups, 6<<20); err != nil {
		t.Error(err)
	}
	if err := checkPages(data, file.Metadata().RowGroups, 4<<20); err == nil || !strings.Contains(err.Error(), "needs 5 MB") {
		t.Errorf("got %v, want a refusal of 5 MB", err)
	}
}
