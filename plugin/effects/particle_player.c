#include "effects/particle_player.h"

#include "bake/baked.h"
#include "base/bounds.h"
#include "base/context.h"
#include "effects/piece_load.h"
#include "formats/images/image.h"
#include "model/timeline/section.h"
#include "model/transform.h"

#include <string.h>

/* How much is played between two reports of progress. */
#define SEEK_STRIDE_SECONDS 0.25

static void sample_clip(fln_particles *player, double time, scene_moment *moment)
{
    const clip_place place = playback_place(&player->play, time);
    moment->jump_count = (uint32_t)place.repeats;
    moment->component = TRANSFORM_IDENTITY;
    moment->clip = player->clip;
    moment->key_time = player->clip ? player->play.begin + place.time : time;
    moment->has_morph_weights = false;
    moment->collider_count = 0;
    glm_vec3_zero(moment->wind);
    if (!player->clip) {
        memcpy(moment->matrices, player->rig->rest_matrices,
               player->rig->bone_count * sizeof *moment->matrices);
        return;
    }
    moment->clip_time = place.time;
    playback_sample(&player->play, player->clip, time, player->pose);
    rig_matrices(player->rig, player->pose, moment->matrices);
}

static void sample_scene(void *user, double time, scene_moment *moment)
{
    fln_particles *player = user;
    if (player->is_live) {
        live_feed_sample(&player->feed, time, moment);
        moment->key_time = time;
    } else {
        sample_clip(player, time, moment);
    }
}

static bool choose_rig(fln_particles *player, const fln_particles_desc *desc, fln_error *error)
{
    const fln_rig *rigs[] = {desc->rig, desc->asset ? desc->asset->rig : NULL,
                             desc->clip ? desc->clip->rig : NULL};
    for (size_t i = 0; i < COUNT_OF(rigs); i++) {
        if (rigs[i] && player->rig && rigs[i] != player->rig) {
            return fail(error, FLN_ERROR_ARGUMENT,
                        "the asset, the clip and the rig of particles must share one rig");
        }
        player->rig = rigs[i] ? rigs[i] : player->rig;
    }
    if (player->rig) {
        object_hold(player, player->rig);
        return true;
    }
    const fln_rig_desc none = {.size = sizeof none, .name = "a scene with no model"};
    player->rig = rig_create(player->base.context, &none, error);
    object_hold(player, player->rig);
    object_release(player->rig);
    return player->rig;
}

static bool start(fln_particles *player, const fln_particles_desc *desc,
                  const fln_progress *progress, fln_error *error)
{
    arena *memory = &player->base.memory;
    player->recipe = desc->recipe;
    player->asset = desc->asset;
    player->clip = desc->clip;
    player->play = (playback){desc->clip, desc->clip};
    object_hold(player, desc->recipe);
    object_hold(player, desc->asset);
    object_hold(player, desc->clip);
    if (!choose_rig(player, desc, error) || (memory->failed && !fail_memory(error))) {
        return false;
    }
    const float *sides = piece_measure_all(memory, player->recipe, error);
    if (!sides) {
        return false;
    }
    player->pose = ARENA_NEW(memory, fln_transform, player->rig->bone_count);
    player->feed = live_feed_create(memory, player->rig, particles_morph_count(player->asset));
    const particle_scene scene = {player->rig,  player->asset, image_decode,
                                  sample_scene, player,        sides};
    player->system =
        particles_create(player->base.context, memory, &scene, player->recipe, progress, error);
    return player->system;
}

static fln_particles *create(const fln_particles_desc *desc, const fln_progress *progress,
                             fln_error *error)
{
    fln_particles *player = object_create(desc->recipe->base.context, sizeof *player, error);
    return player ? object_finish_creating(player, start(player, desc, progress, error), error)
                  : NULL;
}

fln_particles *player_create(const fln_asset *asset, const playback *play, const fln_recipe *recipe,
                             fln_error *error)
{
    const fln_particles_desc desc = {.recipe = recipe, .asset = asset, .clip = play->result};
    fln_particles *player = create(&desc, NULL, error);
    if (player) {
        player->play = *play;
    }
    return player;
}

static bool bake_clip(fln_particles *player, const fln_recipe *recipe, const fln_progress *progress,
                      fln_error *error)
{
    const fln_bake_desc desc = {sizeof desc, FLN_BAKE_KEEP_LOST, player->asset};
    fln_baked *baked = NULL;
    if (!bake_clips_among(&player->clip, 1, recipe, &desc, NULL, progress, &baked, error)) {
        return false;
    }
    player->baked = baked;
    player->play = baked->play;
    player->clip = baked->play.result;
    object_hold(player, baked);
    object_release(baked);
    return true;
}

fln_particles *player_from_desc(const fln_particles_desc *desc, const fln_progress *progress,
                                fln_error *error)
{
    if (!desc->clip) {
        return create(desc, progress, error);
    }
    fln_particles_desc own = *desc;
    own.recipe = clip_recipe(desc->clip, desc->recipe, error);
    fln_particles *player = own.recipe ? create(&own, progress, error) : NULL;
    object_release(own.recipe);
    return player ? object_finish_creating(player, bake_clip(player, desc->recipe, progress, error),
                                           error)
                  : NULL;
}

particle_system *player_system(fln_particles *player)
{
    return player->system;
}

void player_reset(fln_particles *player)
{
    particles_reset(player->system);
    live_feed_cut(&player->feed);
    player->is_live = false;
    player->time = 0;
}

static bool check_time(double time, fln_error *error)
{
    if (!(time >= 0)) {
        return fail(error, FLN_ERROR_ARGUMENT, "particles: the time must be 0 or more, not %g",
                    time);
    }
    return time <= LIMIT_DURATION_SECONDS ||
           fail(error, FLN_ERROR_LIMIT,
                "particles: %g s is past the limit of %g s; reset them to start the clock again",
                time, LIMIT_DURATION_SECONDS);
}

bool player_seek(fln_particles *player, double time, const fln_progress *progress, fln_error *error)
{
    if (!check_time(time, error)) {
        return false;
    }
    if (player->is_live || time < player->time) {
        player_reset(player);
    }
    const double from = player->time;
    while (time - player->time > SEEK_STRIDE_SECONDS) {
        if (!progress_report(progress, "particles", (player->time - from) / (time - from), error)) {
            return false;
        }
        player->time += SEEK_STRIDE_SECONDS;
        particles_advance(player->system, player->time);
    }
    player->time = time;
    particles_advance(player->system, time);
    return true;
}

bool player_step(fln_particles *player, const fln_frame *frame, const fln_transform *pose,
                 const float *morph_weights, fln_error *error)
{
    const double time = player->time + frame->elapsed;
    if (!check_time(frame->elapsed, error) || !check_time(time, error) ||
        !live_feed_add(&player->feed, time, frame, pose, morph_weights, error)) {
        return false;
    }
    if (!player->is_live && player->time == 0) {
        /* A read before the first step may have left the rest pose in the system. */
        particles_reset(player->system);
    }
    player->is_live = true;
    player->time = time;
    particles_advance(player->system, time);
    return true;
}

double player_default_seconds(const fln_particles *player)
{
    const bool moves = player->clip && player->clip->duration > 0;
    return moves ? player->clip->duration : particles_end_time(player->system);
}
