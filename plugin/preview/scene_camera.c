#include "preview/scene_camera.h"

#include "base/buffer.h"
#include "base/context.h"
#include "importer/load.h"
#include "model/transform.h"
#include "recipe/named_files.h"

#include <string.h>

enum { MOST_LISTED = 8 };

static const file_cameras *cameras_of(const fln_asset *asset)
{
    static const file_cameras none = {0};
    return asset->source ? &asset->source->cameras : &none;
}

static bool load_file(object *owner, const fln_recipe *recipe, scene_camera *found,
                      fln_error *error)
{
    const camera_settings *settings = &recipe->settings.preview.camera;
    SCRATCH_ARENA(scratch, owner->context);
    const char *path = recipe_file_path(&scratch, recipe, settings->file);
    if (!path) {
        return fail_memory(error);
    }
    found->asset = asset_load(owner->context, path, NULL, NULL, error);
    if (!found->asset) {
        return recipe_blame(recipe, &settings->place, "file", error);
    }
    object_hold(owner, found->asset);
    object_release(found->asset);
    return !owner->memory.failed || fail_memory(error);
}

/* Exporters often put a camera on a child of the node that bears its name. */
static const file_camera *camera_named(const fln_asset *asset, int32_t bone)
{
    const file_cameras *cameras = cameras_of(asset);
    const file_camera *below = NULL;
    for (uint32_t index = 0; index < cameras->count; index++) {
        const file_camera *camera = &cameras->items[index];
        if (camera->bone == bone) {
            return camera;
        }
        below = !below && asset->rig->parents[camera->bone] == bone ? camera : below;
    }
    return below;
}

static bool choose_camera(const fln_recipe *recipe, scene_camera *found, fln_error *error)
{
    const camera_settings *settings = &recipe->settings.preview.camera;
    const fln_rig *rig = found->asset->rig;
    const file_cameras *cameras = cameras_of(found->asset);
    if (cameras->count == 0) {
        return recipe_fail(recipe, &settings->place, settings->file ? "file" : "name", error,
                           "%s has no camera; export it with its cameras as glTF, FBX or DAE%s",
                           rig->name, settings->file ? "" : ", or give the camera's `file`");
    }
    const int32_t bone =
        settings->name ? rig_find(rig, settings->name, &(fln_error){0}) : cameras->items->bone;
    found->camera = bone != FLN_NONE ? camera_named(found->asset, bone) : NULL;
    if (found->camera) {
        return true;
    }
    SCRATCH_BUFFER(list, recipe->base.context);
    for (uint32_t index = 0; index < cameras->count && index < MOST_LISTED; index++) {
        buffer_format(&list, "%s\"%s\"", index ? ", " : "", rig->names[cameras->items[index].bone]);
    }
    return list.failed
               ? fail_memory(error)
               : recipe_fail(recipe, &settings->place, "name", error,
                             "no camera \"%s\" in %s; it has %s%s", settings->name, rig->name,
                             list.data, cameras->count > MOST_LISTED ? " and more" : "");
}

static bool is_positive(float value)
{
    return value > 0 && isfinite(value);
}

static bool check_lens(const fln_recipe *recipe, const scene_camera *found, fln_error *error)
{
    const camera_settings *settings = &recipe->settings.preview.camera;
    const file_camera *camera = found->camera;
    const char *name = found->asset->rig->names[camera->bone];
    bool has_angle =
        is_positive(camera->slope) && (camera->fit == FIT_HEIGHT || is_positive(camera->aspect));
    for (uint32_t key = 0; key < found->zoom.count; key++) {
        const curve_point *point = &found->zoom.points[key];
        has_angle &= is_positive(point->y) && isfinite(point->x);
    }
    if (camera->flags & CAMERA_ORTHOGRAPHIC || !has_angle) {
        return recipe_fail(recipe, &settings->place, settings->name ? "name" : "file", error,
                           "camera \"%s\" %s; a preview needs a perspective lens", name,
                           camera->flags & CAMERA_ORTHOGRAPHIC ? "is orthographic"
                                                               : "has no angle of view");
    }
    if (camera->flags & CAMERA_SHIFTED) {
        context_warn(recipe->base.context,
                     "%s: the lens shift of camera \"%s\" is not drawn; shift the picture instead",
                     found->asset->rig->name, name);
    }
    return true;
}

static void mark_with_ancestors(const fln_rig *rig, int32_t bone, bool *marks)
{
    for (; bone != FLN_NONE && !marks[bone]; bone = rig->parents[bone]) {
        marks[bone] = true;
    }
}

/* Which clips move the camera, and which of its channels have a track so far. */
typedef struct clip_search {
    scene_camera *found;
    arena *memory;
    bool *moves_camera;    /* one a bone */
    bool *moves_character; /* likewise */
    bool *is_driven;       /* one a slot */
    double first, last;    /* the span of what was found, on the timeline */
} clip_search;

static void mark_character(const fln_asset *asset, bool *marks)
{
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        mark_with_ancestors(asset->rig, mesh->bone, marks);
        for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
            mark_with_ancestors(asset->rig, mesh->joint_bones[joint], marks);
        }
    }
}

static bool moves_character(const clip_search *search, const fln_clip *clip)
{
    bool moves = false;
    for (uint32_t index = 0; index < clip->track_count; index++) {
        moves |= search->moves_character[clip->tracks[index].bone];
    }
    return moves;
}

static void widen_span(clip_search *search, double first, double last)
{
    if (last > first) {
        search->first = fmin(search->first, first);
        search->last = fmax(search->last, last);
    }
}

/* With `is_played`, the character's playback samples the tracks, so they are only noted. */
static void take_tracks(clip_search *search, const fln_clip *clip, bool is_played)
{
    scene_camera *found = search->found;
    for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        bool *is_driven = &search->is_driven[track_slot(track->bone, track->channel)];
        if (search->moves_camera[track->bone] && !*is_driven && !is_played) {
            found->tracks[found->track_count++] = (camera_track){track, clip->start};
            widen_span(search, clip->start + track->times[0],
                       clip->start + track->times[track->key_count - 1]);
        }
        *is_driven = true;
    }
}

static void take_zoom(clip_search *search, const fln_clip *clip)
{
    scene_camera *found = search->found;
    const file_cameras *cameras = cameras_of(found->asset);
    if (found->zoom.count > 0 || clip->origin != found->asset->source) {
        return;
    }
    const lens_key *keys = NULL;
    for (const lens_key *key = cameras->keys; key < cameras->keys + cameras->key_count; key++) {
        if (key->camera == found->camera - cameras->items &&
            (int32_t)key->clip == clip->origin_index &&
            (!keys || key == keys + found->zoom.count)) {
            keys = keys ? keys : key;
            found->zoom.count++;
        }
    }
    curve_point *points = keys ? ARENA_NEW(search->memory, curve_point, found->zoom.count) : NULL;
    for (uint32_t key = 0; points && key < found->zoom.count; key++) {
        points[key] = (curve_point){keys[key].time, keys[key].slope};
    }
    found->zoom.points = points;
    if (points) {
        widen_span(search, points->x, points[found->zoom.count - 1].x);
    }
}

/* Blender exports each object's action as a clip of its own. So what the character's clip does not
 * key is taken from a clip of the same name, and then from those that leave the character alone. */
static void search_clips(clip_search *search, const fln_clip *whole, bool is_own_file)
{
    const fln_asset *asset = search->found->asset;
    if (whole && is_own_file) {
        take_tracks(search, whole, true);
        take_zoom(search, whole);
    }
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t index = 0; index < asset->clip_count; index++) {
            const fln_clip *clip = asset->clips[index];
            if (pass == 0 ? whole && !is_own_file && strcmp(clip->name, whole->name) == 0
                          : !moves_character(search, clip)) {
                take_tracks(search, clip, false);
                take_zoom(search, clip);
            }
        }
    }
}

static bool find_motion(arena *memory, const preview_character *character, const fln_clip *whole,
                        scene_camera *found, fln_error *error)
{
    const fln_rig *rig = found->asset->rig;
    const bool is_own_file = found->asset == character->asset;
    SCRATCH_ARENA(scratch, memory->context);
    clip_search search = {.found = found,
                          .memory = memory,
                          .moves_camera = ARENA_NEW(&scratch, bool, rig->bone_count),
                          .moves_character = ARENA_NEW(&scratch, bool, rig->bone_count),
                          .is_driven = ARENA_NEW(&scratch, bool, rig_slot_count(rig)),
                          .first = INFINITY,
                          .last = -INFINITY};
    found->tracks = ARENA_NEW(memory, camera_track, rig_slot_count(rig));
    found->pose = ARENA_NEW(memory, fln_transform, rig->bone_count);
    found->bones = ARENA_NEW(memory, matrix, rig->bone_count);
    if (scratch.failed || memory->failed) {
        return fail_memory(error);
    }
    mark_with_ancestors(rig, found->camera->bone, search.moves_camera);
    mark_with_ancestors(rig, found->camera->target, search.moves_camera);
    if (is_own_file) {
        mark_character(found->asset, search.moves_character);
    }
    search_clips(&search, whole, is_own_file);
    if (search.first < search.last) {
        /* Two files with no time in common do not share a timeline, so they start together. */
        const bool overlaps =
            whole && search.first < whole->start + whole->duration && whole->start < search.last;
        found->start = (overlaps ? whole->start : search.first) + character->play.begin;
        found->end = fmax(search.last - found->start, 0);
    }
    return !memory->failed || fail_memory(error);
}

bool scene_camera_open(object *owner, const preview_character *character, const fln_clip *whole,
                       const fln_recipe *recipe, scene_camera *found, fln_error *error)
{
    const camera_settings *settings = &recipe->settings.preview.camera;
    *found = (scene_camera){0};
    if (!settings->name && !settings->file) {
        return true;
    }
    if (!settings->file && !character->asset) {
        return recipe_fail(recipe, &settings->place, "name", error,
                           "there is no model to take a camera from; give the camera's `file`");
    }
    found->asset = character->asset;
    return (!settings->file || load_file(owner, recipe, found, error)) &&
           choose_camera(recipe, found, error) &&
           find_motion(&owner->memory, character, whole, found, error) &&
           check_lens(recipe, found, error);
}

static float picture_slope(const file_camera *camera, float film_slope, float aspect)
{
    const bool is_wider = aspect > camera->aspect;
    const bool keeps_width = camera->fit == FIT_WIDTH || (camera->fit == FIT_FILL && is_wider) ||
                             (camera->fit == FIT_OVERSCAN && !is_wider);
    return keeps_width ? film_slope * camera->aspect / aspect : film_slope;
}

static void pose_at(const scene_camera *found, const preview_character *character, double time)
{
    const fln_rig *rig = found->asset->rig;
    if (found->asset == character->asset) {
        preview_character_sample(character, character->play.input, time, found->pose);
    } else {
        memcpy(found->pose, rig->rest, rig->bone_count * sizeof *found->pose);
    }
    for (const camera_track *own = found->tracks; own < found->tracks + found->track_count; own++) {
        track_apply(own->track, found->start + time - own->start, found->pose);
    }
    rig_matrices(rig, found->pose, found->bones);
}

fln_camera scene_camera_at(const scene_camera *found, const preview_character *character,
                           double time, const float focus[3], float aspect)
{
    const file_camera *source = found->camera;
    pose_at(found, character, time);
    matrix_column *axes = found->bones[source->bone].columns;
    const float slope = found->zoom.count > 0 ? curve_at(&found->zoom, (float)(found->start + time))
                                              : source->slope;
    fln_camera camera = {
        .size = sizeof camera,
        .up = {0, 1, 0},
        .fov = glm_clamp(glm_deg(2 * atanf(picture_slope(source, slope, aspect))), 0.01F, 179)};
    vec3 ahead;
    glm_vec3_copy(axes[3], camera.position);
    if (source->target != FLN_NONE) {
        glm_vec3_sub(found->bones[source->target].columns[3], camera.position, ahead);
    } else {
        const bool along_x = source->flags & CAMERA_LOOKS_ALONG_X;
        glm_vec3_scale(axes[along_x ? 0 : 2], along_x ? 1 : -1, ahead);
        glm_vec3_scale(axes[1], 1 / glm_vec3_norm(axes[1]), camera.up);
    }
    /* Much nearer than that, the target would lose its direction to rounding. */
    const float distance =
        glm_max(glm_vec3_distance(camera.position, (vec3){focus[0], focus[1], focus[2]}),
                glm_vec3_norm(camera.position) / 100 + 1e-3F);
    glm_vec3_scale(ahead, distance / glm_vec3_norm(ahead), ahead);
    glm_vec3_add(camera.position, ahead, camera.target);
    return camera;
}
