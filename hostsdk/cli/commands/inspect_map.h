/* The bone map that `flounce inspect` prints. */
#pragma once

#include "cli/cli.h"

/* Of `asset` and the files of --clips-from. Without those, a file that has clips and no mesh is
 * taken for the clip's side of the map. */
bool inspect_map(session *run, const fln_asset *asset, fln_blob **json);
