package schema

import "github.com/reckon/reckon/internal/host"

// The time log. Instants are UTC text such as 2024-03-01T09:30:00Z, so that a
// change of time zone moves nothing; durations are minutes.
const (
	pspPhase = `phase TEXT NOT NULL CONSTRAINT "phase must be analysis, design, code, test or other"
    CHECK (phase IN ('analysis', 'design', 'code', 'test', 'other'))`
	pspProject = `project INTEGER NOT NULL REFERENCES reckon_psp_projects (id) ON DELETE CASCADE`
)

func pspAmount(name, most string) string {
	return name + ` REAL CONSTRAINT "` + name + ` must be from 0 to ` + most + `" CHECK (` + name + ` BETWEEN 0 AND ` + most + `)`
}

func pspInstant(name string) string {
	return name + ` TEXT CONSTRAINT "` + name + ` must be like 2024-03-01T09:30:00Z"` +
		` CHECK (` + name + ` IS strftime('%Y-%m-%dT%H:%M:%SZ', ` + name + `))`
}

// CreateLog adds those of the time log's tables and view that a database lacks,
// which also brings an older log up to date.
// The caller holds a transaction.
func CreateLog(conn host.Conn) error {
	const most = "1000000000"
	for _, statement := range []string{
		`CREATE TABLE IF NOT EXISTS main.reckon_psp_projects (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  person TEXT NOT NULL COLLATE NOCASE CHECK (person <> ''),
  name TEXT NOT NULL COLLATE NOCASE CHECK (name <> ''),
  ` + pspAmount("loc", most) + `,
  ` + pspAmount("planned", most) + `,
  ` + pspAmount("familiarity", "7") + `,
  ` + pspAmount("complexity", "7") + `,
  ` + pspAmount("level", "7") + `,
  ` + pspAmount("actual_loc", most) + `,
  ` + pspInstant("planned_at") + `,
  ` + pspInstant("finished_at") + `,
  UNIQUE (person, name)
)`,
		`CREATE TABLE IF NOT EXISTS main.reckon_psp_predictions (
  ` + pspProject + `,
  phase TEXT NOT NULL CHECK (phase IN ('analysis', 'design', 'code', 'test', 'other', 'total')),
  minutes REAL NOT NULL,
  low REAL NOT NULL,
  high REAL NOT NULL,
  PRIMARY KEY (project, phase),
  CHECK (0 <= low AND low <= minutes AND minutes <= high)
)`,
		`CREATE TABLE IF NOT EXISTS main.reckon_psp_entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  ` + pspProject + `,
  ` + pspPhase + `,
  ` + pspInstant("started_at") + ` NOT NULL,
  ` + pspAmount("minutes", most) + ` NOT NULL,
  ` + pspAmount("interrupt", most) + ` NOT NULL DEFAULT 0,
  comment TEXT NOT NULL DEFAULT '',
  import_key TEXT UNIQUE
)`,
		`CREATE INDEX IF NOT EXISTS main.reckon_psp_entries_project ON reckon_psp_entries (project, phase, minutes)`,
		// minutes is the time counted before running_since, which is NULL in a pause.
		`CREATE TABLE IF NOT EXISTS main.reckon_psp_timers (
  person TEXT NOT NULL COLLATE NOCASE PRIMARY KEY,
  ` + pspProject + `,
  ` + pspPhase + `,
  ` + pspInstant("started_at") + ` NOT NULL,
  ` + pspInstant("running_since") + `,
  ` + pspAmount("minutes", most) + ` NOT NULL DEFAULT 0
)`,
		// An import knows a renamed project by the name that its file still has.
		`CREATE TABLE IF NOT EXISTS main.reckon_psp_former_names (
  ` + pspProject + `,
  name TEXT NOT NULL COLLATE NOCASE,
  PRIMARY KEY (name, project)
)`,
		// The next three tables are missing from a log of the first release until it is written to.
		`CREATE TABLE IF NOT EXISTS main.reckon_psp_notes (
  ` + pspProject + `,
  note TEXT NOT NULL
)`,
		`CREATE INDEX IF NOT EXISTS main.reckon_psp_notes_project ON reckon_psp_notes (project)`,
		// A removed entry waits here for a while, so that it can be restored.
		`CREATE TABLE IF NOT EXISTS main.reckon_psp_removed (
  id INTEGER PRIMARY KEY,
  ` + pspProject + `,
  phase TEXT NOT NULL,
  started_at TEXT NOT NULL,
  minutes REAL NOT NULL,
  interrupt REAL NOT NULL,
  comment TEXT NOT NULL,
  import_key TEXT,
  ` + pspInstant("removed_at") + ` NOT NULL
)`,
		// A request that is sent again gets its first answer, and is not done twice.
		`CREATE TABLE IF NOT EXISTS main.reckon_psp_requests (
  id TEXT NOT NULL PRIMARY KEY,
  answer TEXT NOT NULL,
  ` + pspInstant("done_at") + ` NOT NULL
)`,
		`CREATE VIEW IF NOT EXISTS main.reckon_psp_history AS
SELECT p.id, p.name, p.person,
  row_number() OVER (PARTITION BY p.person ORDER BY p.finished_at, p.id) AS seq,
  p.loc, p.actual_loc, p.planned, p.familiarity, p.complexity, p.level,
  total(e.minutes * (e.phase = 'analysis')) AS analysis,
  total(e.minutes * (e.phase = 'design')) AS design,
  nullif(total(e.minutes * (e.phase = 'code')), 0) AS code,
  total(e.minutes * (e.phase = 'test')) AS test,
  total(e.minutes) AS total
FROM reckon_psp_projects p JOIN reckon_psp_entries e ON e.project = p.id
WHERE p.finished_at IS NOT NULL
GROUP BY p.id`,
	} {
		if err := host.Exec(conn, statement); err != nil {
			return err
		}
	}
	return nil
}

// HasLog reports whether the database holds a time log.
func HasLog(conn host.Conn) (bool, error) { return hasLogPart(conn, "reckon_psp_history") }

// HasPlanNotes reports whether the log has the table of its plans' notes.
func HasPlanNotes(conn host.Conn) (bool, error) { return hasLogPart(conn, "reckon_psp_notes") }

func hasLogPart(conn host.Conn, name string) (bool, error) {
	rows, err := host.Query(conn, `SELECT 1 FROM main.sqlite_master WHERE name = ?`, host.Text(name))
	return len(rows) > 0, err
}
