/* Plays a recipe's effects through a clip. Caches and previews both go through it. */
#pragma once

#include "particles/system.h"

#include <flounce/particles.h>

/* An object. `asset` and `clip` may be NULL; with no clip the character stands at rest, and past
 * the clip's end it holds its last pose. For motion after jiggle, pass the baked clip. */
fln_particles *player_create(const fln_asset *asset, const fln_clip *clip, const fln_recipe *recipe,
                             fln_error *error);

/* Makes the clip repeat every `period` seconds instead. Call it before the first seek. */
void player_set_period(fln_particles *player, double period);

/* For particles_effect and particles_read. */
particle_system *player_system(fln_particles *player);

/* Going back in time plays again from the start. `progress` may be NULL. */
bool player_seek(fln_particles *player, double time, const fln_progress *progress,
                 fln_error *error);

/* Long enough to see the whole clip; with no clip, to see every effect out. */
double player_default_seconds(const fln_particles *player);
