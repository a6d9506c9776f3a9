#include "formats/fbx/new_take.h"

#include "base/bounds.h"
#include "formats/fbx/keys.h"
#include "formats/fbx/morphs.h"
#include "formats/fbx/take_list.h"
#include "formats/fbx/times.h"
#include "model/bake_history.h"
#include "model/transform.h"

#include <math.h>
#include <string.h>

/* As a share of the scale: what dividing by a parent's scale and multiplying again can leave. */
#define SAME_SCALE 1e-5

typedef struct take_writer {
    fbx_editor *editor;
    fbx_take take; /* with no layer: it gives the span, and every model at rest */
    const fbx_node *layer;
    fbx_tracks tracks;
    const bool *moved_slots;
    fbx_times scale_times;
    fbx_keys *scales;   /* one a model; no keys where it keeps its rest scale */
    bool *keyed_morphs; /* one an object, as two models may share a mesh */
} take_writer;

static const fln_track *track_of(const take_writer *writer, int32_t bone, uint32_t channel)
{
    return bone == FLN_NONE ? NULL : writer->tracks.all[track_slot(bone, channel)];
}

static void add_curve(take_writer *writer, const fbx_node *curve_node, const char *property,
                      const fbx_curve *curve)
{
    fbx_editor *editor = writer->editor;
    fbx_curve_write(editor->tree, fbx_edit_add_curve(editor, curve_node, property, ""), curve,
                    editor->scene->ticks_per_second);
}

/* Drops the keys inside each run of equal values. */
static void drop_held_keys(fbx_curve *curve)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < curve->key_count; i++) {
        const fbx_key *key = &curve->keys[i];
        if (i == 0 || i + 1 == curve->key_count || key->value != curve->keys[count - 1].value ||
            key->value != key[1].value) {
            curve->keys[count++] = *key;
        }
    }
    curve->key_count = count;
}

static void add_part(take_writer *writer, arena *scratch, const fbx_model *model, fbx_part part,
                     const fbx_keys *keys)
{
    if (keys->count == 0) {
        return;
    }
    const fbx_node *node =
        fbx_edit_drive_part(writer->editor, writer->layer, model, part, keys->keys->value);
    for (int axis = 0; axis < 3; axis++) {
        fbx_curve curve = fbx_keys_to_curve(scratch, keys, axis);
        if (part == FBX_SCALING) {
            drop_held_keys(&curve);
        }
        if (curve.keys) {
            add_curve(writer, node, fbx_axis_property(axis), &curve);
        }
    }
}

static void multiply_by_scale(const take_writer *writer, int32_t bone, double time, float scale[3])
{
    const fln_track *track = track_of(writer, bone, FLN_CHANNEL_SCALE);
    vec3 own;
    if (bone == FLN_NONE) {
        return;
    }
    glm_vec3_copy(writer->tracks.rig->rest[bone].scale, own);
    if (track) {
        track_sample(track, time, own);
    }
    glm_vec3_mul(scale, own, scale);
}

/* Loading took the parent's scale out of a model that does not inherit it; this puts it back. */
static void model_scale(const take_writer *writer, int32_t bone, uint32_t key, double scale[3])
{
    const fbx_scene *scene = writer->take.scene;
    const fbx_tracks *tracks = &writer->tracks;
    const fbx_model *model = &scene->models[tracks->match->models[bone]];
    const double time = writer->scale_times.values[key];
    fln_transform local = TRANSFORM_IDENTITY;
    multiply_by_scale(writer, bone, time, local.scale);
    multiply_by_scale(writer, fbx_match_helper(tracks->match, tracks->rig, bone), time,
                      local.scale);
    local = fbx_to_file(scene, model->parent == FLN_NONE, local);
    for (int axis = 0; axis < 3; axis++) {
        scale[axis] = (double)local.scale[axis];
        if (model->inheritance == FBX_INHERIT_NO_PARENT_SCALE) {
            const fbx_keys *above = &writer->scales[model->parent];
            scale[axis] *= above->count > 0
                               ? above->keys[key].value[axis]
                               : scene->models[model->parent].rest.values[FBX_SCALING][axis];
        }
    }
}

static void find_scale(take_writer *writer, arena *scratch, int32_t bone)
{
    const int32_t index = writer->tracks.match->models[bone];
    const double *rest = writer->take.scene->models[index].rest.values[FBX_SCALING];
    const uint32_t count = writer->scale_times.count;
    fbx_vector_key *keys = ARENA_NEW(scratch, fbx_vector_key, count);
    bool leaves_rest = false;
    for (uint32_t i = 0; i < count && keys; i++) {
        keys[i].time = writer->take.start + writer->scale_times.values[i];
        model_scale(writer, bone, i, keys[i].value);
        for (int axis = 0; axis < 3; axis++) {
            leaves_rest |= fabs(keys[i].value[axis] - rest[axis]) > SAME_SCALE * fabs(rest[axis]);
        }
    }
    keys = leaves_rest ? ARENA_COPY(writer->take.memory, keys, count) : NULL;
    writer->scales[index] = (fbx_keys){keys ? count : 0, keys};
}

static bool is_keyed(const take_writer *writer, int32_t bone, uint32_t channel)
{
    const fbx_tracks *tracks = &writer->tracks;
    return track_of(writer, bone, channel) ||
           track_of(writer, fbx_match_helper(tracks->match, tracks->rig, bone), channel);
}

/* Blender leaves a channel with no keys as another take had it. So one that any take drives is
 * keyed here too, if only at rest. */
static bool is_driven_elsewhere(const take_writer *writer, int32_t bone, fbx_part part)
{
    static const uint32_t channels[] = {[FBX_TRANSLATION] = FLN_CHANNEL_TRANSLATION,
                                        [FBX_ROTATION] = FLN_CHANNEL_ROTATION,
                                        [FBX_SCALING] = FLN_CHANNEL_SCALE};
    const fbx_model *model = &writer->take.scene->models[writer->tracks.match->models[bone]];
    FBX_EACH_CHILD_LINK (link, model->object) {
        if (!link->node->removed && fbx_link_is_to(link, fbx_part_name(part))) {
            return true;
        }
    }
    return writer->moved_slots[track_slot(bone, channels[part])];
}

static bool add_transform(take_writer *writer, int32_t bone, fln_error *error)
{
    SCRATCH_ARENA(scratch, writer->take.memory->context);
    const int32_t index = writer->tracks.match->models[bone];
    const fbx_model *model = &writer->take.scene->models[index];
    const fbx_keys *scale = &writer->scales[index];
    const bool translates = is_keyed(writer, bone, FLN_CHANNEL_TRANSLATION) ||
                            is_driven_elsewhere(writer, bone, FBX_TRANSLATION);
    const bool turns = fbx_object_is(model->object, "Model", "LimbNode") ||
                       is_keyed(writer, bone, FLN_CHANNEL_ROTATION) ||
                       is_driven_elsewhere(writer, bone, FBX_ROTATION);
    fbx_take take = writer->take;
    take.memory = &scratch;
    if (is_keyed(writer, bone, FLN_CHANNEL_SCALE) ||
        (model->inheritance == FBX_INHERIT_NO_PARENT_SCALE &&
         writer->scales[model->parent].count)) {
        find_scale(writer, &scratch, bone);
    }
    if (translates || turns || scale->count > 0) {
        fbx_keys keys[FBX_KEYED_PARTS];
        if (!fbx_keys_for_new_take(&take, &writer->tracks, bone, scale, translates, keys, error)) {
            return false;
        }
        add_part(writer, &scratch, model, FBX_TRANSLATION, &keys[FBX_TRANSLATION]);
        add_part(writer, &scratch, model, FBX_ROTATION, &keys[FBX_ROTATION]);
    }
    fbx_vector_key rest = {take.start};
    memcpy(rest.value, model->rest.values[FBX_SCALING], sizeof rest.value);
    const fbx_keys at_rest = {is_driven_elsewhere(writer, bone, FBX_SCALING), &rest};
    add_part(writer, &scratch, model, FBX_SCALING, scale->count > 0 ? scale : &at_rest);
    return !scratch.failed || fail_memory(error);
}

/* Adds the frames, or the times at which linear keys are needed to follow a track. */
static void add_times(buffer *times, const take_writer *writer, const fln_track *track)
{
    if (writer->tracks.between_frames) {
        fbx_times_add_track(times, track);
    }
    if (!writer->tracks.between_frames || track->interpolation == FLN_INTERPOLATION_CUBIC) {
        fbx_times_add_even(times, &writer->take, writer->take.fps, 0);
    }
}

/* A channel's percentage is the sum of its shapes' stages, by their weights. */
static void add_channel(take_writer *writer, const fbx_morph *shapes, const float *weights,
                        size_t stride, const fbx_times *times, fbx_key *room)
{
    const fbx_numbers stages = shapes->stages;
    bool *keyed = &writer->keyed_morphs[shapes->channel - writer->take.scene->graph.objects];
    fbx_curve curve = {.key_count = times->count, .keys = room};
    if (*keyed) {
        return;
    }
    *keyed = true;
    for (uint32_t key = 0; key < times->count; key++) {
        double percent = 0;
        for (uint32_t i = 0; i < stages.count; i++) {
            percent += stages.values[i] * (double)weights[key * stride + i];
        }
        room[key] = fbx_linear_key(writer->take.start + times->values[key], percent);
    }
    drop_held_keys(&curve);
    add_curve(writer,
              fbx_edit_drive_morph(writer->editor, writer->layer, shapes->channel, room->value),
              "d|" FBX_MORPH_PROPERTY, &curve);
}

static bool add_morphs(take_writer *writer, const fln_track *track, fln_error *error)
{
    SCRATCH_ARENA(scratch, writer->take.memory->context);
    SCRATCH_BUFFER(found, scratch.context);
    const fbx_model *model = &writer->take.scene->models[writer->tracks.match->models[track->bone]];
    fbx_morphs morphs;
    fbx_times times;
    add_times(&found, writer, track);
    if (!fbx_morphs_read(&scratch, model->object, &morphs, error) ||
        !fbx_times_finish(&found, &writer->take, &scratch, &times, error)) {
        return false;
    }
    float *weights = ARENA_NEW(&scratch, float, (size_t)times.count * track->width);
    fbx_key *room = ARENA_NEW(&scratch, fbx_key, times.count);
    if (scratch.failed) {
        return fail_memory(error);
    }
    for (size_t key = 0; key < times.count; key++) {
        track_sample(track, times.values[key], &weights[key * track->width]);
    }
    for (uint32_t i = 0; i < morphs.count; i += morphs.targets[i].stages.count) {
        if (i + morphs.targets[i].stages.count <= track->width) {
            add_channel(writer, &morphs.targets[i], weights + i, track->width, &times, room);
        }
    }
    return true;
}

static bool find_scale_times(take_writer *writer, const fln_clip *clip, fln_error *error)
{
    SCRATCH_BUFFER(times, clip->base.context);
    for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (track->channel == FLN_CHANNEL_SCALE && writer->tracks.between_frames) {
            fbx_times_add_track(&times, track);
        }
    }
    fbx_times_add_even(&times, &writer->take, writer->take.fps, 0);
    return fbx_times_finish(&times, &writer->take, writer->take.memory, &writer->scale_times,
                            error);
}

/* A clip keeps its frame numbers, unless it would start between two of the file's frames. */
static double start_in_file(const fbx_scene *scene, const fln_clip *clip)
{
    const double on_frame = round(clip->start * scene->fps) / scene->fps;
    const bool fits = fabs(on_frame - clip->start) < FBX_SAME_TIME_SECONDS &&
                      fabs(on_frame) * scene->ticks_per_second < (double)INT64_MAX / 2;
    return fits ? on_frame : 0;
}

static bool check_key_count(const fbx_new_take *added, fln_error *error)
{
    const fln_clip *clip = added->clip;
    double keys = 0;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        keys += clip->tracks[i].key_count > 1 ? clip->duration * added->fps : 0;
    }
    return keys <= LIMIT_CLIP_KEYS || fail(error, FLN_ERROR_LIMIT,
                                           "clip \"%s\" needs more than the limit of %u keys as a "
                                           "take; split it, or write a .glb",
                                           clip->name, LIMIT_CLIP_KEYS);
}

bool fbx_add_take(fbx_editor *editor, const fbx_match *match, const fbx_new_take *added,
                  int64_t *id, fln_error *error)
{
    const fln_clip *clip = added->clip;
    const fbx_scene *scene = editor->scene;
    SCRATCH_ARENA(scratch, clip->base.context);
    const fln_track **tracks = clip_index_tracks(clip, &scratch);
    take_writer writer = {.editor = editor,
                          .take = {.scene = scene,
                                   .memory = &scratch,
                                   .start = start_in_file(scene, clip),
                                   .duration = clip->duration,
                                   .fps = added->fps},
                          .tracks = {clip->rig, match, tracks, tracks, .fps = added->fps,
                                     .between_frames = added->between_frames},
                          .moved_slots = added->moved_slots,
                          .scales = ARENA_NEW(&scratch, fbx_keys, scene->model_count),
                          .keyed_morphs = ARENA_NEW(&scratch, bool, scene->graph.object_count)};
    if (scratch.failed) {
        return fail_memory(error);
    }
    if (!check_key_count(added, error)) {
        return false;
    }
    const fbx_node *stack = fbx_list_take(editor, added->name, &writer.take);
    writer.layer = fbx_edit_add_object(editor, FBX_CLASS_LAYER, "BaseLayer", "");
    fbx_edit_connect(editor, writer.layer, stack, NULL);
    *id = fbx_integer(stack, 0, 0);
    if (!find_scale_times(&writer, clip, error)) {
        return false;
    }
    for (int32_t bone = 0; bone < (int32_t)clip->rig->bone_count; bone++) {
        const fln_track *morphs =
            added->keys_morphs ? track_of(&writer, bone, FLN_CHANNEL_MORPH) : NULL;
        if (match->models[bone] != FLN_NONE && (!add_transform(&writer, bone, error) ||
                                                (morphs && !add_morphs(&writer, morphs, error)))) {
            return false;
        }
    }
    return (!scratch.failed && !editor->tree->memory->failed) || fail_memory(error);
}
