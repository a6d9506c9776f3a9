/* Hashes of contents, by which a batch knows what has changed. Times of files play no part. */
#pragma once

#include "cli/batch/job.h"

#include <flounce/asset.h>

typedef struct digest {
    char text[33]; /* hexadecimal; empty for a file that cannot be read */
} digest;

uint64_t digest_of_name(const char *name);
digest digest_of_file(const char *path);

/* Of the textures that came with a model. Only the importer knows where an FBX, DAE or PMX file
 * keeps them. Empty for other formats, and for a model that names none. */
digest digest_of_textures(const char *model, const fln_asset_desc *loaded);

/* Remembers the last model, which many jobs in a row share. Start it zeroed. */
typedef struct digest_memory {
    const char *model;
    digest contents;
} digest_memory;

/* Of everything that the job's outputs depend on: its settings, its files, the files that those
 * name, and the `version` of the plugin. */
digest digest_of_job(const job *work, const char *version, digest_memory *memory);
