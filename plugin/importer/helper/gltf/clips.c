#include "importer/helper/gltf/parts.h"

#include "base/bounds.h"
#include "formats/gltf/builder.h"
#include "importer/helper/clip_timing.h"
#include "model/clip.h"
#include "model/transform.h"

#include <string.h>

typedef struct clip_reader {
    import_job *job;
    gltf_document *document;
    uint32_t *drivers;  /* for each channel of each bone, 1 + the last clip that drove it */
    gltf_values *times; /* for each accessor, once it is read: most tracks share theirs */
} clip_reader;

static uint32_t interpolation_of(const json_t *sampler)
{
    uint32_t interpolation = FLN_INTERPOLATION_CUBIC;
    while (interpolation != FLN_INTERPOLATION_LINEAR &&
           strcmp(gltf_text(sampler, "interpolation"), gltf_interpolation_name(interpolation)) !=
               0) {
        interpolation--;
    }
    return interpolation;
}

/* Quantised or rounded keys are a little off unit length, which would bend their interpolation. */
static void mend_rotations(const gltf_values *keys)
{
    for (float *key = keys->floats; key < keys->floats + 4 * (size_t)keys->count; key += 4) {
        const float square = key[0] * key[0] + key[1] * key[1] + key[2] * key[2] + key[3] * key[3];
        if (fabsf(square - 1) > 2e-6F) {
            quat_normalize(key);
        }
    }
}

static bool read_times(const clip_reader *reader, int32_t accessor, gltf_values *times,
                       fln_error *error)
{
    if (!reader->times || !gltf_item(reader->document, "accessors", accessor)) {
        return gltf_read_floats(reader->document, accessor, times, error);
    }
    if (reader->times[accessor].floats) {
        *times = reader->times[accessor];
        return true;
    }
    if (!gltf_read_floats(reader->document, accessor, times, error)) {
        return false;
    }
    reader->times[accessor] = *times;
    return true;
}

static bool read_keys(const clip_reader *reader, const json_t *sampler, fln_track *track,
                      fln_error *error)
{
    gltf_values times;
    gltf_values values;
    if (!read_times(reader, gltf_link(sampler, "input"), &times, error) ||
        !gltf_read_floats(reader->document, gltf_link(sampler, "output"), &values, error)) {
        return false;
    }
    track->interpolation = interpolation_of(sampler);
    const size_t rows =
        (size_t)times.count * (track->interpolation == FLN_INTERPOLATION_CUBIC ? 3 : 1);
    const size_t floats = (size_t)values.count * values.width;
    track->width =
        track->channel == FLN_CHANNEL_MORPH && rows > 0 ? (uint32_t)(floats / rows) : values.width;
    if (times.width != 1 || rows * track->width != floats) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the file is damaged: a track of \"%s\" has %u times for %u values",
                    reader->job->scene.names[track->bone], times.count, values.count);
    }
    if (track->channel == FLN_CHANNEL_ROTATION && values.width == 4 &&
        track->interpolation != FLN_INTERPOLATION_CUBIC) {
        mend_rotations(&values);
    }
    double *seconds = JOB_NEW(reader->job, double, times.count);
    for (size_t key = 0; key < times.count; key++) {
        seconds[key] = (double)times.floats[key];
    }
    track->key_count = times.count;
    track->times = seconds;
    track->values = values.floats;
    return true;
}

bool gltf_import_keys(import_job *job, gltf_document *document, const json_t *sampler,
                      fln_track *track, fln_error *error)
{
    return read_keys(&(clip_reader){job, document}, sampler, track, error);
}

/* False for a channel that drives no node, such as an extension's, or repeats an earlier one. */
static bool claim_target(const clip_reader *reader, const json_t *channel, uint32_t clip,
                         fln_track *track)
{
    if (!gltf_channel_target(reader->document, channel, &track->bone, &track->channel)) {
        return false;
    }
    uint32_t *driver = &reader->drivers[track_slot(track->bone, track->channel)];
    const bool is_first = *driver != clip + 1;
    *driver = clip + 1;
    return is_first;
}

static const json_t *sampler_of(const json_t *animation, const json_t *channel)
{
    return json_array_get(json_object_get(animation, "samplers"),
                          (size_t)gltf_link(channel, "sampler"));
}

static bool read_clip(const clip_reader *reader, uint32_t index, fln_error *error)
{
    const json_t *animation = gltf_item(reader->document, "animations", (int32_t)index);
    const json_t *channels = json_object_get(animation, "channels");
    const char *name = gltf_text(animation, "name");
    fln_clip_desc *clip = &reader->job->scene.clips[index];
    fln_track *tracks = JOB_NEW(reader->job, fln_track, json_array_size(channels));
    clip->name = name[0] ? name : arena_format(&reader->job->memory, "animation_%u", index);
    clip->tracks = tracks;
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        fln_track *track = &tracks[clip->track_count];
        if (claim_target(reader, channel, index, track)) {
            if (!read_keys(reader, sampler_of(animation, channel), track, error)) {
                return false;
            }
            clip->track_count += track->key_count > 0 && track->width > 0;
        }
    }
    time_clip_by_keys(clip);
    return true;
}

/* From what the accessors claim, since many channels can share one, or have no data behind it. */
static bool check_key_counts(const gltf_document *document, fln_error *error)
{
    const uint64_t most = LIMIT_SCENE_BYTES / (sizeof(double) + 3 * sizeof(float));
    uint64_t total = 0;
    for (int32_t clip = 0; (size_t)clip < gltf_count(document, "animations"); clip++) {
        const json_t *animation = gltf_item(document, "animations", clip);
        const json_t *channels = json_object_get(animation, "channels");
        uint64_t keys = 0;
        for (size_t i = 0; i < json_array_size(channels); i++) {
            const int32_t input =
                gltf_link(sampler_of(animation, json_array_get(channels, i)), "input");
            const int32_t count = gltf_link(gltf_item(document, "accessors", input), "count");
            keys += count > 0 ? (uint64_t)count : 0;
        }
        total += keys;
        if (keys > LIMIT_CLIP_KEYS || total > most) {
            return fail(error, FLN_ERROR_LIMIT,
                        "clip \"%s\" passes the limit of %u keys a clip or %llu a file",
                        gltf_text(animation, "name"), LIMIT_CLIP_KEYS, (unsigned long long)most);
        }
    }
    return true;
}

bool gltf_import_clips(import_job *job, gltf_document *document, fln_error *error)
{
    if (!check_key_counts(document, error)) {
        return false;
    }
    imported_scene *scene = &job->scene;
    const clip_reader reader = {job, document,
                                JOB_NEW(job, uint32_t, (size_t)scene->bone_count * CHANNEL_COUNT),
                                JOB_NEW(job, gltf_values, gltf_count(document, "accessors"))};
    scene->clip_count = (uint32_t)gltf_count(document, "animations");
    scene->clips = JOB_NEW(job, fln_clip_desc, scene->clip_count);
    for (uint32_t i = 0; i < scene->clip_count; i++) {
        if (!read_clip(&reader, i, error)) {
            return false;
        }
    }
    return true;
}
