/* Finds the clips that a recipe's `start_from` names, if they are not among those being baked. */
#pragma once

#include "cli/clip_sources.h"

/* Looks in the files of --clips-from and then, for a name that the character's file lacks too, in
 * those of the batch's other jobs. They are attached to the first clip of `list` by `bring_along`.
 * A name that is found nowhere is left for the bake to refuse. */
bool start_clips_gather(session *run, const fln_asset *character, const fln_recipe *recipe,
                        clip_list *list);
