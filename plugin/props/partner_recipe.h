/* The recipe that a partner's own chains follow. */
#pragma once

#include "props/prop_source.h"

/* A new reference to its file's recipe or its automatic one, less any props and partners, and with
 * the settings of `recipe` that say what kind of keys a bake makes. */
const fln_recipe *partner_recipe(const fln_recipe *recipe, const prop_settings *settings,
                                 prop_source *source, const fln_progress *progress,
                                 fln_error *error);
