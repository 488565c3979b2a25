package exporter_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/host/sqlite"
)

func TestParquetTypesComeFromEveryRow(t *testing.T) {
	db, err := sqlite.Open(":memory:", sqlite.Create)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const rows, change = 18_000, 17_000 // both past the first batch
	for _, e := range []struct{ early, late, want string }{
		{"7", "8", "INT64 7 8"},
		{"7", "2.5", "DOUBLE 7 2.5"},
		{"0.1", "'tbd'", "BYTE_ARRAY 0.1 tbd"},
		{"-9e999", "9007199254740993", "BYTE_ARRAY -Inf 9007199254740993"},
		{"NULL", "'1970-01-03'", "INT32 <null> 2"},
		{"'2024-02-29'", "'soon'", "BYTE_ARRAY 2024-02-29 soon"},
		{"''", "x'41'", "BYTE_ARRAY  A"},
	} {
		query := fmt.Sprintf("WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT %d) SELECT i, iif(i < %d, %s, %s) AS v FROM n",
			rows, change, e.early, e.late)
		var out bytes.Buffer
		summary, err := exporter.Write(db, &out, exporter.Options{Format: "parquet"}, exporter.Source{Text: query})
		if err != nil {
			t.Fatal(err)
		}
		read := make([]parquet.Row, rows)
		reader := parquet.NewReader(bytes.NewReader(out.Bytes()))
		for i := range read {
			_, _ = reader.ReadRows(read[i : i+1])
			read[i] = read[i].Clone()
			if len(read[i]) == 0 || read[i][0].Int64() != int64(i) {
				t.Fatalf("%s then %s: row %d is %v", e.early, e.late, i, read[i])
			}
		}
		got := fmt.Sprint(read[change][1].Kind(), " ", read[change-1][1].String(), " ", read[change][1].String())
		if got != e.want || summary.Rows != rows || reader.NumRows() != rows {
			t.Errorf("%s then %s: got %s in %d rows, want %s in %d", e.early, e.late, got, reader.NumRows(), e.want, rows)
		}
	}
}
