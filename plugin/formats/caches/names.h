/* The names of a cache's files, and of effects inside them. NULL means out of memory. */
#pragma once

#include "model/effect.h"

/* A sequence needs #### in its file name, and a single file must not have it. */
bool path_check_numbering(const char *path, bool is_sequence, const char *what, fln_error *error);
/* "out/fx.exr" and "color" give "out/fx.color.exr". A NULL `extension` keeps the path's own. */
char *path_with_label(arena *memory, const char *path, const char *label, const char *extension);

/* Letters, digits and underscores that no other effect has. */
char *effect_identifier(arena *memory, const effect_summary *effects, uint32_t count,
                        uint32_t effect);
