#include "formats/caches/gltf_joints.h"

#include <string.h>
#include <zlib.h>

typedef enum array_kind { ARRAY_TIMES, ARRAY_VECTORS, ARRAY_ROTATIONS } array_kind;

typedef struct key_array {
    uint32_t offset;
    uint32_t count;
    array_kind kind;
} key_array;

/* Two of the arrays. */
typedef struct key_sampler {
    uint32_t times;
    uint32_t values;
} key_sampler;

typedef struct joint_channel {
    uint32_t joint;
    uint32_t channel;
    uint32_t sampler;
} joint_channel;

typedef struct joint_animation {
    joint_list joints;
    char *keys;
    uint32_t size;
    uint32_t array_count;
    key_array *arrays;
    uint32_t sampler_count;
    key_sampler *samplers;
    uint32_t channel_count;
    joint_channel *channels;
    /* In the document. */
    int32_t view;
    size_t first_node;
    size_t first_accessor;
    size_t first_sampler;
} joint_animation;

/* Hash tables with open addressing. A slot holds 1 more than an index. */
typedef struct known_items {
    uint32_t size;
    uint32_t *arrays;
    uint32_t *samplers;
} known_items;

/* Finds an equal array, or else keeps this one, moved down to follow the bytes kept so far. */
static uint32_t keep_array(joint_animation *work, const known_items *table, key_array given,
                           uint32_t size)
{
    const char *bytes = work->keys + given.offset;
    uint32_t slot = (uint32_t)crc32(0, (const Bytef *)bytes, size) % table->size;
    for (; table->arrays[slot]; slot = (slot + 1) % table->size) {
        const key_array *known = &work->arrays[table->arrays[slot] - 1];
        if (known->kind == given.kind && known->count == given.count &&
            memcmp(work->keys + known->offset, bytes, size) == 0) {
            return table->arrays[slot] - 1;
        }
    }
    if (given.offset >= work->size) {
        memmove(work->keys + work->size, bytes, size);
        given.offset = work->size;
        work->size += size;
    }
    work->arrays[work->array_count] = given;
    table->arrays[slot] = ++work->array_count;
    return work->array_count - 1;
}

static uint32_t keep_sampler(joint_animation *work, const known_items *table, key_sampler given)
{
    uint32_t slot = (uint32_t)crc32(0, (const Bytef *)&given, sizeof given) % table->size;
    while (table->samplers[slot] &&
           memcmp(&work->samplers[table->samplers[slot] - 1], &given, sizeof given) != 0) {
        slot = (slot + 1) % table->size;
    }
    if (!table->samplers[slot]) {
        work->samplers[work->sampler_count] = given;
        table->samplers[slot] = ++work->sampler_count;
    }
    return table->samplers[slot] - 1;
}

static void list_channels(joint_animation *work, const known_items *table)
{
    for (uint32_t joint = 0; joint < work->joints.count; joint++) {
        for (uint32_t channel = 0; channel < PATH_TRACKS; channel++) {
            const path_track track = work->joints.items[joint].path->tracks[channel];
            if (track.key_count == 0) {
                continue;
            }
            const uint32_t times_size = track.key_count * sizeof(float);
            const key_array values = {track.values, track.key_count,
                                      channel == FLN_CHANNEL_ROTATION ? ARRAY_ROTATIONS
                                                                      : ARRAY_VECTORS};
            key_sampler sampler;
            sampler.times = keep_array(
                work, table, (key_array){track.times, track.key_count, ARRAY_TIMES}, times_size);
            sampler.values =
                keep_array(work, table, values, track.key_count * path_value_size(channel));
            work->channels[work->channel_count++] =
                (joint_channel){joint, channel, keep_sampler(work, table, sampler)};
        }
    }
}

static const char *comma(size_t index)
{
    return index > 0 ? "," : "";
}

static void write_node(const void *user, size_t index, buffer *text)
{
    const joint_animation *work = user;
    const particle_joint *joint = &work->joints.items[index];
    const float *at = joint->path->position;
    buffer_format(text, "%s{\"name\":\"particle_%u\"", comma(index), joint->id);
    if (!work->joints.hidden_at_rest) {
        buffer_format(text, ",\"translation\":[%.3f,%.3f,%.3f]", at[0], at[1], at[2]);
    }
    buffer_text(text, "}");
}

static void write_accessor(const void *user, size_t index, buffer *text)
{
    const joint_animation *work = user;
    const key_array *array = &work->arrays[index];
    buffer_format(text, "%s{\"bufferView\":%d,\"byteOffset\":%u,\"count\":%u,\"componentType\":%d,",
                  comma(index), work->view, array->offset, array->count,
                  array->kind == ARRAY_ROTATIONS ? GLTF_SHORT : GLTF_FLOAT);
    const float *times = (const float *)(work->keys + array->offset);
    if (array->kind == ARRAY_TIMES) {
        buffer_format(text, "\"type\":\"SCALAR\",\"min\":[%.9g],\"max\":[%.9g]}", times[0],
                      times[array->count - 1]);
    } else {
        buffer_text(text, array->kind == ARRAY_VECTORS ? "\"type\":\"VEC3\"}"
                                                       : "\"type\":\"VEC4\",\"normalized\":true}");
    }
}

static void write_sampler(const void *user, size_t index, buffer *text)
{
    const joint_animation *work = user;
    const key_sampler *own = &work->samplers[index];
    buffer_format(text, "%s{\"input\":%zu,\"output\":%zu}", comma(index),
                  work->first_accessor + own->times, work->first_accessor + own->values);
}

static void write_channel(const void *user, size_t index, buffer *text)
{
    const joint_animation *work = user;
    const joint_channel *own = &work->channels[index];
    buffer_format(text, "%s{\"sampler\":%zu,\"target\":{\"node\":%zu,\"path\":\"%s\"}}",
                  comma(index), work->first_sampler + own->sampler, work->first_node + own->joint,
                  gltf_path_name(own->channel));
}

/* Returns the index of the run's first item. */
static size_t append_run(gltf_builder *builder, json_t *owner, const char *list, gltf_run run)
{
    return (size_t)gltf_append(builder, owner, list, gltf_add_run(builder, run));
}

void gltf_add_joints(gltf_builder *builder, arena *memory, int32_t animation,
                     const joint_list *joints, const cache_paths *paths)
{
    SCRATCH_ARENA(scratch, builder->context);
    const uint32_t most_channels = joints->count * PATH_TRACKS;
    const known_items table = {4 * most_channels,
                               ARENA_NEW(&scratch, uint32_t, 4 * (size_t)most_channels),
                               ARENA_NEW(&scratch, uint32_t, 4 * (size_t)most_channels)};
    joint_animation *work = ARENA_NEW(memory, joint_animation, 1);
    key_array *arrays = arena_reserve(memory, 2 * (size_t)most_channels, sizeof *arrays);
    key_sampler *samplers = arena_reserve(memory, most_channels, sizeof *samplers);
    joint_channel *channels = arena_reserve(memory, most_channels, sizeof *channels);
    builder->failed |= scratch.failed || memory->failed;
    if (builder->failed) {
        return;
    }
    *work = (joint_animation){.joints = *joints,
                              .keys = paths->keys,
                              .size = (uint32_t)paths->shared_size,
                              .arrays = arrays,
                              .samplers = samplers,
                              .channels = channels};

    list_channels(work, &table);
    json_t *root = builder->root;
    json_t *owner = gltf_added(builder, "animations", animation);
    work->view = gltf_borrow_view(builder, work->keys, work->size);
    work->first_node =
        append_run(builder, root, "nodes", (gltf_run){work, joints->count, write_node});
    work->first_accessor =
        append_run(builder, root, "accessors", (gltf_run){work, work->array_count, write_accessor});
    work->first_sampler = append_run(builder, owner, "samplers",
                                     (gltf_run){work, work->sampler_count, write_sampler});
    append_run(builder, owner, "channels", (gltf_run){work, work->channel_count, write_channel});
}
