#include "model/skin_kernel.h"

#include "base/lanes_geometry.h"

enum { MATRIX_FLOATS = 16, MATRIX_VECTORS = MATRIX_FLOATS / LANES };

typedef struct lane_matrix {
    vvec3 columns[4];
} lane_matrix;

/* Here the lanes run along one matrix, which needs no gather however many weights there are. */
LANE_INLINE void blend_joints(const skin_run *run, size_t vertex, float blended[MATRIX_FLOATS])
{
    const fln_mesh *mesh = run->mesh;
    const size_t first = vertex * mesh->influence_count;
    vfloat sum[MATRIX_VECTORS] = {0};
    for (size_t i = first; i < first + mesh->influence_count; i++) {
        const float *joint = run->palette + (size_t)mesh->joints[i] * MATRIX_FLOATS;
        for (size_t part = 0; part < MATRIX_VECTORS; part++) {
            sum[part] += vload(joint + part * LANES) * mesh->weights[i];
        }
    }
    memcpy(blended, sum, sizeof sum);
}

LANE_INLINE vvec3 gather_vectors(const float *values, vint offsets)
{
    return (vvec3){vgather(values, offsets), vgather(values + 1, offsets),
                   vgather(values + 2, offsets)};
}

LANE_INLINE lane_matrix vertex_matrices(const skin_run *run, const uint32_t vertices[LANES])
{
    lane_matrix result;
    if (run->mesh->joint_count == 0) {
        for (size_t column = 0; column < 4; column++) {
            result.columns[column] = v3_splat(run->palette + 4 * column);
        }
        return result;
    }
    float blended[LANES * MATRIX_FLOATS];
    for (size_t lane = 0; lane < LANES; lane++) {
        blend_joints(run, vertices[lane], blended + lane * MATRIX_FLOATS);
    }
    for (size_t column = 0; column < 4; column++) {
        result.columns[column] =
            gather_vectors(blended + 4 * column, vlane_index() * (int32_t)MATRIX_FLOATS);
    }
    return result;
}

LANE_INLINE vvec3 morphed(const skin_run *run, const float *base, const float *targets,
                          vint offsets)
{
    const size_t target_size = 3 * (size_t)run->mesh->vertex_count;
    vvec3 sum = gather_vectors(base, offsets);
    for (size_t target = 0; targets && target < run->mesh->morph_count; target++) {
        if (run->morph_weights[target] != 0) {
            sum = v3_add_scaled(sum, gather_vectors(targets + target * target_size, offsets),
                                vsplat(run->morph_weights[target]));
        }
    }
    return sum;
}

LANE_INLINE vvec3 combine(vvec3 x, vvec3 y, vvec3 z, vvec3 shares)
{
    return v3_add_scaled(v3_add_scaled(v3_scale(x, shares.x), y, shares.y), z, shares.z);
}

/* By the cofactors, which stay right under uneven scale and need no division. */
LANE_INLINE vvec3 turn_normals(const lane_matrix *by, vvec3 normals)
{
    const vvec3 *axes = by->columns;
    const vvec3 across_x = v3_cross(axes[1], axes[2]);
    const vvec3 turned =
        combine(across_x, v3_cross(axes[2], axes[0]), v3_cross(axes[0], axes[1]), normals);
    const vmask mirrored = vless(v3_dot(across_x, axes[0]), vsplat(0));
    const vfloat length = v3_length(turned);
    const vfloat factor = vselect(mirrored, vsplat(-1), vsplat(1)) / length;
    return v3_scale(turned, vselect(vgreater(length, vsplat(0)), factor, vsplat(0)));
}

LANE_INLINE void store_interleaved(float *target, size_t count, vvec3 values)
{
    float planes[3 * LANES];
    v3_store(planes, LANES, values);
    for (size_t lane = 0; lane < count; lane++) {
        for (size_t axis = 0; axis < 3; axis++) {
            target[3 * lane + axis] = planes[axis * LANES + lane];
        }
    }
}

void KERNEL(skin_run_vertices)(const skin_run *run)
{
    const fln_mesh *mesh = run->mesh;
    for (size_t done = 0; done < run->count; done += LANES) {
        const size_t count = run->count - done < LANES ? run->count - done : LANES;
        uint32_t vertices[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t place = done + (lane < count ? lane : 0);
            vertices[lane] = run->vertices ? run->vertices[place] : run->first + (uint32_t)place;
        }
        const vint offsets = vload_int(vertices) * 3;
        const lane_matrix by = vertex_matrices(run, vertices);
        const vvec3 points = morphed(run, mesh->positions, mesh->morph_positions, offsets);
        const vvec3 turned = combine(by.columns[0], by.columns[1], by.columns[2], points);
        store_interleaved(run->positions + 3 * done, count, v3_add(turned, by.columns[3]));
        if (run->normals) {
            const vvec3 normals = morphed(run, mesh->normals, mesh->morph_normals, offsets);
            store_interleaved(run->normals + 3 * done, count, turn_normals(&by, normals));
        }
    }
}
