#pragma once

#include "props/prop_set.h"
#include "props/prop_source.h"

/* A new reference to the recipe that a partner is baked with: its own or its automatic set-up,
 * without props, and with the character's settings for the whole bake. `clip` is the partner's, and
 * may be NULL. */
const fln_recipe *partner_recipe(const prop_user *user, const prop_settings *settings,
                                 prop_source *source, const fln_clip *clip,
                                 const fln_progress *progress, fln_error *error);
