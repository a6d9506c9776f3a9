/* Cameras, and zooms that KHR_animation_pointer keys. */
#include "importer/helper/cameras.h"
#include "importer/helper/gltf/parts.h"
#include "model/clip.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A span between two keys is sampled this often, since the tangent of its angle is not linear. */
enum { STEPS_PER_SPAN = 8 };

/* For each of the file's cameras, the samplers of its angle of view as [clip, sampler] pairs. */
static json_t *find_zooms(const gltf_document *document)
{
    json_t *zooms = json_object();
    for (int32_t clip = 0; (size_t)clip < gltf_count(document, "animations"); clip++) {
        const json_t *channels =
            json_object_get(gltf_item(document, "animations", clip), "channels");
        for (size_t index = 0; index < json_array_size(channels); index++) {
            const json_t *channel = json_array_get(channels, index);
            const char *pointer = gltf_text(
                gltf_extension(json_object_get(channel, "target"), "KHR_animation_pointer"),
                "pointer");
            if (strstr(pointer, "/yfov")) {
                if (!json_object_get(zooms, pointer)) {
                    json_object_set_new(zooms, pointer, json_array());
                }
                json_array_append_new(json_object_get(zooms, pointer),
                                      json_pack("[ii]", clip, gltf_link(channel, "sampler")));
            }
        }
    }
    return zooms;
}

static bool add_angle(import_job *job, uint32_t clip, const fln_track *track, double time)
{
    float radians = 0;
    track_sample(track, time, &radians);
    return job_add_lens_key(job, clip, time, tan(radians / 2.0));
}

/* False once there is no room for more keys. */
static bool add_zoom(import_job *job, gltf_document *document, const json_t *pair, int32_t bone)
{
    const int32_t clip = gltf_index(json_array_get(pair, 0));
    const json_t *samplers = json_object_get(gltf_item(document, "animations", clip), "samplers");
    const json_t *sampler = json_array_get(samplers, (size_t)gltf_index(json_array_get(pair, 1)));
    fln_track track = {.bone = bone, .channel = FLN_CHANNEL_SCALE};
    fln_error cause = {0};
    if (!gltf_import_keys(job, document, sampler, &track, &cause) || track.width != 1 ||
        track.key_count == 0) {
        job_warn(job, "the zoom of camera \"%s\" is damaged, and is left out",
                 job->scene.names[bone]);
        return true;
    }
    bool has_room = add_angle(job, (uint32_t)clip, &track, track.times[0]);
    for (const double *key = track.times; has_room && key + 1 < track.times + track.key_count;
         key++) {
        if (track.interpolation == FLN_INTERPOLATION_STEP) {
            has_room = job_add_lens_key(job, (uint32_t)clip, key[1],
                                        tan(track.values[key - track.times] / 2.0)) &&
                       add_angle(job, (uint32_t)clip, &track, key[1]);
            continue;
        }
        for (int step = 1; has_room && step <= STEPS_PER_SPAN; step++) {
            has_room = add_angle(job, (uint32_t)clip, &track,
                                 key[0] + (key[1] - key[0]) * step / STEPS_PER_SPAN);
        }
    }
    return has_room;
}

void gltf_import_cameras(import_job *job, gltf_document *document)
{
    json_t *zooms = gltf_count(document, "cameras") > 0 ? find_zooms(document) : NULL;
    bool has_room = true;
    for (int32_t bone = 0; (uint32_t)bone < job->scene.bone_count; bone++) {
        const int32_t index =
            gltf_link(gltf_item(document, "nodes", job->scene.bone_nodes[bone]), "camera");
        const json_t *entry = gltf_item(document, "cameras", index);
        if (!entry) {
            continue;
        }
        const json_t *lens = json_object_get(entry, "perspective");
        file_camera *camera = job_add_camera(job, bone);
        camera->flags =
            strcmp(gltf_text(entry, "type"), "orthographic") == 0 ? CAMERA_ORTHOGRAPHIC : 0;
        camera->slope = (float)tan(json_number_value(json_object_get(lens, "yfov")) / 2);
        char pointer[64];
        snprintf(pointer, sizeof pointer, "/cameras/%d/perspective/yfov", index);
        const json_t *pairs = json_object_get(zooms, pointer);
        for (size_t pair = 0; has_room && pair < json_array_size(pairs); pair++) {
            has_room = add_zoom(job, document, json_array_get(pairs, pair), bone);
        }
    }
    json_decref(zooms);
}
