/* assimp's animation of a BVH file as a clip; declared in assimp_scene.h. */
#include "importer/helper/assimp_scene.h"

#include "importer/helper/clip_timing.h"

#include <math.h>
#include <string.h>

typedef struct clip_maker {
    import_job *job;
    const node_map *map;
    double ticks_per_second;
    fln_track *tracks;
    uint32_t track_count;
    uint8_t *driven; /* for each bone, a bit a channel */
} clip_maker;

typedef struct key_arrays {
    double *times;
    float *values;
} key_arrays;

/* False if the track has no keys, no bone, or a channel that another track drives. */
static bool add_track(clip_maker *maker, const struct aiString *node, fln_track track,
                      key_arrays *keys)
{
    track.bone = node_map_find(maker->map, node->data);
    if (track.bone == FLN_NONE || track.key_count == 0 ||
        maker->driven[track.bone] >> track.channel & 1) {
        return false;
    }
    maker->driven[track.bone] |= (uint8_t)(1U << track.channel);
    track.times = keys->times = JOB_NEW(maker->job, double, track.key_count);
    track.values = keys->values = JOB_NEW(maker->job, float, (size_t)track.key_count *track.width);
    maker->tracks[maker->track_count++] = track;
    return true;
}

static void add_vectors(clip_maker *maker, const struct aiString *node, uint32_t channel,
                        const struct aiVectorKey *given, unsigned count)
{
    key_arrays keys;
    if (add_track(maker, node, (fln_track){.channel = channel, .width = 3, .key_count = count},
                  &keys)) {
        for (size_t i = 0; i < count; i++) {
            keys.times[i] = given[i].mTime / maker->ticks_per_second;
            memcpy(keys.values + 3 * i, &given[i].mValue, 3 * sizeof(float));
        }
    }
}

static void add_rotations(clip_maker *maker, const struct aiNodeAnim *given)
{
    const fln_track shape = {
        .channel = FLN_CHANNEL_ROTATION, .width = 4, .key_count = given->mNumRotationKeys};
    key_arrays keys;
    if (add_track(maker, &given->mNodeName, shape, &keys)) {
        for (size_t i = 0; i < shape.key_count; i++) {
            const struct aiQuatKey *key = &given->mRotationKeys[i];
            const float xyzw[] = {key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w};
            keys.times[i] = key->mTime / maker->ticks_per_second;
            memcpy(keys.values + 4 * i, xyzw, sizeof xyzw);
        }
    }
}

/* BVH gives the frame time to a few decimals, so 120 fps comes out as 120.0005. */
static double tick_rate(const struct aiAnimation *animation)
{
    const double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 1;
    return fabs(rate - round(rate)) < 1e-4 * rate ? round(rate) : rate;
}

static void add_animation(clip_maker *maker, const struct aiAnimation *animation)
{
    maker->ticks_per_second = tick_rate(animation);
    for (unsigned i = 0; i < animation->mNumChannels; i++) {
        const struct aiNodeAnim *given = animation->mChannels[i];
        add_vectors(maker, &given->mNodeName, FLN_CHANNEL_TRANSLATION, given->mPositionKeys,
                    given->mNumPositionKeys);
        add_rotations(maker, given);
        add_vectors(maker, &given->mNodeName, FLN_CHANNEL_SCALE, given->mScalingKeys,
                    given->mNumScalingKeys);
    }
}

void assimp_clip(import_job *job, const struct aiScene *scene, const node_map *map)
{
    if (scene->mNumAnimations == 0) {
        return;
    }
    const struct aiAnimation *animation = scene->mAnimations[0];
    clip_maker maker = {.job = job,
                        .map = map,
                        .tracks = JOB_NEW(job, fln_track, 3 * (size_t)animation->mNumChannels),
                        .driven = JOB_NEW(job, uint8_t, job->scene.bone_count)};
    add_animation(&maker, animation);
    fln_clip_desc *clip = JOB_NEW(job, fln_clip_desc, 1);
    *clip = (fln_clip_desc){
        .name = job_file_stem(job), .track_count = maker.track_count, .tracks = maker.tracks};
    time_clip_by_keys(clip);
    clip->fps = maker.ticks_per_second;
    job->scene.clips = clip;
    job->scene.clip_count = 1;
}
