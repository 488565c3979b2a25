//go:build libreckon

#include <stdlib.h>

#include "_cgo_export.h"
#include "../../internal/host/extension/shim.h"

// SQLite looks for this name first, whatever the library's file is called.
#ifdef _WIN32
__declspec(dllexport)
#endif
int sqlite3_extension_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
	int code = reckon_start(error, api);
	if (code != SQLITE_OK) return code;
	char *message = reckonRegister(db);
	// Go cannot be unloaded: its threads would go on running in the freed library.
	if (!message) return SQLITE_OK_LOAD_PERMANENTLY;
	*error = sqlite3_mprintf("%s", message);
	free(message);
	return SQLITE_ERROR;
}
