/* A primitive's material at a point, with one fragment in each lane. */
#pragma once

#include "render/shading/light_lanes.h"
#include "render/shapes/triangle_lanes.h"

#define PLAIN_REFLECTANCE 0.04F
#define SCORCH_WIDTHS 2.5F

/* A metal keeps some diffuse colour, since there is no environment for it to reflect. */
LANE_INLINE void set_color(surface *seen, vvec3 color, float metallic)
{
    const vvec3 held = v3_limit(color, 1);
    seen->albedo = v3_scale(held, vsplat(1 - 0.6F * metallic));
    seen->specular = v3_mix(v3_grey(vsplat(PLAIN_REFLECTANCE)), held, vsplat(0.7F * metallic));
}

LANE_INLINE vvec3 facing_the_eye(vvec3 normal, vvec3 offset)
{
    return v3_scale(normal,
                    vselect(vless(v3_dot(normal, offset), vsplat(0)), vsplat(1), vsplat(-1)));
}

LANE_INLINE vvec3 instance_color(const instance_set *set, vint items)
{
    return !set->arrays.colors      ? v3_grey(vsplat(0.7F))
           : set->colors_have_alpha ? vgather_three(set->arrays.colors, items * 4)
                                    : vgather_triple(set->arrays.colors, items, set->arrays.count);
}

LANE_INLINE void dress_instance(const frame *work, const batch *source, vint items, vvec3 color,
                                surface *seen)
{
    const fln_instances *arrays = &source->set->arrays;
    set_color(seen, color, source->set->metallic);
    seen->smoothness = arrays->smoothness ? vsaturate(vgather(arrays->smoothness, items))
                                          : vsplat(source->set->smoothness);
    seen->emission =
        v3_limit(arrays->emission    ? vgather_triple(arrays->emission, items, arrays->count)
                 : source->set->glow ? v3_scale(color, vgather(source->set->glow, items))
                                     : v3_grey(vsplat(0)),
                 MOST_EMISSION);
    seen->id = items + (int32_t)source->first_id;
    if (work->next_view && source->set->velocities) {
        seen->shift = v3_scale(vgather_triple(source->set->velocities, items, arrays->count),
                               vsplat(work->next_seconds));
    }
}

LANE_INLINE void describe_sphere(const frame *work, const batch *source, vint items, vvec3 point,
                                 surface *seen)
{
    const seen_point *points = work->sorted->points + source->first_point;
    const vvec3 center = vgather_three(points->sphere, items * 4);
    seen->normal = v3_normalize(view_to_world_axes(&work->sorted->seen, v3_sub(point, center)));
    dress_instance(work, source, items, instance_color(source->set, items), seen);
}

LANE_INLINE void describe_quad(const frame *work, const batch *source, vint triangles,
                               surface *seen)
{
    const triangle_lanes lanes = triangles_of(&work->sorted->seen, source, triangles);
    seen->normal = v3_normalize(facing_the_eye(lanes.normal, seen->offset));
    dress_instance(work, source, lanes.instance, instance_color(source->set, lanes.instance), seen);
}

/* `values` are `width` floats a vertex, of which the first three are blended. */
LANE_INLINE vvec3 vertex_vector(const float *values, int width, const triangle_lanes *lanes,
                                corner_shares shares)
{
    const corner_values corners = values_at_corners(lanes->corners, values, width);
    const vquat blended = blend_corners(&corners, shares);
    return (vvec3){blended.x, blended.y, blended.z};
}

LANE_INLINE vvec3 painted_color(const mesh_part *part, const triangle_lanes *lanes,
                                corner_shares shares, vquat uv, vfloat footprint)
{
    vvec3 color = v3_splat(part->material.color);
    if (part->mesh->colors) {
        color = v3_multiply(color, vertex_vector(part->mesh->colors, 4, lanes, shares));
    }
    if (part->color_map) {
        color = v3_multiply(color, mipmap_color_at(part->color_map, uv.x, uv.y, footprint));
    }
    return color;
}

/* The vertices' normal, turned to the side that is seen. */
LANE_INLINE vvec3 smooth_normal(vvec3 smooth, const triangle_lanes *lanes, vvec3 offset)
{
    const vvec3 flat = facing_the_eye(lanes->normal, offset);
    const vvec3 turned = facing_the_eye(smooth, v3_scale(flat, vsplat(-1)));
    return v3_normalize(v3_select(vless(vsplat(1e-6F), v3_dot(smooth, smooth)), turned, flat));
}

LANE_INLINE void describe_piece(const frame *work, const batch *source, vint triangles,
                                vfloat depth, surface *seen)
{
    const mesh_part *part = source->part;
    const triangle_lanes lanes = triangles_of(&work->sorted->seen, source, triangles);
    const corner_shares shares = shares_at(&lanes, seen->offset);
    const vvec3 normal = vq_rotate(vgather_four(source->set->arrays.rotations, lanes.instance * 4),
                                   vertex_vector(part->normals, 3, &lanes, shares));
    seen->normal = smooth_normal(normal, &lanes, seen->offset);
    const corner_values uvs = uvs_at_corners(lanes.corners, part->uvs);
    const vvec3 paint = painted_color(part, &lanes, shares, blend_corners(&uvs, shares),
                                      uv_footprint(&work->sorted->seen, &lanes, &uvs, depth));
    dress_instance(work, source, lanes.instance,
                   v3_multiply(paint, instance_color(source->set, lanes.instance)), seen);
}

/* The edge glows, and just behind it the surface is scorched. */
LANE_INLINE void burn_edges(const frame *work, const batch *source, const triangle_lanes *lanes,
                            const corner_values *uvs, corner_shares shares, surface *seen)
{
    const geometry *shapes = work->sorted->shapes;
    for (uint32_t index = 0; index < shapes->dissolve_count; index++) {
        const mesh_dissolve *dissolve = &shapes->dissolves[index];
        if (batch_ranges(source, dissolve)) {
            const effect_settings *settings = dissolve->field->settings;
            vvec3 places[3];
            bind_corners(dissolve->field, source->part, lanes->corners, places);
            const vfloat value = field_across(dissolve->field, places, uvs, shares);
            const vfloat rate = vdissolve_edge_rate(dissolve->field, value, dissolve->progress);
            seen->emission = v3_add_scaled(seen->emission, v3_splat(settings->edge_color),
                                           rate * settings->edge_emission);
            const vfloat beyond =
                (value - dissolve->progress) * (1 / (SCORCH_WIDTHS * settings->width));
            seen->albedo = v3_scale(seen->albedo, vsaturate(beyond));
        }
    }
}

LANE_INLINE void describe_mesh(const frame *work, const batch *source, vint triangles, vfloat depth,
                               bool blends, surface *seen)
{
    const mesh_part *part = source->part;
    const fln_material *material = &part->material;
    const triangle_lanes lanes = triangles_of(&work->sorted->seen, source, triangles);
    const corner_shares shares = shares_at(&lanes, seen->offset);
    seen->normal =
        smooth_normal(vertex_vector(part->normals, 3, &lanes, shares), &lanes, seen->offset);
    if (source->next_positions) {
        seen->shift = v3_sub(vertex_vector(source->next_positions, 3, &lanes, shares),
                             vertex_vector(source->positions, 3, &lanes, shares));
    }

    const corner_values uvs = uvs_at_corners(lanes.corners, part->uvs);
    const vquat uv = blend_corners(&uvs, shares);
    const vfloat footprint = uv_footprint(&work->sorted->seen, &lanes, &uvs, depth);
    const vvec3 color = painted_color(part, &lanes, shares, uv, footprint);
    if (blends) {
        seen->alpha = vsaturate(alpha_at(&work->sorted->seen, part, &lanes, &uvs, shares, depth));
    }
    seen->emission = v3_limit(v3_splat(material->emission), MOST_EMISSION);
    if (part->emission_map) {
        seen->emission =
            v3_multiply(seen->emission, mipmap_color_at(part->emission_map, uv.x, uv.y, footprint));
    }
    if (material->flags & FLN_MATERIAL_UNLIT) {
        /* Its colours already hold some light. A little more shows its shape. */
        seen->emission = v3_add_scaled(seen->emission, v3_limit(color, 1), vsplat(0.3F));
        set_color(seen, v3_scale(color, vsplat(0.6F)), 0);
        seen->smoothness = vsplat(0);
    } else {
        set_color(seen, color, material->metallic);
        seen->smoothness = vsaturate(vsplat(1 - material->roughness));
    }
    if (source->is_held_out) {
        /* Only the edge of a dissolve, which belongs to the effect, still shows. */
        seen->emission = v3_grey(vsplat(0));
    }
    seen->id = vsplat_int((int32_t)source->first_id);
    burn_edges(work, source, &lanes, &uvs, shares, seen);
}
