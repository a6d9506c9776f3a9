#include "viewer/state/travel.h"

enum { POINTS_PER_SECOND = 8, MOST_POINTS = 2000, SMOOTHING_PASSES = 8 };
/* Of the character's size: less than this stays in view anyway. */
static const float LEAST_TRAVEL = 0.6F;

static vec3s ground_centre(const character *model, int32_t clip, double time, mat4s *matrices)
{
    character_matrices(model, clip, time, matrices);
    vec3s sum = GLMS_VEC3_ZERO;
    for (uint32_t bone = 0; bone < model->bones.bone_count; bone++) {
        sum.x += matrices[bone].m30;
        sum.z += matrices[bone].m32;
    }
    return glms_vec3_divs(sum, (float)model->bones.bone_count);
}

static void smooth(vec3s *points, size_t count)
{
    vec3s before = points[0];
    for (size_t i = 1; i + 1 < count; i++) {
        const vec3s between = glms_vec3_center(before, points[i + 1]);
        before = points[i];
        points[i] = glms_vec3_center(points[i], between);
    }
}

travel travel_find(const character *model, int32_t clip)
{
    travel path = {.duration = character_describe_clip(model, clip).duration};
    if (path.duration <= 0) {
        return path;
    }
    path.count = 2 + (size_t)fmin(path.duration * POINTS_PER_SECOND, MOST_POINTS);
    path.points = g_new(vec3s, path.count);
    g_autofree mat4s *matrices = g_new(mat4s, model->bones.bone_count);
    const vec3s start = ground_centre(model, clip, 0, matrices);
    float farthest = 0;
    for (size_t i = 0; i < path.count; i++) {
        const double time = path.duration * (double)i / (double)(path.count - 1);
        path.points[i] = glms_vec3_sub(ground_centre(model, clip, time, matrices), start);
        farthest = fmaxf(farthest, glms_vec3_norm(path.points[i]));
    }
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        smooth(path.points, path.count);
    }
    if (!(farthest > LEAST_TRAVEL * model->size)) {
        travel_clear(&path);
    }
    return path;
}

void travel_clear(travel *path)
{
    g_free(path->points);
    *path = (travel){0};
}

vec3s travel_at(const travel *path, double time)
{
    if (!path->points) {
        return GLMS_VEC3_ZERO;
    }
    const double place = CLAMP(time / path->duration, 0, 1) * (double)(path->count - 1);
    const size_t before = MIN((size_t)place, path->count - 2);
    return glms_vec3_lerp(path->points[before], path->points[before + 1],
                          (float)(place - (double)before));
}
