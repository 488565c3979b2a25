//go:build libreckon

#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"

// definition is a table-valued function on one connection.
typedef struct {
	uintptr_t handle;
	int flags, columns;
	char schema[];
} definition;

typedef struct {
	sqlite3_vtab base;
	definition *of;
} table;

typedef struct {
	sqlite3_vtab_cursor base;
	definition *of;
	uintptr_t handle;
	batch fetched;
	int row; // within fetched
	// The scan's arguments, which are its hidden columns.
	sqlite3_value **args;
	int argc;
} cursor;

static int fail(sqlite3_vtab *vtab, int code, const char *message) {
	sqlite3_free(vtab->zErrMsg);
	vtab->zErrMsg = sqlite3_mprintf("%s", message);
	return code;
}

static int report(sqlite3_vtab *vtab, const reply *r) {
	if (r->code == SQLITE_OK) return SQLITE_OK;
	char *message = (char *)(intptr_t)r->value.bits;
	fail(vtab, r->code, message);
	free(message);
	return r->code;
}

static int connect_table(sqlite3 *db, void *data, int argc, const char *const *argv, sqlite3_vtab **out, char **error) {
	definition *of = data;
	int code = sqlite3_declare_vtab(db, of->schema);
	if (code != SQLITE_OK) return code;
	if (of->flags & SQLITE_DIRECTONLY) sqlite3_vtab_config(db, SQLITE_VTAB_DIRECTONLY);
	if (of->flags & SQLITE_INNOCUOUS) sqlite3_vtab_config(db, SQLITE_VTAB_INNOCUOUS);
	table *t = calloc(1, sizeof *t);
	if (!t) return SQLITE_NOMEM;
	t->of = of;
	*out = &t->base;
	return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *vtab) {
	free(vtab);
	return SQLITE_OK;
}

// reckon_varies reports whether a constraint's other side is neither a literal
// nor the list of an IN. SQLite tells that from 3.38.
int reckon_varies(sqlite3_index_info *info, int constraint) {
	sqlite3_value *literal;
	if (sqlite3_libversion_number() < 3038000) return 0;
	return sqlite3_vtab_rhs_value(info, constraint, &literal) != SQLITE_OK && !sqlite3_vtab_in(info, constraint, -1);
}

const char *reckon_collation(sqlite3_index_info *info, int constraint) { return sqlite3_vtab_collation(info, constraint); }

static int plan_scan(sqlite3_vtab *vtab, sqlite3_index_info *info) {
	if (reckon_forked) return fail(vtab, SQLITE_ERROR, reckon_fork_message);
	return reckonPlan(((table *)vtab)->of->handle, info);
}

static int open_cursor(sqlite3_vtab *vtab, sqlite3_vtab_cursor **out) {
	if (reckon_forked) return fail(vtab, SQLITE_ERROR, reckon_fork_message);
	cursor *c = calloc(1, sizeof *c);
	if (!c) return SQLITE_NOMEM;
	c->of = ((table *)vtab)->of;
	c->handle = reckonOpen(c->of->handle);
	*out = &c->base;
	return SQLITE_OK;
}

static void drop_rows(cursor *c) {
	free(c->fetched.cells);
	c->fetched = (batch){.last = 1};
	c->row = 0;
}

static void end_scan(cursor *c) {
	drop_rows(c);
	while (c->argc > 0) sqlite3_value_free(c->args[--c->argc]);
	free(c->args);
	c->args = 0;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
	cursor *c = (cursor *)base;
	end_scan(c);
	reckon_drop(RECKON_CURSOR, c->handle);
	free(c);
	return SQLITE_OK;
}

static int start_scan(sqlite3_vtab_cursor *base, int plan, const char *plan_text, int argc, sqlite3_value **argv) {
	cursor *c = (cursor *)base;
	end_scan(c);
	if (reckon_forked) return fail(base->pVtab, SQLITE_ERROR, reckon_fork_message);
	cell args[argc + 1];
	if (!(c->args = malloc((argc + 1) * sizeof *c->args))) return SQLITE_NOMEM;
	// The arguments are followed by one value for each bit of the plan.
	for (; c->argc < argc - __builtin_popcount(plan); c->argc++) {
		if (!(c->args[c->argc] = sqlite3_value_dup(argv[c->argc]))) return SQLITE_NOMEM;
	}
	if (reckon_pack(args, argc, argv) != SQLITE_OK) return SQLITE_NOMEM;
	reply r;
	reckonScan(c->handle, plan, args, argc, &c->fetched, &r);
	return report(base->pVtab, &r);
}

static int next_row(sqlite3_vtab_cursor *base) {
	cursor *c = (cursor *)base;
	if (++c->row < c->fetched.rows || c->fetched.last) return SQLITE_OK;
	drop_rows(c);
	if (reckon_forked) return fail(base->pVtab, SQLITE_ERROR, reckon_fork_message);
	reply r;
	reckonFetch(c->handle, &c->fetched, &r);
	return report(base->pVtab, &r);
}

static int at_end(sqlite3_vtab_cursor *base) {
	cursor *c = (cursor *)base;
	return c->row >= c->fetched.rows;
}

static const cell *current_row(cursor *c) { return &c->fetched.cells[c->row * (c->of->columns + 1)]; }

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
	cursor *c = (cursor *)base;
	int columns = c->of->columns;
	if (column < columns) {
		reckon_result(context, &current_row(c)[column], SQLITE_TRANSIENT);
	} else if (column - columns < c->argc) {
		sqlite3_result_value(context, c->args[column - columns]);
	}
	return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *out) {
	cursor *c = (cursor *)base;
	*out = current_row(c)[c->of->columns].bits;
	return SQLITE_OK;
}

// module serves every table-valued function. Without xCreate it is eponymous.
static const sqlite3_module module = {
	.xConnect = connect_table, .xDisconnect = disconnect_table, .xBestIndex = plan_scan,
	.xOpen = open_cursor, .xClose = close_cursor, .xFilter = start_scan,
	.xNext = next_row, .xEof = at_end, .xColumn = read_column, .xRowid = read_rowid,
};

static void drop_table(void *data) {
	reckon_drop(RECKON_TABLE, ((definition *)data)->handle);
	free(data);
}

int reckon_create_table(sqlite3 *db, const char *name, const char *schema, int flags, int columns, uintptr_t handle) {
	definition *of = malloc(sizeof *of + strlen(schema) + 1);
	if (!of) {
		reckon_drop(RECKON_TABLE, handle);
		return SQLITE_NOMEM;
	}
	*of = (definition){.handle = handle, .flags = flags, .columns = columns};
	strcpy(of->schema, schema);
	return sqlite3_create_module_v2(db, name, &module, of, drop_table);
}
