/* Reads the record of earlier bakes; declared in parts.h. */
#include "importer/helper/gltf/parts.h"

#include "formats/gltf/record.h"
#include "model/bake_history.h"

#include <math.h>
#include <string.h>

typedef struct record_reader {
    import_job *job;
    gltf_document *document;
    json_t *animation;
    fln_clip_desc *clip;
    baked_record *baked;
    json_t *lost;    /* the names of the listed bones that have no original keys so far */
    bool *was_keyed; /* for each channel of each bone, whether a bake keyed it */
} record_reader;

static void add_original(const record_reader *reader, const fln_track *track)
{
    fln_clip_desc *originals = &reader->baked->originals;
    ((fln_track *)originals->tracks)[originals->track_count++] = *track;
}

static bool read_original(const record_reader *reader, const json_t *entry, fln_error *error)
{
    const json_t *channel = json_array_get(json_object_get(reader->animation, "channels"),
                                           (size_t)gltf_link(entry, "channel"));
    const json_t *sampler = json_array_get(json_object_get(reader->animation, "samplers"),
                                           (size_t)gltf_link(entry, "sampler"));
    fln_track track = {0};
    if (!gltf_channel_target(reader->document, channel, &track.bone, &track.channel) ||
        reader->was_keyed[track_slot(track.bone, track.channel)]) {
        return true;
    }
    reader->was_keyed[track_slot(track.bone, track.channel)] = true;
    reader->baked->bone_states[track.bone] = BONE_BAKED;
    json_object_del(reader->lost, reader->job->scene.names[track.bone]);
    if (sampler && !gltf_import_keys(reader->job, reader->document, sampler, &track, error)) {
        return false;
    }
    for (uint32_t key = 0; key < track.key_count; key++) {
        ((double *)track.times)[key] -= reader->clip->start;
    }
    if (track.key_count > 0) {
        add_original(reader, &track);
    }
    return true;
}

static double exact_time(double time, double fps, double end)
{
    const double step = rint(time * fps * GLTF_GRID_STEPS) / GLTF_GRID_STEPS / fps;
    if ((float)time == (float)end) {
        return end;
    }
    return (float)step == (float)time ? step : time;
}

static void restore_times(const fln_clip_desc *clip, double fps, double end)
{
    for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        for (uint32_t key = 0; key < track->key_count; key++) {
            ((double *)track->times)[key] = exact_time(track->times[key], fps, end);
        }
    }
}

static void read_timing(const record_reader *reader, const json_t *record)
{
    const json_t *stated = json_object_get(record, "fps");
    const double fps =
        json_is_number(stated) ? fmax(json_number_value(stated), 0) : reader->clip->fps;
    reader->baked->originals.fps = fps;
    const double end = json_number_value(json_object_get(record, "on_grid_until"));
    if (fps > 0 && end > 0) {
        restore_times(reader->clip, fps, end);
        restore_times(&reader->baked->originals, fps, end);
        reader->clip->duration = exact_time(reader->clip->duration, fps, end);
    }
}

static bool read_record(const record_reader *reader, const json_t *record, fln_error *error)
{
    const imported_scene *scene = &reader->job->scene;
    const fln_clip_desc *clip = reader->clip;
    const json_t *originals = gltf_record_originals(record, reader->animation);
    uint8_t *states = JOB_NEW(reader->job, uint8_t, scene->bone_count);
    *reader->baked =
        (baked_record){.bone_states = states,
                       .originals.tracks = JOB_NEW(reader->job, fln_track,
                                                   clip->track_count + json_array_size(originals)),
                       .was_added = json_is_true(json_object_get(record, "added"))};
    for (size_t i = 0; i < json_array_size(originals); i++) {
        if (!read_original(reader, json_array_get(originals, i), error)) {
            return false;
        }
    }
    for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (states[track->bone] && !reader->was_keyed[track_slot(track->bone, track->channel)]) {
            add_original(reader, track);
        }
    }
    for (uint32_t bone = 0; bone < scene->bone_count; bone++) {
        if (json_object_get(reader->lost, scene->names[bone])) {
            states[bone] = BONE_BAKED_LOST;
        }
    }
    read_timing(reader, record);
    return true;
}

bool gltf_import_bakes(import_job *job, gltf_document *document, fln_error *error)
{
    imported_scene *scene = &job->scene;
    json_t **records = gltf_find_records(document->root, &job->memory);
    const size_t slots = (size_t)scene->bone_count * CHANNEL_COUNT;
    bool *was_keyed = JOB_NEW(job, bool, slots);
    scene->baked = JOB_NEW(job, baked_record, scene->clip_count);
    for (int32_t i = 0; records && (uint32_t)i < scene->clip_count; i++) {
        if (!records[i]) {
            continue;
        }
        json_auto_t *lost = gltf_record_bone_set(records[i]);
        const record_reader reader = {job,
                                      document,
                                      gltf_item(document, "animations", i),
                                      &scene->clips[i],
                                      &scene->baked[i],
                                      lost,
                                      memset(was_keyed, 0, slots)};
        if (!(lost ? read_record(&reader, records[i], error) : fail_memory(error))) {
            return false;
        }
    }
    return records || fail_memory(error);
}
