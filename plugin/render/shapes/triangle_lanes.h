/* Values across triangles, with one triangle in each lane. */
#pragma once

#include "base/lanes_records.h"
#include "model/dissolve_lanes.h"
#include "render/scene/view_lanes.h"
#include "render/shapes/geometry.h"
#include "render/shapes/mipmap_lanes.h"

typedef struct triangle_lanes {
    vint corners[3]; /* of a piece: in its own mesh */
    vint instance;   /* of quads or pieces */
    vvec3 origin;    /* the first corner, from the eye */
    vvec3 normal;    /* as long as twice the area */
    vvec3 toward_second;
    vvec3 toward_third;
} triangle_lanes;

/* Barycentric weights of the second and third corner. */
typedef struct corner_shares {
    vfloat second, third;
} corner_shares;

typedef struct corner_values {
    vquat at[3];
} corner_values;

LANE_INLINE corner_values values_at_corners(const vint corners[3], const float *values, int width)
{
    return (corner_values){{vgather_four(values, corners[0] * width),
                            vgather_four(values, corners[1] * width),
                            vgather_four(values, corners[2] * width)}};
}

LANE_INLINE void mesh_corners(const uint32_t *indices, vint triangles, vint corners[3])
{
    const vvec3 bits = vgather_three((const float *)indices, triangles * 3);
    corners[0] = vbits(bits.x);
    corners[1] = vbits(bits.y);
    corners[2] = vbits(bits.z);
}

/* `triangles` count from the batch's first. */
LANE_INLINE triangle_lanes triangles_of(const view *seen, const batch *source, vint triangles)
{
    triangle_lanes result;
    vint first_point = vsplat_int(0);
    result.instance = triangles >> 1;
    if (source->kind == BATCH_PIECES) {
        const fln_mesh *mesh = source->part->mesh;
        result.instance = triangles / (int32_t)mesh->triangle_count;
        triangles -= result.instance * (int32_t)mesh->triangle_count;
        first_point = result.instance * (int32_t)mesh->vertex_count;
    }
    if (source->part) {
        mesh_corners(source->part->corners, triangles, result.corners);
    } else {
        result.corners[0] = result.instance * 4;
        result.corners[1] = result.corners[0] + 1 + (triangles & 1);
        result.corners[2] = result.corners[1] + 1;
    }
    const vvec3 first = vgather_three(source->positions, (first_point + result.corners[0]) * 3);
    const vvec3 second =
        v3_sub(vgather_three(source->positions, (first_point + result.corners[1]) * 3), first);
    const vvec3 third =
        v3_sub(vgather_three(source->positions, (first_point + result.corners[2]) * 3), first);
    result.origin = v3_sub(first, v3_splat(seen->eye));
    result.normal = v3_cross(second, third);
    const vvec3 inverse =
        v3_scale(result.normal, 1.0F / vmax(v3_dot(result.normal, result.normal), vsplat(1e-37F)));
    result.toward_second = v3_cross(third, inverse);
    result.toward_third = v3_cross(inverse, second);
    return result;
}

/* `offset` is from the eye, along the world's axes. */
LANE_INLINE corner_shares shares_at(const triangle_lanes *triangles, vvec3 offset)
{
    const vvec3 within = v3_sub(offset, triangles->origin);
    return (corner_shares){vsaturate(v3_dot(within, triangles->toward_second)),
                           vsaturate(v3_dot(within, triangles->toward_third))};
}

LANE_INLINE vfloat blend(vfloat first, vfloat second, vfloat third, corner_shares shares)
{
    return first + (second - first) * shares.second + (third - first) * shares.third;
}

LANE_INLINE vvec3 blend_vectors(const vvec3 at[3], corner_shares shares)
{
    return (vvec3){blend(at[0].x, at[1].x, at[2].x, shares),
                   blend(at[0].y, at[1].y, at[2].y, shares),
                   blend(at[0].z, at[1].z, at[2].z, shares)};
}

LANE_INLINE vquat blend_corners(const corner_values *values, corner_shares shares)
{
    const vquat *at = values->at;
    return (vquat){
        blend(at[0].x, at[1].x, at[2].x, shares), blend(at[0].y, at[1].y, at[2].y, shares),
        blend(at[0].z, at[1].z, at[2].z, shares), blend(at[0].w, at[1].w, at[2].w, shares)};
}

LANE_INLINE corner_values uvs_at_corners(const vint corners[3], const float *uvs)
{
    return uvs ? values_at_corners(corners, uvs, 2) : (corner_values){0};
}

/* The area in UV space that a pixel covers at `depth`, shrunk a little for a crisper picture. */
LANE_INLINE vfloat uv_footprint(const view *seen, const triangle_lanes *triangles,
                                const corner_values *uvs, vfloat depth)
{
    const vquat *at = uvs->at;
    const vfloat area =
        (at[1].x - at[0].x) * (at[2].y - at[0].y) - (at[1].y - at[0].y) * (at[2].x - at[0].x);
    const vfloat facing =
        seen->parallel ? v3_dot(triangles->normal, v3_splat(seen->ahead))
                       : v3_dot(triangles->normal, triangles->origin) / (depth * depth * depth);
    return vabs(area / (facing * (1.25F * seen->scale * seen->scale)));
}

LANE_INLINE vfloat alpha_at(const view *seen, const mesh_part *part, const triangle_lanes *lanes,
                            const corner_values *uvs, corner_shares shares, vfloat depth)
{
    vfloat alpha = vsplat(part->material.color[3]);
    if (part->mesh->colors) {
        const corner_values colors = values_at_corners(lanes->corners, part->mesh->colors, 4);
        alpha *= blend_corners(&colors, shares).w;
    }
    if (part->color_map) {
        const vquat uv = blend_corners(uvs, shares);
        const vint level =
            vto_int(mipmap_level_for(part->color_map, uv_footprint(seen, lanes, uvs, depth)));
        alpha *= mipmap_level_at(part->color_map, uv.x, uv.y, level).alpha;
    }
    return alpha;
}

LANE_INLINE void bind_corners(const dissolve_field *field, const mesh_part *part,
                              const vint corners[3], vvec3 places[3])
{
    for (int corner = 0; corner < 3; corner++) {
        places[corner] = vgather_triple(field->bind_positions[part->index], corners[corner],
                                        part->mesh->vertex_count);
    }
}

LANE_INLINE vfloat field_across(const dissolve_field *field, const vvec3 places[3],
                                const corner_values *uvs, corner_shares shares)
{
    const vquat uv = blend_corners(uvs, shares);
    return vdissolve_value(field, blend_vectors(places, shares), uv.x, uv.y);
}
