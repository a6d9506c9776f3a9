/* A batch manifest, checked, with its shared keys copied into each job. */
#pragma once

#include <flounce_loader.h>

#include <jansson.h>
#include <stdbool.h>

enum { MANIFEST_VERSION = 1 };

/* The key under which an entry keeps the --set words of the batch's own command line. */
#define TYPED_SETTINGS "--set"

typedef struct manifest {
    /* The folder for the page and the records, as a string; NULL if the manifest names none. */
    json_t *report;
    /* An object for each item of "jobs". A key that takes one text or several holds a list. */
    json_t *entries;
} manifest;

/* Reads no file. `name` starts each message. Free `result` even after a failure. */
bool manifest_read(const fln_api *api, fln_context *context, const char *text, size_t size,
                   const char *name, manifest *result, fln_error *error);
void manifest_free(manifest *result);

/* NULL if the key is absent. */
static inline const char *text_member(const json_t *parent, const char *key)
{
    return json_string_value(json_object_get(parent, key));
}
