#include "effects/export.h"

#include "bake/baked.h"
#include "base/bounds.h"
#include "base/context.h"
#include "base/files.h"
#include "base/text.h"
#include "effects/piece_load.h"
#include "effects/repeat.h"
#include "formats/caches/names.h"
#include "formats/caches/shapes.h"
#include "model/bake_history.h"
#include "model/timeline/section.h"
#include "particles/family.h"
#include "particles/state/clock.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_FPS = 30 };

/* In frames. A clip's length comes from floats, and may fall just short of its last frame. */
#define FRAME_SLACK 1e-3
#define TICK_SLACK 1e-3

/* A birth between two ticks is put on the later, so a frame at the same instant must be too. */
static double on_tick(double time)
{
    return ceil(time * TICKS_PER_SECOND - TICK_SLACK) / TICKS_PER_SECOND;
}

/* The effects that are written, by their places in the recipe. */
typedef struct selection {
    particle_system *system;
    uint32_t count;
    uint32_t places[LIMIT_EFFECTS];
} selection;

static void play(void *user, uint32_t effect, double time)
{
    const selection *chosen = user;
    particles_advance_effect(chosen->system, chosen->places[effect], on_tick(time));
}

static uint32_t count_living(void *user, uint32_t effect)
{
    const selection *chosen = user;
    return particles_count_living(chosen->system, chosen->places[effect]);
}

static uint32_t count_born(void *user, uint32_t effect, double time)
{
    const selection *chosen = user;
    return particles_count_born(chosen->system, chosen->places[effect], on_tick(time));
}

static void read_living(void *user, uint32_t effect, particle_arrays *arrays)
{
    const selection *chosen = user;
    particles_read(chosen->system, chosen->places[effect], arrays);
}

static void read_births(void *user, uint32_t effect, double time, particle_arrays *arrays)
{
    const selection *chosen = user;
    particles_read_births(chosen->system, chosen->places[effect], on_tick(time), arrays);
}

/* Marks the effects with that name. It is a pattern only if none has it. */
static bool mark_named(const fln_recipe *recipe, const char *name, bool *marks, fln_error *error)
{
    suggestion nearest = {.wanted = name};
    bool found = false;
    for (int pass = 0; pass < 2 && !found; pass++) {
        for (uint32_t i = 0; i < recipe->settings.effects.count; i++) {
            const char *own = effect_name(&recipe->settings.effects.items[i]);
            const bool matches = pass == 0 ? strcmp(name, own) == 0 : text_matches(name, own);
            marks[i] |= matches;
            found |= matches;
            suggestion_offer(&nearest, own);
        }
    }
    return found || fail(error, FLN_ERROR_NOT_FOUND, "%s: no effect is named \"%s\"%s",
                         recipe->name, name, suggestion_hint(&nearest));
}

static bool select_effects(selection *chosen, const fln_recipe *recipe, const char *const *names,
                           fln_error *error)
{
    bool marks[LIMIT_EFFECTS] = {0};
    for (size_t i = 0; names && names[i]; i++) {
        if (!mark_named(recipe, names[i], marks, error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < recipe->settings.effects.count; i++) {
        if (marks[i] || !names || !names[0]) {
            chosen->places[chosen->count++] = i;
        }
    }
    return true;
}

static bool check_options(const fln_cache_desc *options, fln_error *error)
{
    if (options->content > FLN_CACHE_FIELD) {
        return fail(error, FLN_ERROR_ARGUMENT, "fln_cache_desc: %u is not a content",
                    options->content);
    }
    const bool within = options->seconds >= 0 && options->seconds <= LIMIT_DURATION_SECONDS &&
                        options->fps >= 0 && options->fps <= LIMIT_FPS &&
                        options->side <= LIMIT_MAP_SIDE;
    return within || fail(error, FLN_ERROR_ARGUMENT,
                          "a particle cache takes up to %g seconds, %g frames a second and maps of "
                          "%u pixels a side",
                          LIMIT_DURATION_SECONDS, LIMIT_FPS, LIMIT_MAP_SIDE);
}

static bool check_has_effects(const fln_recipe *recipe, const selection *chosen,
                              bool needs_dissolve, fln_error *error)
{
    for (uint32_t i = 0; i < chosen->count; i++) {
        if (!needs_dissolve ||
            recipe->settings.effects.items[chosen->places[i]].type == EFFECT_DISSOLVE) {
            return true;
        }
    }
    return recipe_fail(recipe, &recipe->settings.place, "effects", error,
                       "there is no %s to write; add one, such as {\"type\": \"%s\"}",
                       needs_dissolve ? "dissolve" : "effect",
                       needs_dissolve ? "dissolve" : "confetti");
}

/* All that can be refused from the recipe alone. `format` is set only for particles. */
static bool check_request(const fln_recipe *recipe, const fln_cache_desc *options, const char *path,
                          selection *chosen, const cache_format **format, fln_error *error)
{
    if (!check_options(options, error) || !particles_check_recipe(recipe, error) ||
        !select_effects(chosen, recipe, options->effects, error) ||
        !check_has_effects(recipe, chosen, options->content != FLN_CACHE_PARTICLES, error)) {
        return false;
    }
    if (options->content == FLN_CACHE_PARTICLES) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < chosen->count; i++) {
            count += (uint32_t)family_count(recipe, chosen->places[i]);
        }
        *format = cache_format_for(path, count, error);
        return *format;
    }
    const bool maps = options->content == FLN_CACHE_MAPS;
    if (maps && !path_has_extension(path, ".exr")) {
        return fail(error, FLN_ERROR_UNSUPPORTED, "%s: maps are written as NAME_####.exr", path);
    }
    return path_check_numbering(path, maps, maps ? "a map" : "a field", error);
}

static bool plan_frames(cache_job *job, const fln_particles *player, arena *memory,
                        fln_error *error)
{
    const fln_cache_desc *options = job->options;
    const double own_fps = player->clip && player->clip->fps > 0 ? player->clip->fps : DEFAULT_FPS;
    const double seconds = options->seconds > 0 ? options->seconds : player_default_seconds(player);
    job->fps = options->fps > 0 ? options->fps : fmin(own_fps, LIMIT_FPS);
    job->frame_count = (uint32_t)(seconds * job->fps + FRAME_SLACK) + 1;
    effect_summary *effects = ARENA_NEW(memory, effect_summary, job->effect_count);
    if (!effects) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < job->effect_count; i++) {
        const uint32_t place = job->recipe_places[i];
        effects[i] = *particles_effect(player->system, place);
        job->particle_count += particles_most_born(player->system, place,
                                                   on_tick(cache_time(job, job->frame_count - 1)));
        for (uint32_t frame = 0; frame < job->frame_count; frame++) {
            job->most_samples +=
                particles_most_alive(player->system, place, on_tick(cache_time(job, frame)));
        }
    }
    job->effects = effects;
    return true;
}

static bool load_shapes(cache_job *job, arena *memory, fln_error *error)
{
    piece_shape *shapes = ARENA_NEW(memory, piece_shape, job->effect_count);
    job->shapes = shapes;
    bool loaded = shapes || fail_memory(error);
    for (uint32_t i = 0; loaded && i < job->effect_count; i++) {
        const effect_settings *settings = job->effects[i].settings;
        loaded = settings->type == EFFECT_CONFETTI
                     ? piece_load(memory, job->recipe, settings, &shapes[i], error)
                     : shape_of_ball(memory, &shapes[i], error);
    }
    return loaded;
}

/* Takes the reference to `repeated`, and marks its baked bones as having no original keys. */
static const fln_clip *with_baked_bones(const fln_clip *repeated, const fln_clip *source,
                                        fln_error *error)
{
    if (!repeated || !source->unbaked) {
        return repeated;
    }
    SCRATCH_ARENA(scratch, source->base.context);
    uint8_t *states = ARENA_NEW(&scratch, uint8_t, source->rig->bone_count);
    for (uint32_t bone = 0; states && bone < source->rig->bone_count; bone++) {
        states[bone] = source->bone_states[bone] ? BONE_BAKED_LOST : BONE_NOT_BAKED;
    }
    const fln_clip *no_keys = states || fail_memory(error) ? clip_derive(repeated, 0, error) : NULL;
    const fln_clip *unbaked =
        no_keys ? clip_with_originals(repeated, no_keys, states, error) : NULL;
    const fln_clip *result = unbaked ? clip_with_history(repeated, unbaked, states, error) : NULL;
    object_release(unbaked);
    object_release(no_keys);
    object_release(repeated);
    return result;
}

static bool write_with_character(cache_job *job, const fln_particles *player, fln_error *error)
{
    const fln_clip *repeated = NULL;
    const double seconds = cache_time(job, job->frame_count - 1);
    job->character = player->asset;
    const fln_baked *baked = player->baked;
    job->motion = (baked_clip){player->clip, baked ? baked->simulated : NULL};
    job->keeps_springs = baked && baked->options.keep_springs;
    const bool repeats =
        player->play.period > 0 && (seconds - player->clip->duration) * job->fps > FRAME_SLACK;
    if (repeats || (baked && player->clip != baked->whole)) {
        repeated = with_baked_bones(clip_repeat(&player->play, seconds, error),
                                    baked ? baked->whole : player->clip, error);
        if (!repeated) {
            return false;
        }
        job->motion = (baked_clip){repeated, repeated};
    }
    const bool written = cache_write_gltf(job, error);
    object_release(repeated);
    return written;
}

/* Warns if some particles are born after the last frame; with a given length, only if all are. */
static void warn_of_late_births(const cache_job *job, const fln_recipe *recipe)
{
    const uint32_t total = cache_count_before(job, job->effect_count);
    if (job->particle_count < total && (job->particle_count == 0 || job->options->seconds == 0)) {
        context_warn(job->context,
                     "%s: only %u of %u particles are born by the last frame, at %.4g s; ask for "
                     "more seconds to get the rest",
                     recipe->name, job->particle_count, total,
                     cache_time(job, job->frame_count - 1));
    }
}

static bool write_content(cache_job *job, fln_particles *player, const cache_format *format,
                          fln_error *error)
{
    if (!format) {
        return job->options->content == FLN_CACHE_MAPS ? export_dissolve_maps(job, player, error)
                                                       : export_dissolve_field(job, player, error);
    }
    if (!format->is_sequence && !cache_claim(job, job->path, error)) {
        return false;
    }
    warn_of_late_births(job, player->recipe);
    if (format->write == cache_write_gltf && player->asset &&
        !(job->options->flags & FLN_CACHE_ALONE)) {
        return write_with_character(job, player, error);
    }
    return format->write(job, error);
}

static const fln_recipe *recipe_in_force(const fln_particles_desc *desc, fln_error *error)
{
    if (desc->clip) {
        return clip_recipe(desc->clip, desc->recipe, error);
    }
    object_retain(desc->recipe);
    return desc->recipe;
}

bool effects_export(const fln_particles_desc *desc, const fln_cache_desc *options, const char *path,
                    const fln_progress *progress, fln_error *error)
{
    const fln_recipe *recipe = recipe_in_force(desc, error);
    const cache_format *format = NULL;
    selection chosen = {0};
    const bool accepted = recipe && check_request(recipe, options, path, &chosen, &format, error);
    object_release(recipe);
    fln_particles *player = accepted ? player_from_desc(desc, progress, error) : NULL;
    if (!player) {
        return false;
    }
    SCRATCH_ARENA(scratch, desc->recipe->base.context);
    chosen.system = player->system;
    cache_job job = {.context = player->base.context,
                     .path = path,
                     .options = options,
                     .progress = progress,
                     .recipe = player->recipe,
                     .model = desc->asset,
                     .effect_count = chosen.count,
                     .recipe_places = chosen.places,
                     .source = {&chosen, play, count_living, count_born, read_living, read_births}};
    const bool written = plan_frames(&job, player, &scratch, error) &&
                         (!format || !format->has_shapes || load_shapes(&job, &scratch, error)) &&
                         write_content(&job, player, format, error);
    object_release(player);
    return written;
}
