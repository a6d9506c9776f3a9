#include "preview/subject.h"

#include "anatomy/humanoid.h"
#include "base/context.h"
#include "model/skin.h"
#include "model/transform.h"
#include "preview/stick_figure.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIRECTIONS = 14,
    MOMENTS_PER_SECOND = 15,
    MOST_POINTS = 60000,
    LEAST_MOMENTS = 8,
    EFFECT_MOMENTS = 12,
    POINTS_PER_EFFECT = 500,
    STRAYS_ONE_IN = 60,
    MOST_SIZES_IN_VIEW = 2000,
    THREE_QUARTER_AZIMUTH = 26,
    SIDE_AZIMUTH = 58
};

/* The vertices of a mesh that stick out the most around each of its joints. */
typedef struct landmarks {
    mesh_pose pose;
    uint32_t count;
    uint32_t *vertices;
} landmarks;

typedef struct extreme {
    float distance;
    uint32_t vertex_plus_one;
} extreme;

static uint32_t strongest_joint(const fln_mesh *mesh, size_t vertex)
{
    const size_t first = vertex * mesh->influence_count;
    size_t best = first;
    for (size_t index = first; index < first + mesh->influence_count; index++) {
        best = mesh->weights[index] > mesh->weights[best] ? index : best;
    }
    return mesh->joints[best];
}

static void offer_vertex(const fln_mesh *mesh, uint32_t vertex, extreme *extremes)
{
    const float *p = mesh->positions + 3 * (size_t)vertex;
    const float along[] = {p[0],
                           p[1],
                           p[2],
                           p[0] + p[1] + p[2],
                           p[0] + p[1] - p[2],
                           p[0] - p[1] + p[2],
                           p[0] - p[1] - p[2]};
    extreme *own = extremes + (mesh->joint_count ? strongest_joint(mesh, vertex) * DIRECTIONS : 0);
    for (int way = 0; way < DIRECTIONS; way++) {
        const float distance = way % 2 ? -along[way / 2] : along[way / 2];
        if (own[way].vertex_plus_one == 0 || distance > own[way].distance) {
            own[way] = (extreme){distance, vertex + 1};
        }
    }
}

static landmarks find_landmarks(arena *scratch, const fln_mesh *mesh)
{
    const size_t most = (size_t)(mesh->joint_count ? mesh->joint_count : 1) * DIRECTIONS;
    landmarks found = {mesh_pose_create(scratch, mesh), 0, ARENA_NEW(scratch, uint32_t, most)};
    extreme *extremes = ARENA_NEW(scratch, extreme, most);
    bool *is_waiting = ARENA_NEW(scratch, bool, mesh->vertex_count);
    if (scratch->failed) {
        return found;
    }
    /* Meshes may share an array of vertices, so only those of its own triangles count. */
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        if (!is_waiting[mesh->indices[corner]]) {
            is_waiting[mesh->indices[corner]] = true;
            offer_vertex(mesh, mesh->indices[corner], extremes);
        }
    }
    for (size_t index = 0; index < most; index++) {
        const uint32_t vertex = extremes[index].vertex_plus_one - 1;
        if (extremes[index].vertex_plus_one > 0 && is_waiting[vertex]) {
            is_waiting[vertex] = false;
            found.vertices[found.count++] = vertex;
        }
    }
    return found;
}

static void bounds_of(const subject *found, vec3 least, vec3 most)
{
    glm_vec3_fill(least, found->point_count ? FLT_MAX : -0.5F);
    glm_vec3_fill(most, found->point_count ? -FLT_MAX : 0.5F);
    for (size_t index = 0; index < found->point_count; index++) {
        glm_vec3_minv(least, found->points[index], least);
        glm_vec3_maxv(most, found->points[index], most);
    }
}

/* Takes the `count` points that were written after the last one, if they are finite. */
static void keep_points(subject *found, size_t count, const float origin[3])
{
    float(*next)[3] = found->points + found->point_count;
    for (; count > 0; count--, next++) {
        if (fabsf((*next)[0]) + fabsf((*next)[1]) + fabsf((*next)[2]) < 1e12F) {
            found->lowest = glm_min(found->lowest, (*next)[1]);
            for (int axis = 0; axis < 3; axis++) {
                found->points[found->point_count][axis] = (*next)[axis] - origin[axis];
            }
            found->point_count++;
        }
    }
}

void subject_origin(const subject *found, const preview_character *character, double time,
                    float origin[3])
{
    glm_vec3_zero(origin);
    if (found->anchor != FLN_NONE) {
        preview_character_pose(character, character->play.result, time);
        glm_vec3_copy(character->bones[found->anchor].columns[3], origin);
    } else if (found->follows_travel) {
        preview_character_travel(character, time, origin);
    }
}

static void add_moment(const preview_character *character, landmarks *meshes, const fln_clip *clip,
                       double time, subject *found)
{
    const fln_asset *asset = character->asset;
    vec3 origin;
    subject_origin(found, character, time, origin);
    preview_character_pose(character, clip, time);
    for (landmarks *mesh = meshes; mesh < meshes + asset->mesh_count; mesh++) {
        mesh_pose_set(&mesh->pose, character->bones, clip,
                      preview_character_clip_time(character, time));
        skin_vertices(asset->base.context, &mesh->pose, mesh->vertices, mesh->count,
                      found->points[found->point_count], NULL);
        keep_points(found, mesh->count, origin);
    }
    for (uint32_t bone = 0; asset->mesh_count == 0 && bone < asset->rig->bone_count; bone++) {
        glm_vec3_copy(character->bones[bone].columns[3], found->points[found->point_count]);
        keep_points(found, stick_figure_shows(asset->rig, (int32_t)bone), origin);
    }
}

/* A person is seen from the front, to the nearest quarter turn, and a long animal from the side.
 * The character and the points are those of the first moment. */
static bool choose_azimuth(const preview_character *character, subject *found, fln_error *error)
{
    SCRATCH_ARENA(scratch, character->asset->base.context);
    rig_survey survey;
    found_humanoid person;
    if (!rig_survey_make(character->asset, &scratch, &survey, error) ||
        !humanoid_find(&survey, &person, error)) {
        return false;
    }
    vec3 least;
    vec3 size;
    bounds_of(found, least, size);
    glm_vec3_sub(size, least, size);
    if (size[2] > 1.2F * glm_max(size[0], size[1])) {
        found->azimuth = SIDE_AZIMUTH;
    } else if (person.evidence) {
        vec3 left;
        glm_vec3_sub(character->bones[person.parts.limbs[SIDE_LEFT][LIMB_UPPER_LEG]].columns[3],
                     character->bones[person.parts.limbs[SIDE_RIGHT][LIMB_UPPER_LEG]].columns[3],
                     left);
        const bool is_sideways = fabsf(left[2]) > 2 * fabsf(left[0]);
        found->azimuth += is_sideways ? copysignf(90, -left[2]) : left[0] < 0 ? 180 : 0;
    }
    return true;
}

/* The ground stays where the character has it. */
static void add_props(const preview_character *character, const preview_props *props, double time,
                      subject *found)
{
    const float lowest = found->lowest;
    vec3 origin;
    subject_origin(found, character, time, origin);
    preview_character_pose(character, character->play.result, time);
    preview_props_pose(props, character, character->bones, time, false, false);
    for (uint32_t model = 0; model < props->count; model++) {
        if (preview_props_outline(props, model, found->points + found->point_count)) {
            keep_points(found, OUTLINE_POINTS, origin);
        }
    }
    found->lowest = lowest;
}

static bool survey_character(arena *memory, const preview_character *character,
                             const preview_props *props, double duration, subject *found,
                             fln_error *error)
{
    const fln_asset *asset = character->asset;
    SCRATCH_ARENA(scratch, memory->context);
    landmarks *meshes = ARENA_NEW(&scratch, landmarks, asset->mesh_count);
    size_t per_moment = asset->mesh_count == 0 ? asset->rig->bone_count : 1;
    for (uint32_t index = 0; !scratch.failed && index < asset->mesh_count; index++) {
        meshes[index] = find_landmarks(&scratch, &asset->meshes[index]);
        per_moment += meshes[index].count;
    }
    per_moment += (size_t)OUTLINE_POINTS * props->count;
    const double span = character->play.input ? fmin(duration, character->play.input->duration) : 0;
    const double affordable = fmax(MOST_POINTS / (double)(per_moment + 1), LEAST_MOMENTS);
    const uint32_t steps =
        span > 0 ? (uint32_t)fmin(span * MOMENTS_PER_SECOND + LEAST_MOMENTS, affordable) : 0;
    found->points = arena_allocate(memory, per_moment * (steps + 1) * 2, sizeof found->points[0]);
    if (scratch.failed || !found->points) {
        return fail_memory(error);
    }
    for (uint32_t step = 0; step <= steps; step++) {
        const double time = step ? span * step / steps : 0;
        add_moment(character, meshes, character->play.result, time, found);
        if (step == 0 && !choose_azimuth(character, found, error)) {
            return false;
        }
        if (props->count > 0) {
            add_props(character, props, time, found);
        }
        if (step % 2 == 0 && character->play.input != character->play.result) {
            add_moment(character, meshes, character->play.input, time, found);
        }
    }
    return true;
}

static int compare_floats(const void *first, const void *second)
{
    const float a = *(const float *)first;
    const float b = *(const float *)second;
    return (a > b) - (a < b);
}

/* Clamps outliers, so that a few far particles do not make the camera zoom out. */
static void pull_in_strays(subject *found, float *sorted)
{
    const size_t count = found->point_count;
    for (int axis = 0; count > 0 && axis < 3; axis++) {
        for (size_t index = 0; index < count; index++) {
            sorted[index] = found->points[index][axis];
        }
        qsort(sorted, count, sizeof sorted[0], compare_floats);
        const float least = sorted[count / STRAYS_ONE_IN];
        const float most = sorted[count - 1 - count / STRAYS_ONE_IN];
        for (size_t index = 0; index < count; index++) {
            found->points[index][axis] = glm_clamp(found->points[index][axis], least, most);
        }
    }
}

/* Each chosen particle gives two opposite corners of its box. Returns the largest one's size. */
static float add_particles(const fln_instances *arrays, subject *found)
{
    static const float origin[3] = {0};
    float largest = 0;
    const size_t stride = arrays->count / POINTS_PER_EFFECT + 1;
    for (size_t index = 0; index < arrays->count; index += stride) {
        for (int axis = 0; axis < 3; axis++) {
            const float place = arrays->positions[3 * index + axis];
            found->points[found->point_count][axis] = place - arrays->sizes[index] / 2;
            found->points[found->point_count + 1][axis] = place + arrays->sizes[index] / 2;
        }
        keep_points(found, 2, origin);
        largest = glm_max(largest, arrays->sizes[index]);
    }
    return largest;
}

static float span_of(const subject *found)
{
    vec3 least;
    vec3 most;
    bounds_of(found, least, most);
    return found->point_count > 0 ? glm_vec3_distance(least, most) : 0;
}

static void warn_of_unseen_effects(const fln_recipe *recipe, float span, float largest)
{
    if (largest == 0) {
        context_warn(recipe->base.context,
                     "%s: the effects show no particle in the time that is played; see their "
                     "`count`, `start` and `size`",
                     recipe->name);
    } else if (span > largest * MOST_SIZES_IN_VIEW &&
               isnan(recipe->settings.preview.camera.position[0])) {
        context_warn(recipe->base.context,
                     "%s: the particles spread over %.3g m, so each is smaller than a pixel; to "
                     "see them, give them a `life`, a plane collider or a larger `size`",
                     recipe->name, span);
    }
}

static bool survey_effects(arena *memory, effects *shown, double duration,
                           const fln_progress *progress, subject *found, fln_error *error)
{
    const size_t most = (size_t)shown->count * EFFECT_MOMENTS * POINTS_PER_EFFECT * 2;
    SCRATCH_ARENA(scratch, memory->context);
    float *sorted = ARENA_NEW(&scratch, float, most);
    found->points = arena_allocate(memory, most, sizeof found->points[0]);
    if (!sorted || !found->points) {
        return fail_memory(error);
    }
    float largest = 0;
    for (int moment = 0; moment < EFFECT_MOMENTS; moment++) {
        if (!effects_seek(shown, duration * moment / (EFFECT_MOMENTS - 1), progress, error)) {
            return false;
        }
        for (uint32_t effect = 0; effect < shown->count; effect++) {
            largest = glm_max(largest, add_particles(&shown->sets[effect].arrays, found));
        }
    }
    pull_in_strays(found, sorted);
    if (shown->player) {
        warn_of_unseen_effects(shown->player->recipe, span_of(found), largest);
    }
    return true;
}

bool subject_survey(arena *memory, const preview_character *character, const preview_props *props,
                    effects *shown, double duration, const fln_progress *progress, subject *found,
                    fln_error *error)
{
    found->lowest = FLT_MAX;
    found->azimuth = THREE_QUARTER_AZIMUTH;
    if (character->asset ? !survey_character(memory, character, props, duration, found, error)
                         : !survey_effects(memory, shown, duration, progress, found, error)) {
        return false;
    }
    if (character->asset && shown->count == 0 && span_of(found) == 0) {
        context_warn(memory->context,
                     "%s has no triangles or bones of any size, so the picture is empty",
                     character->asset->rig->name);
    }
    vec3 least;
    vec3 most;
    bounds_of(found, least, most);
    glm_vec3_center(least, most, found->center);
    found->reach = glm_vec3_distance(least, most) * 0.4F;
    found->reach =
        found->reach > glm_vec3_norm(found->center) * 1e-5F + 1e-9F ? found->reach : 0.5F;
    found->lowest = character->asset && found->point_count > 0 ? found->lowest : least[1];
    return true;
}
