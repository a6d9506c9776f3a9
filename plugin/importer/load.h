/* The `importer` room loads a character file in the helper process flounce-import.
 *
 * A new format needs a source_format (model/source.h), its signature in source_format.c, a parser
 * in a subfolder of `formats`, and a reader in helper/job.h. */
#pragma once

#include "model/asset.h"

/* `desc` may be NULL. Each clip's origin is the asset's source. Messages start with the path. */
fln_asset *asset_load(fln_context *context, const char *path, const fln_load_desc *desc,
                      const fln_progress *progress, fln_error *error);

/* The second half of loading: checks the importer's reply, and fills in the rest of `source`. */
fln_asset *asset_from_blob(source_file *source, const char *bytes, size_t size, fln_error *error);
