/* The dissolve field at a batch of surface points. */
#include "model/dissolve_lanes.h"
#include "particles/surface/points.h"

enum { ROW_U = 3, ROW_V, ROW_COUNT };

void KERNEL(field_at_points)(const dissolve_field *field, const fln_asset *asset,
                             const surface_point *points, uint32_t count, float *values)
{
    float rows[ROW_COUNT][POINT_BATCH] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const surface_point *point = &points[i];
        const uint32_t *corners = point_corners(asset, point);
        float inputs[ROW_COUNT] = {0};
        point_blend(point, field->bind_positions[point->mesh], corners, 3, inputs);
        if (asset->meshes[point->mesh].uvs) {
            point_blend(point, asset->meshes[point->mesh].uvs, corners, 2, &inputs[ROW_U]);
        }
        for (int row = 0; row < ROW_COUNT; row++) {
            rows[row][i] = inputs[row];
        }
    }
    float results[POINT_BATCH];
    for (uint32_t i = 0; i < count; i += LANES) {
        const vvec3 position = {vload(&rows[0][i]), vload(&rows[1][i]), vload(&rows[2][i])};
        vstore(&results[i],
               vdissolve_value(field, position, vload(&rows[ROW_U][i]), vload(&rows[ROW_V][i])));
    }
    memcpy(values, results, count * sizeof *values);
}
