/* Which clip a prop or a partner plays. */
#pragma once

#include "props/prop_set.h"

/* Both give a new reference, or NULL if it stays at rest. */
bool prop_choose_clip(const prop_user *user, const prop_settings *settings, const fln_asset *asset,
                      const fln_clip **clip, fln_error *error);
bool partner_choose_clip(const prop_user *user, const prop_settings *settings,
                         const fln_asset *asset, const fln_asset *clip_file,
                         const fln_progress *progress, const fln_clip **clip, fln_error *error);
