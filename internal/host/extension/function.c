//go:build libreckon

#include <stdlib.h>

#include "_cgo_export.h"

// Arguments up to this many are packed on the stack.
enum { FEW_ARGUMENTS = 128 };

static void answer(sqlite3_context *context, const reply *r) {
	if (r->code == SQLITE_OK) {
		reckon_result(context, &r->value, free);
		return;
	}
	char *message = (char *)(intptr_t)r->value.bits;
	sqlite3_result_error(context, message, r->value.size);
	sqlite3_result_error_code(context, r->code);
	free(message);
}

// enter returns the packed arguments of a call that may go ahead, in few if
// they fit. Otherwise it sets the call's error and returns NULL.
static cell *enter(sqlite3_context *context, cell *few, int argc, sqlite3_value **argv) {
	if (reckon_forked) {
		sqlite3_result_error(context, reckon_fork_message, -1);
		return 0;
	}
	cell *args = argc <= FEW_ARGUMENTS ? few : malloc(argc * sizeof(cell));
	if (args && reckon_pack(args, argc, argv) == SQLITE_OK) return args;
	if (args != few) free(args);
	sqlite3_result_error_nomem(context);
	return 0;
}

static void drop_scalar(void *handle) { reckon_drop(RECKON_SCALAR, (uintptr_t)handle); }
static void drop_anchor(void *handle) { reckon_drop(RECKON_ANCHOR, (uintptr_t)handle); }
static void drop_aggregate(void *handle) { reckon_drop(RECKON_AGGREGATE, (uintptr_t)handle); }

static void call_scalar(sqlite3_context *context, int argc, sqlite3_value **argv) {
	cell few[FEW_ARGUMENTS], *args = enter(context, few, argc, argv);
	if (!args) return;
	uintptr_t anchor = 0, made[RECKON_ANCHORED_ARGS] = {0};
	for (int i = 0; i < argc && i < RECKON_ANCHORED_ARGS && !anchor; i++) anchor = (uintptr_t)sqlite3_get_auxdata(context, i);
	reply r;
	reckonScalar((uintptr_t)sqlite3_user_data(context), anchor, made, args, argc, &r);
	for (int i = 0; i < RECKON_ANCHORED_ARGS && made[i]; i++) sqlite3_set_auxdata(context, i, (void *)made[i], drop_anchor);
	answer(context, &r);
	if (args != few) free(args);
}

int reckon_create_scalar(sqlite3 *db, const char *name, int flags, uintptr_t handle) {
	return sqlite3_create_function_v2(db, name, -1, SQLITE_UTF8 | flags, (void *)handle, call_scalar, 0, 0, drop_scalar);
}

static void call_aggregate(sqlite3_context *context, int action, int argc, sqlite3_value **argv) {
	uintptr_t *group = sqlite3_aggregate_context(context, sizeof *group);
	if (!group) {
		sqlite3_result_error_nomem(context);
		return;
	}
	cell few[FEW_ARGUMENTS], *args = enter(context, few, argc, argv);
	if (!args) return;
	reply r;
	reckonAggregate((uintptr_t)sqlite3_user_data(context), group, action, args, argc, &r);
	if (action == RECKON_VALUE || r.code != SQLITE_OK) answer(context, &r);
	if (args != few) free(args);
}

static void step_group(sqlite3_context *context, int argc, sqlite3_value **argv) { call_aggregate(context, RECKON_STEP, argc, argv); }
static void inverse_group(sqlite3_context *context, int argc, sqlite3_value **argv) { call_aggregate(context, RECKON_INVERSE, argc, argv); }
static void group_value(sqlite3_context *context) { call_aggregate(context, RECKON_VALUE, 0, 0); }

static void finish_group(sqlite3_context *context) {
	group_value(context);
	uintptr_t *group = sqlite3_aggregate_context(context, 0);
	if (group) reckon_drop(RECKON_GROUP, *group);
}

int reckon_create_aggregate(sqlite3 *db, const char *name, int flags, uintptr_t handle) {
	return sqlite3_create_window_function(db, name, -1, SQLITE_UTF8 | flags, (void *)handle,
		step_group, finish_group, group_value, inverse_group, drop_aggregate);
}
