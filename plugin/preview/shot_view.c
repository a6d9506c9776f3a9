#include "preview/shot_view.h"

#include "model/transform.h"
#include "preview/camera_keys.h"

/* A debug view is this much darker, so that its lines stand out. */
#define DEBUG_STOPS 1.0F

typedef struct view_job {
    const shot_job *job;
    preview_settings look;
    const fln_clip *clip;
    const fln_transform *pose; /* the host's, in place of the clip's; may be NULL */
    bool is_input;
    bool has_effects;
    double aspect;
} view_job;

/* Neither a blur nor a motion vector reaches across a cut. */
static fln_camera camera_at(const view_job *side, double time)
{
    const shot_job *job = side->job;
    const double held = camera_keys_within_shot(&side->look.camera, job->shot.time, time);
    return job->shot.camera ? job->camera : preview_camera(job->preview, held, side->aspect);
}

static void pose_bones(const view_job *side, double time, matrix *bones)
{
    const preview_character *character = &side->job->preview->character;
    if (!side->pose) {
        preview_character_sample(character, side->clip, time, character->pose);
    }
    rig_matrices(character->asset->rig, side->pose ? side->pose : character->pose, bones);
}

/* The scene `offset` seconds from the shot's time. It lasts until the preview is next used. */
static render_scene scene_at(const view_job *side, float offset)
{
    fln_preview *preview = side->job->preview;
    const preview_character *character = &preview->character;
    effects *shown = &preview->effects;
    const double time = fmax(side->job->shot.time + offset, 0);
    render_scene scene = {.camera = camera_at(side, time),
                          .look = &side->look,
                          .clip = side->clip,
                          .time = preview_character_clip_time(character, time),
                          .ground = preview->ground,
                          .reach = preview->subject.reach};
    preview_anchor(preview, time, scene.focus);
    glm_vec3_add(scene.focus, preview->subject.center, scene.focus);
    if (side->has_effects) {
        effects_shift(shown, offset);
        scene.sets = shown->sets;
        scene.set_count = shown->count;
        scene.dissolves = shown->dissolves;
        scene.dissolve_count = shown->dissolve_count;
    }
    if (character->asset) {
        pose_bones(side, time, character->bones);
        scene.bones = character->bones;
        preview_props_pose(&preview->props, character, scene.bones, time, side->is_input, false);
        scene.props = preview->props.models;
        scene.prop_count = preview->props.count;
    }
    if (character->asset && !preview_character_has_meshes(character)) {
        instance_set *spare = &shown->sets[shown->count];
        *spare = stick_figure_pose(&preview->figure, character->bones);
        spare->is_character = true;
        scene.sets = spare - scene.set_count++;
    }
    return scene;
}

static next_frame find_next_frame(const view_job *side)
{
    fln_preview *preview = side->job->preview;
    const double time = side->job->shot.time + 1 / preview->fps;
    if (side->has_effects) {
        effects_read_velocities(&preview->effects);
    }
    if (preview->character.asset) {
        pose_bones(side, time, preview->next_bones);
        preview_props_pose(&preview->props, &preview->character, preview->next_bones, time,
                           side->is_input, true);
    }
    return (next_frame){camera_at(side, time), preview->next_bones,
                        preview_character_clip_time(&preview->character, time),
                        (float)(1 / preview->fps)};
}

static bool draw_instant(const view_job *side, const render_target *target)
{
    const shot_job *job = side->job;
    const bool wants_motion = target->planes[PLANE_MOTION].pixels;
    const next_frame next = wants_motion ? find_next_frame(side) : (next_frame){0};
    render_scene scene = scene_at(side, 0);
    scene.next = wants_motion ? &next : NULL;
    return renderer_draw(job->preview->renderer, &scene, target, job->progress, job->error);
}

/* The shutter is centred on the shot's time. */
static bool draw_blurred(const view_job *side, uint32_t count, const render_target *target)
{
    const shot_job *job = side->job;
    const float step = (float)(side->look.shutter / (360 * job->preview->fps * count));
    bool drawn = true;
    for (uint32_t index = 0; drawn && index < count; index++) {
        render_scene scene = scene_at(side, step * ((float)index + 0.5F - (float)count / 2));
        scene.moment = (shutter_moment){index, count, step};
        drawn = renderer_draw(job->preview->renderer, &scene, target, job->progress, job->error);
    }
    return drawn;
}

/* Only light is blurred. A G-buffer holds the shot's own time. */
static bool draw_planes(const view_job *side, const render_target *target)
{
    const uint32_t moments = target->samples ? target->samples : side->look.shutter_samples;
    const render_target light = target_light(target);
    const render_target surfaces = target_surfaces(target);
    if (side->look.shutter == 0 || moments < 2 || !target_has_planes(light)) {
        return draw_instant(side, target);
    }
    return draw_blurred(side, moments, &light) &&
           (!target_has_planes(surfaces) || draw_instant(side, &surfaces));
}

static bool draw_debug(const shot_job *job, const render_scene *scene, const fln_transform *pose,
                       const render_target *target)
{
    fln_preview *preview = job->preview;
    diagram sheet = {.target = target, .reach = preview->subject.reach};
    const debug_moment moment = {scene->clip, job->shot.time, job->shot.input_pose, pose};
    if (!view_from_camera(&scene->camera, target->width, target->height, &sheet.seen, job->error)) {
        return false;
    }
    if (!preview->character.asset) {
        return debug_view_draw_colliders(preview->effects.player->rig, preview->recipe, &sheet,
                                         job->error);
    }
    return debug_view_draw(&preview->debug, &preview->character, preview->recipe, &moment, &sheet,
                           job->error);
}

static bool draw_clipping(const shot_job *job, const render_scene *scene, const fln_transform *pose,
                          const render_target *target)
{
    fln_preview *preview = job->preview;
    const preview_character *character = &preview->character;
    diagram sheet = {.target = target, .reach = preview->subject.reach};
    if (!preview_character_has_meshes(character)) {
        return true;
    }
    if (!pose) {
        preview_character_sample(character, scene->clip, job->shot.time, character->pose);
    }
    return view_from_camera(&scene->camera, target->width, target->height, &sheet.seen,
                            job->error) &&
           clipping_marks_draw(&preview->marks, character->asset, preview->recipe,
                               preview->props.posed ? preview->props.posed->set : NULL,
                               character->play.begin + scene->time, pose ? pose : character->pose,
                               &sheet, job->error);
}

bool shot_view_draw(const shot_job *job, bool is_input, const render_target *target)
{
    fln_preview *preview = job->preview;
    const fln_shot *shot = &job->shot;
    const bool is_debug =
        shot->flags & FLN_SHOT_DEBUG && (preview->character.asset || preview->effects.player);
    view_job side = {.job = job,
                     .look = preview->recipe->settings.preview,
                     .clip =
                         is_input ? preview->character.play.input : preview->character.play.result,
                     .pose = is_input ? shot->input_pose : shot->simulated_pose,
                     .is_input = is_input,
                     .has_effects = !is_input && !(shot->flags & FLN_SHOT_NO_EFFECTS),
                     .aspect = (double)target->width / target->height};
    side.look.exposure -= is_debug ? DEBUG_STOPS : 0;
    if ((side.has_effects &&
         !effects_seek(&preview->effects, shot->time, job->progress, job->error)) ||
        !draw_planes(&side, target)) {
        return false;
    }
    if (!(shot->flags & (FLN_SHOT_DEBUG | FLN_SHOT_CLIPPING))) {
        return true;
    }
    const render_scene scene = scene_at(&side, 0);
    return (!is_debug || draw_debug(job, &scene, side.pose, target)) &&
           draw_clipping(job, &scene, side.pose, target);
}
