#include "importer/helper/space.h"

#include "model/transform.h"

/* The arrays are the importer's own; they are constant only to the ABI. */
static void scale_floats(const float *values, size_t count, float factor)
{
    for (size_t i = 0; values && i < count; i++) {
        ((float *)values)[i] *= factor;
    }
}

static size_t value_count(const fln_track *track)
{
    return (size_t)track->key_count * (track->interpolation == FLN_INTERPOLATION_CUBIC ? 3 : 1);
}

/* The scene's clips, and then the original keys of those that were baked. NULL past the last. */
static const fln_clip_desc *clip_at(const imported_scene *scene, size_t index)
{
    if (index < scene->clip_count) {
        return &scene->clips[index];
    }
    index -= scene->clip_count;
    return scene->baked && index < scene->clip_count ? &scene->baked[index].originals : NULL;
}

void scale_rig_and_clips(imported_scene *scene, float metres_per_unit)
{
    for (uint32_t bone = 0; bone < scene->bone_count; bone++) {
        scale_floats(scene->rest[bone].translation, 3, metres_per_unit);
    }
    for (size_t i = 0; clip_at(scene, i); i++) {
        for (uint32_t k = 0; k < clip_at(scene, i)->track_count; k++) {
            const fln_track *track = &clip_at(scene, i)->tracks[k];
            if (track->channel == FLN_CHANNEL_TRANSLATION) {
                scale_floats(track->values, 3 * value_count(track), metres_per_unit);
            }
        }
    }
}

void scale_meshes(imported_scene *scene, float metres_per_unit)
{
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const fln_mesh *mesh = &scene->meshes[i];
        const size_t floats = 3 * (size_t)mesh->vertex_count;
        scale_floats(mesh->positions, floats, metres_per_unit);
        scale_floats(mesh->morph_positions, floats * mesh->morph_count, metres_per_unit);
        for (size_t joint = 0; joint < mesh->joint_count; joint++) {
            scale_floats(mesh->inverse_binds + 16 * joint + 12, 3, metres_per_unit);
        }
    }
}

static void turn_track(const fln_track *track, const float turn[4])
{
    for (size_t i = 0; i < value_count(track); i++) {
        float *value = (float *)track->values + i * track->width;
        if (track->channel == FLN_CHANNEL_TRANSLATION) {
            quat_rotate(turn, value, value);
        } else if (track->channel == FLN_CHANNEL_ROTATION) {
            quat_multiply(turn, value, value);
        }
    }
}

void turn_scene(imported_scene *scene, const float turn[4])
{
    for (uint32_t bone = 0; bone < scene->bone_count; bone++) {
        if (scene->parents[bone] == FLN_NONE) {
            fln_transform *rest = &scene->rest[bone];
            quat_rotate(turn, rest->translation, rest->translation);
            quat_multiply(turn, rest->rotation, rest->rotation);
        }
    }
    for (size_t i = 0; clip_at(scene, i); i++) {
        for (uint32_t k = 0; k < clip_at(scene, i)->track_count; k++) {
            const fln_track *track = &clip_at(scene, i)->tracks[k];
            if (scene->parents[track->bone] == FLN_NONE) {
                turn_track(track, turn);
            }
        }
    }
}
