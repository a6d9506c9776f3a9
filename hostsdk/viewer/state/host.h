/* The plugin as the viewer sees it: its tables, one context, and the warnings that it logs. */
#pragma once

#include "cli/file_guard.h"

#include <flounce_loader.h>
#include <glib.h>
#include <jansson.h>

#include <stdbool.h>

typedef struct host {
    const fln_api *api;
    fln_context *context;
    GMutex lock;
    GHashTable *warned; /* every warning so far, since each edit would repeat them */
    GQueue unread;
} host;

/* The host must stay where it is until it is closed, which it must be even after a failure. */
bool host_open(host *plugin, const fln_api *api, uint32_t threads, const char *isa,
               fln_error *error);
void host_close(host *plugin);

/* From now on `guard` hears of the files that this thread uses, and checks what it writes as
 * outputs of the FLN_OUTPUT_ `kind`. NULL ends that. */
void host_guard_thread(file_guard *guard, uint32_t kind);

/* The oldest unread warning, to be freed, or NULL. */
char *host_take_warning(host *plugin);

/* Each releases the blob, and gives NULL for NULL. */
char *host_take_text(const host *plugin, fln_blob *blob);
json_t *host_take_json(const host *plugin, fln_blob *blob);

/* A table of the calls and time of each stage, to be freed. */
char *host_timer_table(const host *plugin);

/* Fills the error and returns false. */
bool refuse(fln_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
