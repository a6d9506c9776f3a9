#include "render/shapes/corners.h"

#include "base/tasks.h"
#include "model/transform.h"

#include <string.h>

enum { CORNERS_PER_TASK = 16384 };

typedef struct placing {
    const instance_set *set;
    float *corners;
    uint32_t per_task;
} placing;

static void place_quad(const fln_instances *quads, size_t index, float *corners)
{
    static const float unturned[4] = {0, 0, 0, 1};
    const float *q = quads->rotations ? quads->rotations + 4 * index : unturned;
    const float xx = q[0] * q[0];
    const float yy = q[1] * q[1];
    const float zz = q[2] * q[2];
    const float ww = q[3] * q[3];
    const float x_axis[] = {ww + xx - yy - zz, 2 * (q[0] * q[1] + q[3] * q[2]),
                            2 * (q[0] * q[2] - q[3] * q[1])};
    const float z_axis[] = {2 * (q[0] * q[2] + q[3] * q[1]), 2 * (q[1] * q[2] - q[3] * q[0]),
                            ww - xx - yy + zz};
    const float half_length = quads->sizes[index] / (2 * (xx + yy + zz + ww));
    const float half_width = half_length * (quads->aspect > 0 ? quads->aspect : 1);
    for (size_t axis = 0; axis < 3; axis++) {
        const float center = quads->positions[3 * index + axis];
        const float across = x_axis[axis] * half_width;
        const float along = z_axis[axis] * half_length;
        corners[axis] = center - across - along;
        corners[3 + axis] = center - across + along;
        corners[6 + axis] = center + across + along;
        corners[9 + axis] = center + across - along;
    }
}

static void place_piece(const instance_set *set, size_t index, float *corners)
{
    const fln_mesh *mesh = set->piece->mesh;
    fln_transform place;
    mat4 placed;
    memcpy(place.translation, set->arrays.positions + 3 * index, sizeof place.translation);
    memcpy(place.rotation, set->arrays.rotations + 4 * index, sizeof place.rotation);
    glm_vec3_fill(place.scale, set->arrays.sizes[index]);
    transform_to_matrix(&place, placed);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        matrix_point((const float *)placed, mesh->positions + 3 * vertex, corners + 3 * vertex);
    }
}

static void place_share(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    const placing *work = data;
    const instance_set *set = work->set;
    const size_t first = (size_t)task * work->per_task;
    for (size_t index = first; index < first + work->per_task && index < set->arrays.count;
         index++) {
        float *corners = work->corners + 3 * index * corners_per_instance(set);
        if (set->piece) {
            place_piece(set, index, corners);
        } else {
            place_quad(&set->arrays, index, corners);
        }
    }
}

void corners_place(fln_context *context, const instance_set *set, float *corners)
{
    placing work = {.set = set, .per_task = CORNERS_PER_TASK / corners_per_instance(set) + 1};
    work.corners = corners;
    tasks_run(context, (set->arrays.count + work.per_task - 1) / work.per_task, place_share, &work);
}
