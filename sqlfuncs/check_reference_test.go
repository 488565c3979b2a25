package sqlfuncs_test

import (
	"fmt"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// openShuffledSiP returns SiP's tasks in a table t whose place, from 0, has nothing to do with time.
func openShuffledSiP(t *testing.T) *sqltest.DB {
	db := sqltest.Open(t)
	db.LoadCSV("sip", sqltest.Reference(t, "raw/Sip-task-info.csv"))
	db.Exec(`CREATE TABLE t AS SELECT row_number() OVER (ORDER BY TaskNumber * 2654435761 % 4294967296) - 1 AS place,
			'p' || AssignedToID AS who, Priority, Category, SubCategory, HoursEstimate, HoursActual
		FROM sip WHERE StatusCode IN ('FINISHED', 'COMPLETED', 'RELEASED') AND HoursActual > 0 GROUP BY TaskNumber;
		CREATE INDEX t_place ON t (place)`)
	return db
}

func TestCheckOnSiP(t *testing.T) {
	db := openShuffledSiP(t)
	rows := func(first, n int, factor string) string {
		return fmt.Sprintf("SELECT who, Priority, Category, SubCategory, HoursEstimate, %s * HoursActual AS hours FROM t WHERE place BETWEEN %d AND %d",
			factor, first, first+n-1)
	}
	const histories, learnt, samples, size = 4, 500, 50, 30
	alarms, caught := 0, 0
	for h := range histories {
		db.Rows("SELECT model_save('m', auto_fit(?, 'hours'))", rows(h*learnt, learnt, "1"))
		for s := range samples {
			first := histories*learnt + (h*samples+s)*size
			if db.Text(failures, rows(first, size, "1")) != "" {
				alarms++
			}
			if db.Text(failures, rows(first, size, "2")) != "" {
				caught++
			}
		}
	}
	const runs = histories * samples
	t.Logf("%d false alarms and %d doublings caught, of %d", alarms, caught, runs)
	if alarms > runs/20 || caught < runs*19/20 {
		t.Errorf("%d false alarms and %d doublings caught, of %d", alarms, caught, runs)
	}
}

// Each task gets the person of another, so that people cannot differ.
func TestAuditOnSiP(t *testing.T) {
	db := openShuffledSiP(t)
	const runs, size = 100, 400
	branded := 0
	for run := range runs {
		source := fmt.Sprintf(`SELECT b.who, a.HoursActual AS took, a.HoursEstimate AS guess FROM t AS a JOIN t AS b ON b.place = a.place + %d
			WHERE a.place BETWEEN %d AND %d`, size+run, 70*run, 70*run+size-1)
		if db.Text(singledOut, source) != "" {
			branded++
		}
	}
	t.Logf("someone was singled out in %d of %d runs", branded, runs)
	if branded > runs/10 {
		t.Errorf("someone was singled out in %d of %d runs", branded, runs)
	}
	db.Want("SELECT round(1.0 * n_equal / n, 2) FROM audit_estimates('t', 'HoursActual', 'HoursEstimate')", "0.37")
}
