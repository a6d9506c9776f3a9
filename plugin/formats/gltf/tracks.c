#include "formats/gltf/tracks.h"

#include "formats/gltf/prune.h"
#include "formats/gltf/record.h"
#include "model/bake_history.h"
#include "model/transform.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const double TIME_SLACK = 1e-6;

typedef struct track_writer {
    gltf_builder *builder;
    const gltf_targets *targets;
    arena *memory;
    double start;
    const fln_track *timed; /* the last track whose times were written, which the next may share */
    int32_t times;
} track_writer;

static size_t rows_per_key(const fln_track *track)
{
    return track->interpolation == FLN_INTERPOLATION_CUBIC ? 3 : 1;
}

static float just_after(float time)
{
    return time + fmaxf(fabsf(time), 1e-3F) * FLT_EPSILON;
}

/* glTF wants floats that rise strictly. */
static int32_t write_times(track_writer *writer, const fln_track *track)
{
    const fln_track *last = writer->timed;
    if (last && last->key_count == track->key_count &&
        memcmp(last->times, track->times, track->key_count * sizeof *track->times) == 0) {
        return writer->times;
    }
    float *times = ARENA_NEW(writer->memory, float, track->key_count);
    for (size_t key = 0; times && key < track->key_count; key++) {
        const float earliest = key > 0 ? just_after(times[key - 1]) : (float)writer->start;
        times[key] = fmaxf((float)(writer->start + track->times[key]), earliest);
    }
    writer->timed = track;
    writer->times = gltf_add_floats(writer->builder, times, track->key_count, 1, GLTF_USE_TIMES);
    return writer->times;
}

static void tidy_rotations(const fln_track *track, float *values)
{
    const size_t rows = rows_per_key(track);
    for (size_t key = 0; key < track->key_count; key++) {
        float *rotation = values + 4 * (key * rows + rows / 2);
        float square = 0;
        float agreement = 0;
        for (ptrdiff_t i = 0; i < 4; i++) {
            square += rotation[i] * rotation[i];
            agreement += key > 0 && rows == 1 ? rotation[i] * rotation[i - 4] : 0;
        }
        for (size_t i = 0; agreement < 0 && i < 4; i++) {
            rotation[i] = -rotation[i];
        }
        if (fabsf(square - 1) > 1e-5F) {
            quat_normalize(rotation);
        }
    }
}

static gltf_channel write_keys(track_writer *writer, const fln_track *track, int32_t node)
{
    const size_t floats = track->key_count * rows_per_key(track) * track->width;
    const uint32_t width = track->channel == FLN_CHANNEL_MORPH ? 1 : track->width;
    float *values = ARENA_COPY(writer->memory, track->values, floats);
    if (values && track->channel == FLN_CHANNEL_ROTATION) {
        tidy_rotations(track, values);
    }
    gltf_channel channel = {node, track->channel, track->interpolation, write_times(writer, track)};
    channel.values = gltf_add_floats(writer->builder, values, floats / width, width, GLTF_USE_DATA);
    return channel;
}

static size_t morph_count_of(const gltf_builder *builder, int32_t node)
{
    const int32_t mesh = gltf_link(gltf_added(builder, "nodes", node), "mesh");
    const json_t *primitives = json_object_get(gltf_added(builder, "meshes", mesh), "primitives");
    return json_array_size(json_object_get(json_array_get(primitives, 0), "targets"));
}

/* FLN_NONE if the track has nothing to drive. A node with a matrix may not be animated, so it
 * gets the same transform in parts. */
static int32_t prepare_node(const track_writer *writer, const fln_rig *rig, const fln_track *track)
{
    const bool morphs = track->channel == FLN_CHANNEL_MORPH;
    const int32_t node =
        (morphs ? writer->targets->morph_nodes : writer->targets->nodes)[track->bone];
    json_t *entry = gltf_added(writer->builder, "nodes", node);
    if (!entry || (morphs && morph_count_of(writer->builder, node) != track->width)) {
        return FLN_NONE;
    }
    if (json_object_get(entry, "matrix")) {
        gltf_set_transform(writer->builder, entry, &rig->rest[track->bone]);
    }
    return node;
}

/* The same motion with keys at 0, at `duration` and only between them. A cubic track's new end
 * keys have flat tangents. */
static const fln_track *fitted(arena *memory, const fln_track *track, double duration)
{
    const size_t row = rows_per_key(track) * track->width;
    const size_t value_offset = rows_per_key(track) / 2 * track->width;
    fln_track *result = ARENA_COPY(memory, track, 1);
    double *times = ARENA_NEW(memory, double, (size_t)track->key_count + 2);
    float *values = ARENA_NEW(memory, float, ((size_t)track->key_count + 2) * row);
    if (memory->failed) {
        return track;
    }
    size_t count = 1;
    track_sample(track, 0, values + value_offset);
    for (size_t key = 0; key < track->key_count; key++) {
        const double time = track->times[key];
        if (time >= -TIME_SLACK && time <= duration + TIME_SLACK) {
            count -= count == 1 && time <= TIME_SLACK;
            times[count] = time;
            memcpy(values + count++ * row, track->values + key * row, row * sizeof *values);
        }
    }
    if (times[count - 1] < duration - TIME_SLACK) {
        times[count] = duration;
        track_sample(track, duration, values + count++ * row + value_offset);
    }
    result->key_count = (uint32_t)count;
    result->times = times;
    result->values = values;
    return result;
}

static gltf_channel write_track(track_writer *writer, const fln_track *track, int32_t node)
{
    fln_track *own = ARENA_COPY(writer->memory, track, 1);
    if (!own) {
        return (gltf_channel){0};
    }
    /* A cubic sampler needs two keys. */
    if (own->key_count == 1 && own->interpolation == FLN_INTERPOLATION_CUBIC) {
        own->values += own->width;
        own->interpolation = FLN_INTERPOLATION_LINEAR;
    }
    return write_keys(writer, own, node);
}

static bool lies_within(const fln_track *track, double duration)
{
    return track->times[0] >= -TIME_SLACK &&
           track->times[track->key_count - 1] <= duration + TIME_SLACK;
}

static void add_track(track_writer *writer, int32_t animation, const fln_track *track, int32_t node)
{
    const gltf_channel channel = write_track(writer, track, node);
    gltf_add_channel(writer->builder, animation, &channel);
}

static void start_animation(gltf_builder *builder, int32_t animation, const char *name)
{
    json_t *old = gltf_added(builder, "animations", animation);
    json_t *samplers = json_object_get(old, "samplers");
    for (size_t i = 0; i < json_array_size(samplers); i++) {
        gltf_retire_sampler(builder, json_array_get(samplers, i));
    }
    json_object_del(old, "samplers");
    json_object_del(old, "channels");
    if (!old) {
        gltf_add_animation(builder, name);
    }
}

/* An animation has no length but that of its keys, so its first track spans the whole clip. */
void gltf_write_clip(gltf_builder *builder, const gltf_targets *targets, int32_t animation,
                     const fln_clip *clip)
{
    SCRATCH_ARENA(scratch, builder->context);
    track_writer writer = {builder, targets, &scratch};
    start_animation(builder, animation, clip->name);
    for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        const int32_t node = prepare_node(&writer, clip->rig, track);
        const bool fits = writer.timed && lies_within(track, clip->duration);
        if (node != FLN_NONE) {
            add_track(&writer, animation, fits ? track : fitted(&scratch, track, clip->duration),
                      node);
        }
    }
    if (!writer.timed && clip->rig->bone_count > 0) {
        const fln_track still = {.width = 3,
                                 .key_count = 1,
                                 .times = &(double){0},
                                 .values = clip->rig->rest[0].translation};
        add_track(&writer, animation, fitted(&scratch, &still, clip->duration),
                  prepare_node(&writer, clip->rig, &still));
    }
    builder->failed |= scratch.failed;
}

/* What an animation holds before it is patched. */
typedef struct channel_index {
    json_t *animation;
    json_t *channels;
    json_t *samplers;
    size_t sampler_count;
    uint32_t *places;   /* for each channel of each node, 1 + its place in `channels`, or 0 */
    uint32_t *users;    /* for each sampler */
    bool *has_original; /* for each of `channels`: whether the record lists it */
} channel_index;

static channel_index index_channels(const track_writer *writer, const gltf_patch *patch)
{
    const size_t nodes = json_array_size(json_object_get(writer->builder->root, "nodes"));
    channel_index index = {gltf_added(writer->builder, "animations", patch->animation)};
    index.channels = json_object_get(index.animation, "channels");
    index.samplers = json_object_get(index.animation, "samplers");
    index.sampler_count = json_array_size(index.samplers);
    index.places = ARENA_NEW(writer->memory, uint32_t, nodes * CHANNEL_COUNT);
    index.users = ARENA_NEW(writer->memory, uint32_t, index.sampler_count);
    index.has_original = ARENA_NEW(writer->memory, bool, json_array_size(index.channels));
    for (size_t i = json_array_size(index.channels); !writer->memory->failed && i-- > 0;) {
        const json_t *entry = json_array_get(index.channels, i);
        const size_t sampler = (size_t)gltf_link(entry, "sampler");
        const int32_t node = gltf_link(json_object_get(entry, "target"), "node");
        uint32_t channel = 0;
        if (sampler < index.sampler_count) {
            index.users[sampler]++;
        }
        if ((size_t)node < nodes && gltf_channel_path(entry, &channel)) {
            index.places[track_slot(node, channel)] = (uint32_t)i + 1;
        }
    }
    return index;
}

static void find_originals(const channel_index *index, json_t *record)
{
    const json_t *originals = gltf_record_originals(record, index->animation);
    for (size_t i = 0; i < json_array_size(originals); i++) {
        index->has_original[gltf_link(json_array_get(originals, i), "channel")] = true;
    }
    if (!originals) {
        json_object_del(record, "originals");
    }
}

/* A sampler that another channel shares is left to that one. */
static void repoint(gltf_builder *builder, const channel_index *index, size_t place,
                    const gltf_channel *channel, json_t *record)
{
    json_t *entry = json_array_get(index->channels, place);
    const size_t sampler = (size_t)gltf_link(entry, "sampler");
    json_t *old = json_array_get(index->samplers, sampler);
    if (index->has_original[place]) {
        gltf_retire_sampler(builder, old);
    } else if (record) {
        gltf_record_original(builder, record, index->animation, place, old);
    }
    if (sampler < index->sampler_count && index->users[sampler]-- == 1) {
        builder->failed |= json_object_update_new(old, gltf_sampler(channel)) != 0;
    } else {
        const int32_t added =
            gltf_append(builder, index->animation, "samplers", gltf_sampler(channel));
        gltf_set(builder, entry, "sampler", json_integer(added));
    }
}

static void patch_track(track_writer *writer, const channel_index *index, const gltf_patch *patch,
                        const fln_track *track)
{
    gltf_builder *builder = writer->builder;
    const fln_clip *whole = patch->whole;
    const int32_t node = prepare_node(writer, whole->rig, track);
    if (node == FLN_NONE) {
        return;
    }
    const bool fits = lies_within(track, whole->duration);
    const gltf_channel channel =
        write_track(writer, fits ? track : fitted(writer->memory, track, whole->duration), node);
    const size_t place = index->places[track_slot(node, track->channel)];
    json_t *record = clip_bone_state(whole, track->bone) == BONE_BAKED ? patch->record : NULL;
    if (place > 0) {
        repoint(builder, index, place - 1, &channel, record);
        return;
    }
    if (record) {
        const size_t next = json_array_size(json_object_get(index->animation, "channels"));
        gltf_record_original(builder, record, index->animation, next, NULL);
    }
    gltf_add_channel(builder, patch->animation, &channel);
}

static void list_baked_bones(gltf_builder *builder, const gltf_patch *patch)
{
    json_auto_t *listed = gltf_record_bone_set(patch->record);
    for (uint32_t i = 0; i < patch->changes->track_count; i++) {
        const int32_t bone = patch->changes->tracks[i].bone;
        const char *name = patch->whole->rig->names[bone];
        if (clip_bone_state(patch->whole, bone) != BONE_NOT_BAKED &&
            !json_object_get(listed, name)) {
            gltf_set(builder, listed, name, json_null());
            gltf_append(builder, patch->record, "bones", json_string(name));
        }
    }
}

void gltf_patch_clip(gltf_builder *builder, const gltf_targets *targets, const gltf_patch *patch)
{
    SCRATCH_ARENA(scratch, builder->context);
    track_writer writer = {builder, targets, &scratch, patch->start};
    const channel_index index = index_channels(&writer, patch);
    if (!scratch.failed) {
        find_originals(&index, patch->record);
    }
    for (uint32_t i = 0; i < patch->changes->track_count && !scratch.failed; i++) {
        patch_track(&writer, &index, patch, &patch->changes->tracks[i]);
    }
    list_baked_bones(builder, patch);
    builder->failed |= scratch.failed;
}
