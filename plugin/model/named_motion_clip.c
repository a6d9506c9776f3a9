#include "model/named_motion_clip.h"

#include "base/bounds.h"
#include "model/logic_keys.h"
#include "model/logic_sampling.h"
#include "model/transform.h"

#include <stdlib.h>
#include <string.h>

static const float NO_TURN[4] = {0, 0, 0, 1};

typedef struct name_entry {
    const char *name;
    int32_t index;
} name_entry;

typedef struct name_index {
    uint32_t count;
    name_entry *entries;
} name_index;

static int compare_entries(const void *a, const void *b)
{
    const name_entry *first = a;
    const name_entry *second = b;
    const int order = strcmp(first->name, second->name);
    return order ? order : first->index - second->index;
}

static name_index index_names(const char *const *names, uint32_t count, arena *memory)
{
    const name_index sorted = {count, ARENA_NEW(memory, name_entry, count)};
    if (sorted.entries) {
        for (uint32_t index = 0; index < count; index++) {
            sorted.entries[index] = (name_entry){names[index], (int32_t)index};
        }
        qsort(sorted.entries, count, sizeof *sorted.entries, compare_entries);
    }
    return sorted;
}

/* The first that has the name, or else, for a name that was cut, one that starts with it. */
static int32_t find_name(const name_index *sorted, const char *name, bool is_cut)
{
    uint32_t low = 0;
    for (uint32_t high = sorted->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(sorted->entries[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const size_t compared = strlen(name) + !is_cut;
    return name[0] && low < sorted->count && strncmp(sorted->entries[low].name, name, compared) == 0
               ? sorted->entries[low].index
               : FLN_NONE;
}

const int32_t *named_motion_bind(const named_motion *motion, const motion_target *target,
                                 arena *memory)
{
    const name_index bones = index_names(target->rig->names, target->rig->bone_count, memory);
    const name_index morphs =
        index_names(target->morphs->names, target->morphs->morph_count, memory);
    int32_t *bound = ARENA_NEW(memory, int32_t, motion->channel_count);
    if (memory->failed) {
        return NULL;
    }
    for (uint32_t index = 0; index < motion->channel_count; index++) {
        const named_channel *channel = &motion->channels[index];
        bound[index] = find_name(channel->kind == NAMED_MORPH ? &morphs : &bones,
                                 motion->names[index], channel->is_cut);
    }
    return bound;
}

static bool is_zero(const float vector[3])
{
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

bool named_channel_acts(const named_motion *motion, const named_channel *channel)
{
    for (uint32_t index = 0; index < channel->key_count; index++) {
        const named_key *key = &motion->keys[channel->first_key + index];
        if (key->weight != 0 || !is_zero(key->move) || !is_zero(key->turn)) {
            return channel->kind != NAMED_IK_SWITCH;
        }
    }
    return false;
}

typedef struct clip_maker {
    const named_motion *motion;
    const motion_target *target;
    const int32_t *bound;
    arena *memory;
    uint32_t frame_count;
    double *times;
    /* For each bone and each morph, the channel that acts on it, or NULL. */
    const named_channel **bone_channels;
    const named_channel **morph_channels;
    float **moves; /* for each bone, a translation a frame; NULL for one that nothing drives */
    float **turns; /* likewise */
    fln_track *tracks;
    uint32_t track_count;
} clip_maker;

static void choose_channels(const clip_maker *maker)
{
    for (uint32_t index = 0; index < maker->motion->channel_count; index++) {
        const named_channel *channel = &maker->motion->channels[index];
        if (maker->bound[index] != FLN_NONE && named_channel_acts(maker->motion, channel)) {
            (channel->kind == NAMED_BONE ? maker->bone_channels
                                         : maker->morph_channels)[maker->bound[index]] = channel;
        }
    }
}

/* Of the keys that it takes to play every channel and every effect of a morph at every frame. */
static bool check_size(const clip_maker *maker, uint64_t last_frame, const char *name,
                       fln_error *error)
{
    const morph_table *morphs = maker->target->morphs;
    uint64_t count = 0;
    for (uint32_t bone = 0; bone < maker->target->rig->bone_count; bone++) {
        count += maker->bone_channels[bone] ? 2 : 0;
    }
    for (uint32_t index = 0; index < morphs->effect_count; index++) {
        count += maker->morph_channels[morphs->effects[index].morph] ? 2 : 0;
    }
    if (last_frame > LIMIT_DURATION_SECONDS * NAMED_MOTION_FPS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "clip \"%s\" has a key at frame %llu, past the limit of %g s; delete that key",
                    name, (unsigned long long)last_frame, LIMIT_DURATION_SECONDS);
    }
    return count * (last_frame + 1) <= LIMIT_CLIP_KEYS ||
           fail(error, FLN_ERROR_LIMIT,
                "clip \"%s\" would have more than the limit of %u keys; split it", name,
                LIMIT_CLIP_KEYS);
}

/* Makes room for the bone's keys, at rest, if it has none yet. */
static bool start_bone(const clip_maker *maker, int32_t bone)
{
    if (!maker->moves[bone]) {
        const fln_transform *rest = &maker->target->rig->rest[bone];
        maker->moves[bone] = ARENA_NEW(maker->memory, float, 3 * (size_t)maker->frame_count);
        maker->turns[bone] = ARENA_NEW(maker->memory, float, 4 * (size_t)maker->frame_count);
        for (size_t frame = 0; !maker->memory->failed && frame < maker->frame_count; frame++) {
            memcpy(maker->moves[bone] + 3 * frame, rest->translation, sizeof rest->translation);
            memcpy(maker->turns[bone] + 4 * frame, rest->rotation, sizeof rest->rotation);
        }
    }
    return !maker->memory->failed;
}

/* Adds a channel's keys to the bone's; or, given an effect, that at the channel's weights. */
static void pose_bone(const clip_maker *maker, int32_t bone, const named_channel *channel,
                      const morph_effect *effect)
{
    if (!start_bone(maker, bone)) {
        return;
    }
    for (uint32_t frame = 0; frame < maker->frame_count; frame++) {
        named_key key = named_channel_sample(maker->motion, channel, frame);
        if (effect) {
            glm_vec3_scale((float *)effect->move, key.weight * effect->weight, key.move);
            quat_slerp(NO_TURN, effect->turn, key.weight * effect->weight, key.turn);
        }
        float *move = maker->moves[bone] + 3 * (size_t)frame;
        float *turn = maker->turns[bone] + 4 * (size_t)frame;
        glm_vec3_add(move, key.move, move);
        quat_multiply(turn, key.turn, turn);
        if (frame > 0) {
            quat_align(turn - 4, turn);
        }
    }
}

/* Unless it stays at `rest`. */
static void add_bone_track(clip_maker *maker, int32_t bone, uint32_t channel, const float *values,
                           const float *rest)
{
    fln_track track = {.size = sizeof track,
                       .bone = bone,
                       .channel = channel,
                       .width = channel == FLN_CHANNEL_ROTATION ? 4 : 3,
                       .key_count = maker->frame_count,
                       .times = maker->times,
                       .values = values};
    track_shorten_if_constant(&track);
    if (track.key_count > 1 || memcmp(values, rest, track.width * sizeof *rest) != 0) {
        maker->tracks[maker->track_count++] = track;
    }
}

static void add_bone_tracks(clip_maker *maker)
{
    const fln_rig *rig = maker->target->rig;
    const morph_table *morphs = maker->target->morphs;
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        if (maker->bone_channels[bone]) {
            pose_bone(maker, bone, maker->bone_channels[bone], NULL);
        }
    }
    for (uint32_t index = 0; index < morphs->effect_count; index++) {
        const morph_effect *effect = &morphs->effects[index];
        if (effect->bone != FLN_NONE && maker->morph_channels[effect->morph]) {
            pose_bone(maker, effect->bone, maker->morph_channels[effect->morph], effect);
        }
    }
    for (int32_t bone = 0; !maker->memory->failed && bone < (int32_t)rig->bone_count; bone++) {
        if (maker->moves[bone]) {
            const fln_transform *rest = &rig->rest[bone];
            add_bone_track(maker, bone, FLN_CHANNEL_TRANSLATION, maker->moves[bone],
                           rest->translation);
            add_bone_track(maker, bone, FLN_CHANNEL_ROTATION, maker->turns[bone], rest->rotation);
        }
    }
}

/* Weights run straight between keys, so the track needs only the frames at which a morph has one.
 * Returns how many there are. */
static uint32_t list_morph_frames(const clip_maker *maker, uint32_t *frames)
{
    for (uint32_t morph = 0; morph < maker->target->morphs->morph_count; morph++) {
        const named_channel *channel = maker->morph_channels[morph];
        for (uint32_t key = 0; channel && key < channel->key_count; key++) {
            frames[maker->motion->keys[channel->first_key + key].frame] = 1;
        }
    }
    uint32_t count = 0;
    for (uint32_t frame = 0; frame < maker->frame_count; frame++) {
        if (frames[frame]) {
            frames[count++] = frame;
        }
    }
    return count;
}

static fln_track make_morph_track(const clip_maker *maker, uint32_t width)
{
    const morph_table *morphs = maker->target->morphs;
    uint32_t *frames = ARENA_NEW(maker->memory, uint32_t, maker->frame_count);
    const uint32_t count = frames ? list_morph_frames(maker, frames) : 0;
    double *times = ARENA_NEW(maker->memory, double, count);
    float *weights = ARENA_NEW(maker->memory, float, (size_t)count *width);
    for (size_t key = 0; !maker->memory->failed && key < count; key++) {
        times[key] = maker->times[frames[key]];
        for (uint32_t index = 0; index < morphs->effect_count; index++) {
            const morph_effect *effect = &morphs->effects[index];
            const named_channel *channel = maker->morph_channels[effect->morph];
            if (channel && (uint32_t)effect->target < width) {
                weights[key * width + (size_t)effect->target] +=
                    effect->weight *
                    named_channel_sample(maker->motion, channel, frames[key]).weight;
            }
        }
    }
    return (fln_track){.size = sizeof(fln_track),
                       .channel = FLN_CHANNEL_MORPH,
                       .width = width,
                       .key_count = count,
                       .times = times,
                       .values = weights};
}

/* Every mesh of an MMD model that has morph targets has the same ones. */
static void add_morph_tracks(clip_maker *maker)
{
    const motion_target *target = maker->target;
    bool *keyed = ARENA_NEW(maker->memory, bool, target->rig->bone_count);
    fln_track track = {0};
    for (uint32_t index = 0; keyed && index < target->mesh_count; index++) {
        const fln_mesh *mesh = &target->meshes[index];
        if (track.width == 0 && mesh->morph_count > 0) {
            track = make_morph_track(maker, mesh->morph_count);
        }
        if (track.key_count > 0 && mesh->morph_count == track.width && !keyed[mesh->bone]) {
            keyed[mesh->bone] = true;
            track.bone = mesh->bone;
            maker->tracks[maker->track_count++] = track;
        }
    }
}

static const fln_track *make_switch(const clip_maker *maker, const named_channel *channel)
{
    const named_key *keys = maker->motion->keys + channel->first_key;
    const uint32_t count = channel->key_count + 1;
    fln_track *track = ARENA_NEW(maker->memory, fln_track, 1);
    double *times = ARENA_NEW(maker->memory, double, count);
    float *values = ARENA_NEW(maker->memory, float, count);
    if (maker->memory->failed) {
        return NULL;
    }
    /* An IK is on until its first key. */
    times[0] = -1;
    values[0] = 1;
    for (uint32_t key = 1; key < count; key++) {
        times[key] = (double)keys[key - 1].frame / NAMED_MOTION_FPS;
        values[key] = keys[key - 1].weight;
    }
    *track = (fln_track){.interpolation = FLN_INTERPOLATION_STEP,
                         .width = 1,
                         .key_count = count,
                         .times = times,
                         .values = values};
    return track;
}

static const fln_track *const *make_switches(const clip_maker *maker)
{
    const fln_rig *rig = maker->target->rig;
    const fln_track **of_goals = ARENA_NEW(maker->memory, const fln_track *, rig->bone_count);
    const fln_track **switches =
        ARENA_NEW(maker->memory, const fln_track *, rig->logic.constraint_count);
    for (uint32_t index = 0; !maker->memory->failed && index < maker->motion->channel_count;
         index++) {
        const named_channel *channel = &maker->motion->channels[index];
        if (channel->kind == NAMED_IK_SWITCH && maker->bound[index] != FLN_NONE) {
            of_goals[maker->bound[index]] = make_switch(maker, channel);
        }
    }
    for (uint32_t index = 0; !maker->memory->failed && index < rig->logic.constraint_count;
         index++) {
        const rig_constraint *constraint = &rig->logic.constraints[index];
        switches[index] = constraint->kind == CONSTRAINT_IK ? of_goals[constraint->source] : NULL;
    }
    return switches;
}

static uint32_t find_last_frame(const named_motion *motion)
{
    uint32_t last = 0;
    for (uint32_t index = 0; index < motion->channel_count; index++) {
        const named_channel *channel = &motion->channels[index];
        const uint32_t frame = motion->keys[channel->first_key + channel->key_count - 1].frame;
        last = channel->kind != NAMED_IK_SWITCH && frame > last ? frame : last;
    }
    return last;
}

/* The clip as it was keyed, before the rig's logic. */
static fln_clip *make_control_clip(clip_maker *maker, const char *name, fln_error *error)
{
    const fln_rig *rig = maker->target->rig;
    const uint32_t last_frame = find_last_frame(maker->motion);
    choose_channels(maker);
    if (!check_size(maker, last_frame, name, error)) {
        return NULL;
    }
    maker->frame_count = last_frame + 1;
    maker->times = ARENA_NEW(maker->memory, double, maker->frame_count);
    for (uint32_t frame = 0; maker->times && frame < maker->frame_count; frame++) {
        maker->times[frame] = (double)frame / NAMED_MOTION_FPS;
    }
    add_bone_tracks(maker);
    add_morph_tracks(maker);
    if (maker->memory->failed) {
        fail_memory(error);
        return NULL;
    }
    const fln_clip_desc desc = {.size = sizeof desc,
                                .track_count = maker->track_count,
                                .name = name,
                                .tracks = maker->tracks,
                                .duration = maker->times[last_frame],
                                .fps = NAMED_MOTION_FPS};
    return clip_create(rig, &desc, error);
}

fln_clip *named_motion_clip(const named_motion *motion, const motion_target *target,
                            const int32_t *bound, const char *name, const fln_progress *progress,
                            fln_error *error)
{
    const size_t bone_count = target->rig->bone_count;
    SCRATCH_ARENA(scratch, target->rig->base.context);
    clip_maker maker = {.motion = motion,
                        .target = target,
                        .bound = bound,
                        .memory = &scratch,
                        .bone_channels = ARENA_NEW(&scratch, const named_channel *, bone_count),
                        .morph_channels =
                            ARENA_NEW(&scratch, const named_channel *, target->morphs->morph_count),
                        .moves = ARENA_NEW(&scratch, float *, bone_count),
                        .turns = ARENA_NEW(&scratch, float *, bone_count),
                        .tracks = ARENA_NEW(&scratch, fln_track, 3 * bone_count)};
    const fln_track *const *switches = make_switches(&maker);
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    const fln_clip *controls = make_control_clip(&maker, name, error);
    fln_clip *clip = controls ? logic_solve_controls(controls, switches, progress, error) : NULL;
    object_release(controls);
    return clip;
}
