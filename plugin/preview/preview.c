#include "preview/preview.h"

#include "bake/partners.h"
#include "base/bounds.h"
#include "model/timeline/section.h"
#include "model/transform.h"
#include "preview/camera_keys.h"
#include "preview/framing.h"
#include "render/host_scene.h"

#define USUAL_FPS 30
#define SECONDS_PER_TURN 4

/* The share of the picture that the subject takes; less where particles need room around it. */
#define FILL 0.86F
#define FILL_AMONG_EFFECTS 0.76F

static void finish(void *self)
{
    fln_preview *preview = self;
    debug_view_free(&preview->debug);
    clipping_marks_free(&preview->marks);
    object_release(preview->labels);
}

static bool choose_recipe(fln_preview *preview, const fln_preview_desc *desc, fln_error *error)
{
    const fln_recipe *recipe = desc->recipe ? desc->recipe : preview->renderer->default_recipe;
    const fln_recipe *changed = desc->clip ? clip_recipe(desc->clip, recipe, error) : NULL;
    preview->recipe = desc->clip ? changed : recipe;
    object_hold(preview, preview->recipe);
    object_release(changed);
    return preview->recipe && !preview->base.memory.failed;
}

static bool simulate(fln_preview *preview, const fln_preview_desc *desc,
                     const fln_progress *progress, fln_error *error)
{
    const fln_recipe *recipe = desc->recipe ? desc->recipe : preview->renderer->default_recipe;
    const fln_bake_desc how = {.flags = FLN_BAKE_KEEP_LOST, .asset = preview->character.asset};
    fln_baked *own = NULL;
    if (!desc->baked && !bake_clips(&desc->clip, 1, recipe, &how, progress, &own, error)) {
        return false;
    }
    const fln_baked *baked = own ? own : desc->baked;
    preview->character.play = baked->play;
    preview->whole = baked->whole;
    const finding *clipping = baked->measured ? &baked->measured->findings[CHECK_CLIPPING] : NULL;
    if (clipping && clipping->value > clipping->limit) {
        preview->worst_clipping = baked->measured->clipping.worst_time;
    }
    object_hold(preview, baked);
    object_release(own);
    return !preview->base.memory.failed &&
           preview_props_create(&preview->props, &preview->base, &preview->character,
                                preview->recipe, baked, progress, error);
}

static bool choose_character(fln_preview *preview, const fln_preview_desc *desc,
                             const fln_progress *progress, fln_error *error)
{
    const fln_asset *asset = preview->renderer->asset;
    if (!asset) {
        return true;
    }
    arena *memory = &preview->base.memory;
    preview->character =
        (preview_character){.asset = asset,
                            .pose = ARENA_NEW(memory, fln_transform, asset->rig->bone_count),
                            .bones = ARENA_NEW(memory, matrix, asset->rig->bone_count)};
    preview->next_bones = ARENA_NEW(memory, matrix, asset->rig->bone_count);
    if (asset->mesh_count == 0) {
        preview->figure = stick_figure_create(memory, asset->rig);
    }
    return !memory->failed &&
           (desc->clip ? simulate(preview, desc, progress, error)
                       : preview_props_create(&preview->props, &preview->base, &preview->character,
                                              preview->recipe, NULL, progress, error));
}

static bool is_whole(double number)
{
    return fabs(number - round(number)) < 1e-6;
}

static void choose_timing(fln_preview *preview, double wanted)
{
    const recipe_settings *settings = &preview->recipe->settings;
    const preview_character *character = &preview->character;
    const double turns = settings->preview.camera.turntable;
    const double clip = character->play.period > 0 ? character->play.period
                        : character->play.input    ? character->play.input->duration
                                                   : 0;
    fln_particles *player = preview->effects.player;
    const double camera_end =
        preview->camera.asset ? preview->camera.end : camera_keys_end(&settings->preview.camera);
    double duration = fmax(clip, player ? particles_end_time(player_system(player)) : 0);
    if (!preview->whole || character->play.input->duration > preview->whole->duration - 1e-6) {
        duration = fmax(duration, camera_end);
    }
    if (turns != 0 && character->play.period > 0) {
        duration = ceil(fmax(duration, fabs(turns) * SECONDS_PER_TURN) / clip - 1e-6) * clip;
    } else if (duration == 0) {
        duration = fabs(turns) * SECONDS_PER_TURN;
    }
    preview->duration = wanted > 0 ? wanted : fmin(duration, LIMIT_DURATION_SECONDS);
    const bool clip_repeats =
        clip == 0 || (character->play.period > 0 && is_whole(preview->duration / clip));
    preview->repeats = preview->duration > 0 && clip_repeats && is_whole(turns) &&
                       settings->effects.count == 0 && camera_end == 0;
    const double source_fps = character->play.input && character->play.input->fps > 0
                                  ? character->play.input->fps
                                  : USUAL_FPS;
    preview->fps = settings->bake.fps > 0 ? settings->bake.fps : source_fps;
}

static bool find_anchor(fln_preview *preview, fln_error *error)
{
    const camera_settings *camera = &preview->recipe->settings.preview.camera;
    preview->subject.anchor = FLN_NONE;
    if (!camera->follow) {
        preview->subject.follows_travel =
            preview->character.play.travel_count > 0 && isnan(camera->position[0]);
        return true;
    }
    if (!preview->character.asset) {
        return recipe_fail(preview->recipe, &camera->place, "follow", error,
                           "there is no character whose bone to follow");
    }
    preview->subject.anchor = rig_find(preview->character.asset->rig, camera->follow, error);
    return preview->subject.anchor != FLN_NONE ||
           recipe_blame(preview->recipe, &camera->place, "follow", error);
}

static bool set_stage(fln_preview *preview, double duration, const fln_progress *progress,
                      fln_error *error)
{
    if (!find_anchor(preview, error) ||
        !scene_camera_open(&preview->base, &preview->character, preview->whole, preview->recipe,
                           &preview->camera, error) ||
        !effects_create(&preview->base, &preview->character, &preview->renderer->shapes,
                        preview->recipe, &preview->effects, error)) {
        return false;
    }
    choose_timing(preview, duration);
    if (!subject_survey(&preview->base.memory, &preview->character, &preview->props,
                        &preview->effects, preview->duration, progress, &preview->subject, error)) {
        return false;
    }
    preview->ground = framing_ground(&preview->subject, preview->recipe);
    return true;
}

fln_preview *preview_create(fln_renderer *renderer, const fln_preview_desc *desc,
                            const fln_progress *progress, fln_error *error)
{
    if (desc->baked && !desc->clip) {
        fail(error, FLN_ERROR_ARGUMENT, "a preview of a baked clip needs its input as `clip`");
        return NULL;
    }
    if (!renderer_check_clip(renderer, desc->clip, error) ||
        !renderer_check_clip(renderer, desc->baked ? desc->baked->whole : NULL, error)) {
        return NULL;
    }
    fln_preview *preview = object_create(renderer->base.context, sizeof *preview, error);
    if (!preview) {
        return NULL;
    }
    preview->base.finish = finish;
    preview->renderer = renderer;
    preview->worst_clipping = NAN;
    object_hold(preview, renderer);
    const bool created = choose_recipe(preview, desc, error) &&
                         choose_character(preview, desc, progress, error) &&
                         set_stage(preview, desc->duration, progress, error);
    return object_finish_creating(preview, created, error);
}

void preview_anchor(const fln_preview *preview, double time, float anchor[3])
{
    subject_origin(&preview->subject, &preview->character, time, anchor);
}

fln_camera preview_camera(const fln_preview *preview, double time, double aspect)
{
    vec3 anchor;
    preview_anchor(preview, time, anchor);
    if (preview->camera.asset) {
        glm_vec3_add(anchor, (float *)preview->subject.center, anchor);
        return scene_camera_at(&preview->camera, &preview->character, time, anchor, (float)aspect);
    }
    const bool among_effects = preview->character.asset && preview->effects.count > 0;
    const camera_settings now = camera_keys_at(&preview->recipe->settings.preview.camera, time);
    return framing_camera(&preview->subject, &now, anchor,
                          preview->duration > 0 ? time / preview->duration : 0, (float)aspect,
                          among_effects ? FILL_AMONG_EFFECTS : FILL);
}
