#include "setup/capsule_fit.h"

#include "anatomy/rig_survey.h"

#include <math.h>

enum { SLICES = 2, SECTORS = 8 }; /* of half a limb */

/* Half the skin's extent along `direction`, stray points aside. Moves `centre` to its middle. */
static float measure_span(part_skin *skin, vec3 direction, vec3 centre)
{
    for (uint32_t index = 0; index < skin->count; index++) {
        skin->values[index] = glm_vec3_dot(skin->points[index], direction);
    }
    const float low = percentile(skin->values, skin->count, 0.02F);
    const float high = percentile(skin->values, skin->count, 0.98F);
    glm_vec3_muladds(direction, (low + high) / 2, centre);
    return (high - low) / 2;
}

/* Two directions across `along`: the first is as near to the character's X as it can be. */
static void find_cross_axes(vec3 along, vec3 across[2])
{
    glm_vec3_crossn(fabsf(along[0]) < 0.8F ? GLM_XUP : GLM_YUP, along, across[1]);
    glm_vec3_crossn(along, across[1], across[0]);
}

/* The usual distance from `centre` of the outermost skin on one half of a limb, or 0. Layers under
 * it do not count, however many vertices they have. */
static float measure_girth(const part_skin *half, vec3 axis, vec3 across[2], vec3 centre)
{
    float farthest[SLICES * SECTORS] = {0};
    for (uint32_t index = 0; index < half->count; index++) {
        vec3 offset;
        glm_vec3_sub(half->points[index], centre, offset);
        const float x = glm_vec3_dot(offset, across[0]);
        const float y = glm_vec3_dot(offset, across[1]);
        const float along = glm_vec3_dot(half->points[index], axis) / glm_vec3_norm2(axis);
        const int slice = (int)glm_clamp(2 * SLICES * along, 0, 2 * SLICES - 1) % SLICES;
        const int sector = 4 * (x < 0) + 2 * (y < 0) + (fabsf(x) < fabsf(y));
        float *most = &farthest[slice * SECTORS + sector];
        *most = fmaxf(*most, hypotf(x, y));
    }
    uint32_t count = 0;
    for (size_t index = 0; index < COUNT_OF(farthest); index++) {
        farthest[count] = farthest[index];
        count += farthest[count] > 0;
    }
    return count > 0 ? percentile(farthest, count, 0.6F) : 0;
}

/* Sorts a limb's skin into the half by its joint and the other. A half with little gets it all. */
static void split_in_halves(part_skin *skin, vec3 axis, part_skin halves[2])
{
    uint32_t near = 0;
    for (uint32_t index = 0; index < skin->count; index++) {
        vec3 point;
        glm_vec3_copy(skin->points[index], point);
        if (glm_vec3_dot(point, axis) < glm_vec3_norm2(axis) / 2) {
            glm_vec3_copy(skin->points[near], skin->points[index]);
            glm_vec3_copy(point, skin->points[near++]);
        }
    }
    halves[0] = (part_skin){near, skin->points, skin->values};
    halves[1] = (part_skin){skin->count - near, skin->points + near, skin->values};
    for (int end = 0; end < 2; end++) {
        halves[end] = halves[end].count < FEWEST_POINTS ? *skin : halves[end];
    }
}

void capsule_set_ends(capsule *fitted, vec3 centre, vec3 direction, float half_length)
{
    for (int end = 0; end < 2; end++) {
        glm_vec3_copy(centre, fitted->ends[end]);
        glm_vec3_muladds(direction, end ? half_length : -half_length, fitted->ends[end]);
    }
}

void capsule_fit_limb(part_skin *skin, vec3 axis, capsule *fitted)
{
    vec3 along;
    vec3 across[2];
    part_skin halves[2];
    glm_vec3_normalize_to(axis, along);
    find_cross_axes(along, across);
    split_in_halves(skin, axis, halves);
    for (int end = 0; end < 2; end++) {
        glm_vec3_scale(axis, (float)end, fitted->ends[end]);
        measure_span(&halves[end], across[0], fitted->ends[end]);
        measure_span(&halves[end], across[1], fitted->ends[end]);
        fitted->radii[end] = measure_girth(&halves[end], axis, across, fitted->ends[end]);
    }
}

void capsule_fit_lump(part_skin *skin, vec3 way, bool is_whole, capsule *fitted)
{
    vec3 axes[3];
    vec3 half;
    vec3 centre = {0};
    glm_vec3_normalize_to(way, axes[2]);
    find_cross_axes(axes[2], axes);
    for (int axis = 0; axis < 3; axis++) {
        half[axis] = measure_span(skin, axes[axis], centre);
    }
    /* A slice of trunk is thin only because its neighbours have the rest of the skin. */
    if (!is_whole) {
        half[2] = fmaxf(half[2], fminf(half[0], half[1]));
    }
    int longest = half[0] > half[1] ? 0 : 1;
    longest = half[2] > half[longest] ? 2 : longest;
    const float radius = (half[0] + half[1] + half[2] - half[longest]) / 2;
    const float spare = half[longest] - radius;
    fitted->radii[0] = fitted->radii[1] = radius;
    capsule_set_ends(fitted, centre, axes[longest], spare > 0.15F * radius ? spare : 0);
}
