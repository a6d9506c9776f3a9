/* The files of a job's record: what it read, with the hashes of the bytes that it used, and what it
 * wrote. Times of files play no part. */
#pragma once

#include "cli/cli.h"

/* The key of the inputs. The outputs are under "files". */
#define RECORD_INPUTS "read"

/* These add the files that the session's file guard has recorded. */
bool record_add_inputs(session *run, json_t *record);
bool record_add_outputs(session *run, json_t *record);

/* False too for a record that lists no inputs, as those of Flounce 1.0.0 do not. */
bool record_files_are_unchanged(const session *run, const json_t *record);

/* A JSON string, with '?' for each byte that is not ASCII if the text is not UTF-8. */
json_t *json_from_any_text(const char *text);
