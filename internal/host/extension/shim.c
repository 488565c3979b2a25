//go:build libreckon

#include <pthread.h>
#include <string.h>

#include "_cgo_export.h"

const sqlite3_api_routines *sqlite3_api;

// Go's threads do not survive a fork, so a child that called into Go would hang.
int reckon_forked;
const char reckon_fork_message[] =
	"reckon cannot run in a process that was forked after loading it; load it only after the fork, "
	"or start workers afresh (in Python, multiprocessing.set_start_method('spawn'))";

#ifndef _WIN32
static void note_fork(void) { reckon_forked = 1; }
__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(0, 0, note_fork); }
#endif

// reckon_start adopts the host program's SQLite, or says why it cannot.
int reckon_start(char **error, const sqlite3_api_routines *api) {
	// Two copies of SQLite in one process cannot work on each other's connections.
	const sqlite3_api_routines *adopted = __sync_val_compare_and_swap(&sqlite3_api, 0, api);
	if (adopted && adopted != api) {
		*error = api->mprintf("reckon is in use by another copy of SQLite in this process; load a copy of the file");
	} else if (sqlite3_libversion_number() < 3037000) {
		*error = sqlite3_mprintf("reckon needs SQLite 3.37 or later, and this is %s", sqlite3_libversion());
	} else if (reckon_forked) {
		*error = sqlite3_mprintf("%s", reckon_fork_message);
	} else {
		return SQLITE_OK;
	}
	return SQLITE_ERROR;
}

// reckon_pack fills cells, whose bytes stay SQLite's.
int reckon_pack(cell *cells, int count, sqlite3_value **values) {
	for (int i = 0; i < count; i++) {
		cell *c = &cells[i];
		switch (c->type = sqlite3_value_type(values[i])) {
		case SQLITE_INTEGER:
			c->bits = sqlite3_value_int64(values[i]);
			break;
		case SQLITE_FLOAT: {
			double x = sqlite3_value_double(values[i]);
			memcpy(&c->bits, &x, sizeof x);
			break;
		}
		case SQLITE_TEXT:
		case SQLITE_BLOB:
			c->bits = c->type == SQLITE_TEXT ? (intptr_t)sqlite3_value_text(values[i]) : (intptr_t)sqlite3_value_blob(values[i]);
			c->size = sqlite3_value_bytes(values[i]);
			if (!c->bits && (c->size || c->type == SQLITE_TEXT)) return SQLITE_NOMEM;
		}
	}
	return SQLITE_OK;
}

void reckon_result(sqlite3_context *context, const cell *value, void (*destroy)(void *)) {
	const char *bytes = (const char *)(intptr_t)value->bits;
	double x;
	switch (value->type) {
	case SQLITE_INTEGER:
		sqlite3_result_int64(context, value->bits);
		break;
	case SQLITE_FLOAT:
		memcpy(&x, &value->bits, sizeof x);
		sqlite3_result_double(context, x);
		break;
	case SQLITE_TEXT:
		sqlite3_result_text(context, bytes, value->size, destroy);
		break;
	case SQLITE_BLOB:
		sqlite3_result_blob(context, bytes, value->size, destroy);
		break;
	default:
		sqlite3_result_null(context);
	}
}

void reckon_drop(int what, uintptr_t handle) {
	if (handle && !reckon_forked) reckonDrop(what, handle);
}

void reckon_log(const char *text) { sqlite3_log(SQLITE_NOTICE, "reckon: %s", text); }
