// The C half of the extension. Crossing between C and Go is dear, so values
// cross as cells, a whole row or more at a time.

#ifndef RECKON_SHIM_H
#define RECKON_SHIM_H

#include <sqlite3ext.h>
#include <stdint.h>

// The host program's routines. Hidden, since other extensions use this name too.
extern const sqlite3_api_routines *sqlite3_api __attribute__((visibility("hidden")));

// cell is one SQL value. bits hold an integer, a float or the address of size bytes.
typedef struct {
	int type;
	int size;
	int64_t bits;
} cell;

// reply is a callback's value or, unless code is SQLITE_OK, its message. The
// bytes of either come from malloc.
typedef struct {
	int code;
	cell value;
} reply;

// batch is the rows that a cursor has fetched ahead, each with its rowid as a last
// cell. cells, followed by their bytes, are one block from malloc.
typedef struct {
	cell *cells;
	int rows;
	int last;
} batch;

enum { RECKON_ANCHORED_ARGS = 2 }; // host.AnchoredArgs

// What reckonAggregate is asked to do.
enum { RECKON_STEP, RECKON_INVERSE, RECKON_VALUE };

// What reckonDrop is asked to release.
enum { RECKON_SCALAR, RECKON_ANCHOR, RECKON_AGGREGATE, RECKON_GROUP, RECKON_TABLE, RECKON_CURSOR };

// shim.c
extern int reckon_forked;
extern const char reckon_fork_message[];
int reckon_start(char **error, const sqlite3_api_routines *api);
int reckon_pack(cell *cells, int count, sqlite3_value **values);
void reckon_result(sqlite3_context *context, const cell *value, void (*destroy)(void *));
void reckon_drop(int what, uintptr_t handle);
void reckon_log(const char *text);

// function.c and table.c
int reckon_create_scalar(sqlite3 *db, const char *name, int flags, uintptr_t handle);
int reckon_create_aggregate(sqlite3 *db, const char *name, int flags, uintptr_t handle);
int reckon_create_table(sqlite3 *db, const char *name, const char *schema, int flags, int columns, uintptr_t handle);
int reckon_varies(sqlite3_index_info *info, int constraint);
const char *reckon_collation(sqlite3_index_info *info, int constraint);

// statement.c
typedef struct {
	const char *name, *type, *database, *table, *origin;
} column_info;

const char *reckon_message(sqlite3 *db);
int reckon_started(sqlite3 *db);
int reckon_interrupted(sqlite3 *db);
int64_t reckon_last_rowid(sqlite3 *db);
void reckon_set_last_rowid(sqlite3 *db, int64_t id);
int reckon_prepare(sqlite3 *db, const char *sql, sqlite3_stmt **stmt, int *used);
int reckon_column_count(sqlite3_stmt *stmt);
int reckon_knows_origins(void);
column_info reckon_column(sqlite3_stmt *stmt, int i);
int reckon_read_only(sqlite3_stmt *stmt);
int reckon_rewind(sqlite3_stmt *stmt);
int reckon_bind(sqlite3_stmt *stmt, int position, cell value);
int reckon_step(sqlite3_stmt *stmt, cell *row, int room);
int reckon_row(sqlite3_stmt *stmt, cell *row, int room);
void reckon_finalize(sqlite3_stmt *stmt);

#endif
