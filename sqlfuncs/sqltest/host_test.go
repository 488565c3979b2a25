package sqltest_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// These tests hold whichever host is built to the contract of package host.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func scalar(name string, f host.ScalarFunc) host.Scalar {
	return host.Scalar{Name: name, New: func() host.ScalarFunc { return f }}
}

func table(name string, f host.TableFunc) host.Table {
	return host.Table{Name: name, Columns: []string{"n", "value"}, Args: []string{"rows", "value"}, New: func() host.TableFunc { return f }}
}

func TestValuesCrossUnchanged(t *testing.T) {
	db := sqltest.Open(t)
	must(t, db.CreateScalar(scalar("last_of", func(args []host.Value, _ uint64) (host.Value, error) { return args[len(args)-1], nil })))
	must(t, db.CreateTable(table("copies", func(args []host.Value) (host.Rows, error) {
		return host.Indexed(int(args[0].Int()), func(i int, row []host.Value) { row[0], row[1] = host.Integer(i), args[1] }), nil
	})))
	for _, v := range []host.Value{
		host.Null, host.Integer(int64(-1 << 63)), host.Real(3), host.Real(5e-324), host.Text(""), host.Text("a\x00é"),
		host.Blob(""), host.Blob("\x00\xff"), host.Text(strings.Repeat("long", 1<<15)),
	} {
		// The counts straddle the size of the extension's batches.
		for _, count := range []int{0, 1, 127, 128, 129, 256} {
			rows, err := host.Query(db, "SELECT n, value, arg_value, last_of("+strings.Repeat("n, ", 120)+"?2) FROM copies(?1, ?2)", host.Integer(count), v)
			if err != nil || len(rows) != count {
				t.Fatalf("%.20q: got %d rows and error %v, want %d", v, len(rows), err, count)
			}
			for i, row := range rows {
				if row[0] != host.Integer(i) || row[1] != v || row[2] != v || row[3] != v {
					t.Fatalf("row %d: got %.20q, want kind %d, %.20q", i, row, v.Kind, v)
				}
			}
		}
	}
}

type panicky struct{}

func (panicky) Step([]host.Value) error    { panic("step") }
func (panicky) Inverse([]host.Value) error { panic("inverse") }
func (panicky) Value() (host.Value, error) { panic("value") }

func TestPanicIsAnErrorAndLeavesNoLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "work.db")
	db, other := sqltest.OpenFile(t, path), sqltest.OpenFile(t, path)
	db.Exec("CREATE TABLE t(x); INSERT INTO t VALUES (1)")
	must(t, db.CreateScalar(scalar("in_scalar", func([]host.Value, uint64) (host.Value, error) { panic("scalar") })))
	must(t, db.CreateAggregate(host.Aggregate{Name: "in_group", New: func() host.Accumulator { return panicky{} }}))
	must(t, db.CreateTable(table("in_rows", func(args []host.Value) (host.Rows, error) {
		rows := make([]int, args[0].Int())
		return host.Indexed(len(rows)+1, func(i int, row []host.Value) { row[0] = host.Integer(rows[i]) }), nil
	})))
	for _, query := range []string{"in_scalar(x) FROM t", "in_group(x) FROM t", "in_group(x) FROM t WHERE 0", "n FROM in_rows(-1)", "n FROM t, in_rows(1000)"} {
		db.WantError("INSERT INTO t SELECT "+query, "internal error")
		other.Exec("PRAGMA busy_timeout = 0; UPDATE t SET x = x + 1")
	}
	db.Want("SELECT * FROM t", "6")
}

func TestInterruptIsSeenInsideAFunction(t *testing.T) {
	db := sqltest.Open(t)
	must(t, db.CreateScalar(scalar("stop", func([]host.Value, uint64) (host.Value, error) {
		before := db.Interrupted()
		db.Interrupt()
		if before || !db.Interrupted() {
			return host.Null, nil
		}
		return host.Null, host.ErrInterrupted
	})))
	if _, err := db.Try("SELECT stop()"); !errors.Is(err, host.ErrInterrupted) {
		t.Errorf("got %v, want an interrupt", err)
	}
	db.Want("SELECT 1", "1")
}

func TestManyConnectionsFitAndPredictAtOnce(t *testing.T) {
	var running sync.WaitGroup
	for slope := range 12 {
		db := sqltest.Open(t)
		db.Exec(fmt.Sprintf(`CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
			SELECT i * 37 %% 101 AS x, 5 + %d * (i * 37 %% 101) AS y FROM n`, slope+1))
		running.Go(func() {
			for _, fit := range []string{"m5p_fit", "linear_fit", "lms_fit"} {
				rows, err := db.Try("SELECT predict(model_save('m', " + fit + "('t', 'y')), 'x', 10), mae(actual, prediction) FROM predict_rows(" + fit + "('t', 'y'), 't')")
				if want := float64(15 + 10*slope); err != nil || !sqltest.Near(rows[0][0].Float(), want, 1e-4) || rows[0][1].Float() > 1e-2 {
					t.Errorf("%s: got %v and error %v, want %v and no error", fit, rows, err, want)
				}
			}
		})
	}
	running.Wait()
}
