/* Plays a recipe's effects through a clip or a host's poses, for live use, caches and previews. */
#pragma once

#include "bake/playback.h"
#include "effects/live_feed.h"

#include <flounce/bake.h>
#include <flounce/particles.h>

struct fln_particles {
    object base;
    const fln_recipe *recipe;
    const fln_rig *rig;
    const fln_asset *asset; /* may be NULL */
    const fln_clip *clip;   /* may be NULL */
    const fln_baked *baked; /* what player_from_desc baked, or NULL */
    playback play;          /* of `clip` */
    particle_system *system;
    fln_transform *pose;
    live_feed feed;
    bool is_live;
    double time;
};

/* `asset` may be NULL. The character plays `play->result`, or stands at rest if that is NULL. What
 * `play` points to must outlive the player. */
fln_particles *player_create(const fln_asset *asset, const playback *play, const fln_recipe *recipe,
                             fln_error *error);
/* As the ABI describes: this one applies the clip's overrides and bakes it. */
fln_particles *player_from_desc(const fln_particles_desc *desc, const fln_progress *progress,
                                fln_error *error);

/* For particles_effect and particles_read. */
particle_system *player_system(fln_particles *player);

void player_reset(fln_particles *player);
/* Going back in time plays again from the start. `progress` may be NULL. */
bool player_seek(fln_particles *player, double time, const fln_progress *progress,
                 fln_error *error);
bool player_step(fln_particles *player, const fln_frame *frame, const fln_transform *pose,
                 const float *morph_weights, fln_error *error);

/* The length of the clip; with no clip, the time until every effect has ended. */
double player_default_seconds(const fln_particles *player);
