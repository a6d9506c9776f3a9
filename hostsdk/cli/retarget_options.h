/* --retarget, --root-motion and --bone-map. */
#pragma once

#include "cli/cli.h"

typedef struct retarget_options {
    fln_retarget_desc desc;
    fln_blob *bone_map; /* the file's bytes; NULL if none was given */
} retarget_options;

/* Free the options even after a failure. */
bool retarget_options_read(session *run, retarget_options *options);
void retarget_options_free(const session *run, retarget_options *options);
