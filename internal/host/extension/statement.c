//go:build libreckon

// Go cannot call through the host program's table of routines, so each one
// that it needs has a wrapper here.

#include <stdlib.h>
#include <string.h>

#include "shim.h"

const char *reckon_message(sqlite3 *db) { return sqlite3_errmsg(db); }
int64_t reckon_last_rowid(sqlite3 *db) { return sqlite3_last_insert_rowid(db); }
void reckon_set_last_rowid(sqlite3 *db, int64_t id) { sqlite3_set_last_insert_rowid(db, id); }
int reckon_column_count(sqlite3_stmt *stmt) { return sqlite3_column_count(stmt); }
int reckon_read_only(sqlite3_stmt *stmt) { return sqlite3_stmt_readonly(stmt); }
void reckon_finalize(sqlite3_stmt *stmt) { sqlite3_finalize(stmt); }

// reckon_started implements host.Runs.Started. It clears the count of runs as it reads it.
int reckon_started(sqlite3 *db) {
	int started = 0;
	for (sqlite3_stmt *stmt = sqlite3_next_stmt(db, 0); stmt; stmt = sqlite3_next_stmt(db, stmt)) {
		if (sqlite3_stmt_busy(stmt) && sqlite3_stmt_status(stmt, SQLITE_STMTSTATUS_RUN, 1)) started = 1;
	}
	return started;
}

// An interrupt fails every statement that starts while the outer one runs.
// sqlite3_is_interrupted would need SQLite 3.41.
int reckon_interrupted(sqlite3 *db) { return sqlite3_exec(db, "SELECT 1", 0, 0, 0) == SQLITE_INTERRUPT; }

int reckon_prepare(sqlite3 *db, const char *sql, sqlite3_stmt **stmt, int *used) {
	const char *tail = sql;
	int code = sqlite3_prepare_v2(db, sql, -1, stmt, &tail);
	*used = tail - sql;
	return code;
}

// A SQLite built without SQLITE_ENABLE_COLUMN_METADATA leaves these routines out.
int reckon_knows_origins(void) { return sqlite3_column_origin_name != 0; }

column_info reckon_column(sqlite3_stmt *stmt, int i) {
	column_info c = {.name = sqlite3_column_name(stmt, i), .type = sqlite3_column_decltype(stmt, i)};
	if (reckon_knows_origins()) {
		c.database = sqlite3_column_database_name(stmt, i);
		c.table = sqlite3_column_table_name(stmt, i);
		c.origin = sqlite3_column_origin_name(stmt, i);
	}
	return c;
}

// reckon_rewind returns the number of parameters.
int reckon_rewind(sqlite3_stmt *stmt) {
	sqlite3_reset(stmt);
	return sqlite3_bind_parameter_count(stmt);
}

// reckon_bind takes over the value's bytes, which come from malloc.
int reckon_bind(sqlite3_stmt *stmt, int position, cell value) {
	const char *bytes = (const char *)(intptr_t)value.bits;
	double x;
	switch (value.type) {
	case SQLITE_INTEGER:
		return sqlite3_bind_int64(stmt, position, value.bits);
	case SQLITE_FLOAT:
		memcpy(&x, &value.bits, sizeof x);
		return sqlite3_bind_double(stmt, position, x);
	case SQLITE_TEXT:
		return sqlite3_bind_text(stmt, position, bytes, value.size, free);
	case SQLITE_BLOB:
		return sqlite3_bind_blob(stmt, position, bytes, value.size, free);
	default:
		return sqlite3_bind_null(stmt, position);
	}
}

// reckon_row packs the current row and returns SQLITE_ROW, or SQLITE_RANGE if
// the row is not room cells wide.
int reckon_row(sqlite3_stmt *stmt, cell *row, int room) {
	if (sqlite3_column_count(stmt) != room) return SQLITE_RANGE;
	for (int i = 0; i < room; i++) {
		sqlite3_value *value = sqlite3_column_value(stmt, i);
		if (reckon_pack(&row[i], 1, &value) != SQLITE_OK) return SQLITE_NOMEM;
	}
	return SQLITE_ROW;
}

int reckon_step(sqlite3_stmt *stmt, cell *row, int room) {
	int code = sqlite3_step(stmt);
	return code == SQLITE_ROW ? reckon_row(stmt, row, room) : code;
}
