/* The bone map that retargeting would use, for people to edit. */
#pragma once

#include "base/buffer.h"
#include "model/asset.h"

#include <flounce/setup.h>

/* Appends its JSON. `target` may be NULL, and `source_count` 0. */
bool retarget_list_map(const fln_asset *target, const fln_asset *const *sources,
                       uint32_t source_count, const fln_retarget_desc *desc, buffer *text,
                       fln_error *error);
