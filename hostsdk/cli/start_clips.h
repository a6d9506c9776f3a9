/* Finds the clips that a recipe's `start_from` names, where they are not among those at hand. */
#pragma once

#include "cli/clip_sources.h"

/* Looks in the files of --clips-from and then, for a name that the character's file lacks too, in
 * those of the batch's other jobs. The first clip of `list` then brings them along. A name that is
 * found nowhere is left for the bake to refuse. */
bool start_clips_gather(session *run, const fln_asset *character, const fln_recipe *recipe,
                        clip_list *list);
