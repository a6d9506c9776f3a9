#include "importer/helper/dae/clips.h"

#include "base/bounds.h"
#include "importer/helper/clip_timing.h"
#include "importer/helper/dae/keys.h"
#include "importer/helper/dae/morphs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For each bone, its <node> and then its <morph>; NULL for what it lacks. */
static xmlNode **list_driven(const dae_document *document, xmlNode *const *nodes)
{
    const imported_scene *scene = &document->job->scene;
    xmlNode **driven = JOB_NEW(document->job, xmlNode *, 2 * (size_t)scene->bone_count);
    for (size_t bone = 0; bone < scene->bone_count; bone++) {
        driven[2 * bone] = nodes[bone];
    }
    for (const fln_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        xmlNode *morph = dae_morph_of(document, nodes[mesh->bone]);
        if (morph && mesh->morph_count == dae_target_of(document, morph)->width) {
            driven[2 * (size_t)mesh->bone + 1] = morph;
        }
    }
    return driven;
}

static bool bind_channels(const dae_document *document, const xmlNode *top, fln_error *error)
{
    for (const xmlNode *at = top; at; at = dae_step(at, top)) {
        if (dae_is(at, "channel") && !dae_bind_channel(document, at, error)) {
            return false;
        }
    }
    return true;
}

/* NULL if no channel has ever driven it. */
static dae_target *target_at(xmlNode *const *driven, size_t index)
{
    return driven[index] ? driven[index]->_private : NULL;
}

static fln_clip_desc keep_tracks(import_job *job, const buffer *tracks)
{
    fln_clip_desc clip = {.track_count = (uint32_t)(tracks->size / sizeof(fln_track))};
    job->memory.failed |= tracks->failed;
    clip.tracks = arena_copy(&job->memory, tracks->data, clip.track_count, sizeof(fln_track));
    clip.track_count = clip.tracks ? clip.track_count : 0;
    time_clip_by_keys(&clip);
    return clip;
}

/* Makes a clip of the channels that are bound, and unbinds them. */
static bool add_clip(const dae_document *document, xmlNode *const *driven, const char *name,
                     double first, double last, fln_error *error)
{
    import_job *job = document->job;
    const size_t target_count = 2 * (size_t)job->scene.bone_count;
    SCRATCH_BUFFER(tracks, job->context);
    SCRATCH_BUFFER(authored, job->context); /* the times of the file's own keys, for the rate */
    size_t room = LIMIT_CLIP_KEYS;
    for (size_t i = 0; i < target_count; i++) {
        const dae_target *target = target_at(driven, i);
        if (!target || !target->channels) {
            continue;
        }
        const dae_numbers times = dae_key_times(document, target, first, last);
        const fln_track timed = {.key_count = (uint32_t)times.count, .times = times.values};
        buffer_append(&authored, &timed, sizeof timed);
        if (!dae_add_tracks(job, target, times, (int32_t)(i / 2), &tracks, &room)) {
            return job->memory.failed ? fail_memory(error)
                                      : fail(error, FLN_ERROR_LIMIT,
                                             "clip \"%s\" has more than the limit of %u keys", name,
                                             LIMIT_CLIP_KEYS);
        }
    }
    for (size_t i = 0; i < target_count; i++) {
        if (target_at(driven, i)) {
            target_at(driven, i)->channels = NULL;
        }
    }
    fln_clip_desc clip = keep_tracks(job, &tracks);
    clip.name = arena_string(&job->memory, name);
    clip.fps = keep_tracks(job, &authored).fps;
    if (clip.track_count > 0) {
        job->scene.clips[job->scene.clip_count++] = clip;
    }
    return true;
}

static bool read_named_clip(const dae_document *document, xmlNode *const *driven,
                            const xmlNode *clip, fln_error *error)
{
    DAE_EACH_CHILD (instance, clip, "instance_animation") {
        if (!bind_channels(
                document, dae_find(document, "animation", dae_attribute(instance, "url")), error)) {
            return false;
        }
    }
    const char *name = dae_attribute(clip, dae_attribute(clip, "name")[0] ? "name" : "id");
    const double first = strtod(dae_attribute(clip, "start"), NULL);
    const double last = strtod(dae_attribute(clip, "end"), NULL);
    const bool has_range = last > first;
    return add_clip(document, driven, name[0] ? name : job_file_stem(document->job),
                    has_range ? first : -HUGE_VAL, has_range ? last : HUGE_VAL, error);
}

bool dae_import_clips(const dae_document *document, xmlNode *const *nodes, fln_error *error)
{
    import_job *job = document->job;
    xmlNode *const *driven = list_driven(document, nodes);
    size_t named = 0;
    DAE_EACH_CHILD (library, document->unused, "library_animation_clips") {
        named += xmlChildElementCount((xmlNode *)library);
    }
    job->scene.clips = JOB_NEW(job, fln_clip_desc, named + 1);
    DAE_EACH_CHILD (library, document->unused, "library_animation_clips") {
        DAE_EACH_CHILD (clip, library, "animation_clip") {
            if (!read_named_clip(document, driven, clip, error)) {
                return false;
            }
        }
    }
    return job->scene.clip_count > 0 ||
           (bind_channels(document, document->unused, error) &&
            add_clip(document, driven, job_file_stem(job), -HUGE_VAL, HUGE_VAL, error));
}
