package exporter_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/files/importer"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

// values draws the values of one column, from those that the format can carry.
func values(t *rapid.T, format string) *rapid.Generator[host.Value] {
	pieces := []string{"a", "Zoë", "語", "😀", " ", "\t", "\n", ",", ";", "|", `"`, "'", `\`, "%", "?", "{", "=", "<&", "_x0041_", "12", "NA"}
	delimited := format == "csv" || format == "tsv"
	if !delimited {
		pieces = append(pieces, "\r", "\x1b", "_x0041")
	}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5), func(parts []string) host.Value {
		s := norm.NFC.String(strings.Join(parts, ""))
		if delimited && cell.ShapeOf(s) != cell.LooksWord {
			s += "w"
		}
		return host.Text(s)
	})
	moments := func(layout string) *rapid.Generator[host.Value] {
		return rapid.Map(rapid.Int64Range(-4e9, 8e9), func(s int64) host.Value { return host.Text(time.Unix(s, 0).UTC().Format(layout)) })
	}
	kinds := []*rapid.Generator[host.Value]{
		rapid.Map(rapid.Int64(), host.Integer[int64]), rapid.Map(rapid.Float64(), host.Real), text, moments(time.DateOnly), moments(time.DateTime),
		rapid.Map(rapid.IntRange(1000, 99999), func(n int) host.Value { return host.Real(float64(n) / 1000) }),
	}
	if format == "parquet" {
		kinds = append(kinds, rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) host.Value { return host.Blob(string(b)) }))
	}
	return rapid.OneOf(rapid.Just(host.Null), kinds[rapid.IntRange(0, len(kinds)-1).Draw(t, "kind")])
}

func TestExportThenImportKeepsValues(t *testing.T) {
	for _, format := range []string{"csv", "tsv", "json", "jsonl", "arff", "parquet", "xlsx"} {
		t.Run(format, func(t *testing.T) {
			table := rapid.Custom(func(t *rapid.T) [][]host.Value {
				rows := make([][]host.Value, rapid.IntRange(1, 8).Draw(t, "rows"))
				for range rapid.IntRange(1, 4).Draw(t, "columns") {
					column := values(t, format)
					for i := range rows {
						rows[i] = append(rows[i], column.Draw(t, "value"))
					}
				}
				return rows
			})
			for seed := range 150 {
				if err := roundTrip(t, format, table.Example(seed)); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
		})
	}
}

func roundTrip(t *testing.T, format string, rows [][]host.Value) error {
	db, err := sqlite.Open(":memory:", sqlite.Create)
	if err != nil {
		return err
	}
	defer db.Close()
	names := []string{"a", `"b ""c"""`, `"é,;"`, `"=d"`}[:len(rows[0])]
	if err := host.Exec(db, "CREATE TABLE t("+strings.Join(names, ",")+")"); err != nil {
		return err
	}
	for _, row := range rows {
		if err := host.Exec(db, "INSERT INTO t VALUES (?"+strings.Repeat(",?", len(row)-1)+")", row...); err != nil {
			return err
		}
	}
	var file bytes.Buffer
	if _, err := exporter.Write(db, &file, exporter.Options{Format: format, Raw: true}, exporter.Source{Text: "t"}); err != nil {
		return err
	}
	if _, err := importer.Import(t.Context(), db, importer.Options{}, importer.Input{Path: "back." + format, Reader: bytes.NewReader(file.Bytes())}); err != nil {
		return fmt.Errorf("%w in %.500q", err, file.String())
	}
	got, err := host.Query(db, "SELECT "+strings.Join(names, ",")+" FROM back")
	if format == "csv" || format == "tsv" {
		rows = slices.DeleteFunc(rows, func(row []host.Value) bool {
			return !slices.ContainsFunc(row, func(v host.Value) bool { return !v.IsNull() })
		})
	}
	same := func(a, b host.Value) bool {
		return a == b || a.Kind == host.KindReal && b.Kind == host.KindReal && a.Float() == b.Float() // -0 is 0
	}
	if err == nil && !slices.EqualFunc(got, rows, func(a, b []host.Value) bool { return slices.EqualFunc(a, b, same) }) {
		return fmt.Errorf("got %q, want %q, from %.500q", got, rows, file.String())
	}
	return err
}
