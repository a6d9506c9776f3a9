/* A document and its file on disk. */
#pragma once

#include "viewer/state/document.h"

/* Makes the file's recipe the document's, as a step that can be undone if `label` is given, and
 * otherwise with a new history. */
bool document_load(document *file, const char *path, const char *label, fln_error *error);

/* Whether the file holds something that the document has neither read nor written. */
bool document_differs_on_disk(const document *file);

/* A file with unread changes, or with a comment that the recipe no longer has, is first copied.
 * `backup` gets the copy's path, or "", to be freed. */
bool document_save(document *file, const char *path, char **backup, fln_error *error);
