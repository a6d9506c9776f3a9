/* The list of the files that a load used. */
#pragma once

#include "importer/blob.h"
#include "model/asset.h"

/* Gives `asset` its source's file, then the importer's, each once. Tells the host of the latter. */
bool asset_list_files(fln_asset *asset, const imported_scene *scene, fln_error *error);
