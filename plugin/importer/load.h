/* Loads a character file by way of the flounce-import helper process. */
#pragma once

#include "model/asset.h"

/* `desc` may be NULL. Each clip's origin is the asset's source. Messages start with the path. */
fln_asset *asset_load(fln_context *context, const char *path, const fln_load_desc *desc,
                      const fln_progress *progress, fln_error *error);

/* The second half of loading: checks the importer's reply, and fills in the rest of `source`. */
fln_asset *asset_from_blob(source_file *source, const char *bytes, size_t size, fln_error *error);
