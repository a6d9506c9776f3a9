/* A primitive's material at a point, with one fragment in each lane. */
#pragma once

#include "render/shading/light_lanes.h"
#include "render/shapes/triangle_lanes.h"

#define PLAIN_REFLECTANCE 0.04F
#define MOST_EMISSION 1e6F
#define SCORCH_WIDTHS 2.5F

/* NaN becomes 0. */
LANE_INLINE vvec3 v3_limit(vvec3 value, float most)
{
    return (vvec3){vclamp(value.x, vsplat(0), vsplat(most)),
                   vclamp(value.y, vsplat(0), vsplat(most)),
                   vclamp(value.z, vsplat(0), vsplat(most))};
}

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

LANE_INLINE void dress_instance(const batch *source, vint items, surface *seen)
{
    const fln_instances *arrays = &source->set->arrays;
    const vvec3 color = !arrays->colors ? v3_grey(vsplat(0.7F))
                        : source->set->colors_have_alpha
                            ? vgather_three(arrays->colors, items * 4)
                            : vgather_triple(arrays->colors, items, arrays->count);
    set_color(seen, color, source->set->metallic);
    seen->smoothness = arrays->smoothness ? vsaturate(vgather(arrays->smoothness, items))
                                          : vsplat(source->set->smoothness);
    seen->emission =
        v3_limit(arrays->emission    ? vgather_triple(arrays->emission, items, arrays->count)
                 : source->set->glow ? v3_scale(color, vgather(source->set->glow, items))
                                     : v3_grey(vsplat(0)),
                 MOST_EMISSION);
    seen->id = items + (int32_t)source->first_id;
}

LANE_INLINE void describe_sphere(const frame *work, const batch *source, vint items, vvec3 point,
                                 surface *seen)
{
    const seen_point *points = work->sorted->points + source->first_point;
    const vvec3 center = vgather_three(points->sphere, items * 4);
    seen->normal = v3_normalize(view_to_world_axes(&work->sorted->seen, v3_sub(point, center)));
    dress_instance(source, items, seen);
}

LANE_INLINE void describe_quad(const frame *work, const batch *source, vint triangles,
                               surface *seen)
{
    const triangle_lanes lanes = triangles_of(&work->sorted->seen, source, triangles);
    seen->normal = v3_normalize(facing_the_eye(lanes.normal, seen->offset));
    dress_instance(source, triangles >> 1, seen);
}

/* The vertices' normal, turned to the side that is seen. */
LANE_INLINE vvec3 smooth_normal(const mesh_part *part, const triangle_lanes *lanes,
                                corner_shares shares, vvec3 offset)
{
    const corner_values normals = values_at_corners(lanes->corners, part->normals, 3);
    const vquat blended = blend_corners(&normals, shares);
    const vvec3 smooth = {blended.x, blended.y, blended.z};
    const vvec3 flat = facing_the_eye(lanes->normal, offset);
    const vvec3 turned = facing_the_eye(smooth, v3_scale(flat, vsplat(-1)));
    return v3_normalize(v3_select(vless(vsplat(1e-6F), v3_dot(smooth, smooth)), turned, flat));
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
    seen->normal = smooth_normal(part, &lanes, shares, seen->offset);

    const corner_values uvs = uvs_at_corners(lanes.corners, part->uvs);
    const vquat uv = blend_corners(&uvs, shares);
    const vfloat footprint = uv_footprint(&work->sorted->seen, &lanes, &uvs, depth);
    vvec3 color = v3_splat(material->color);
    if (part->mesh->colors) {
        const corner_values colors = values_at_corners(lanes.corners, part->mesh->colors, 4);
        const vquat tint = blend_corners(&colors, shares);
        color = v3_multiply(color, (vvec3){tint.x, tint.y, tint.z});
    }
    if (part->color_map) {
        color = v3_multiply(color, mipmap_color_at(part->color_map, uv.x, uv.y, footprint));
    }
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
    seen->id = vsplat_int((int32_t)source->first_id);
    burn_edges(work, source, &lanes, &uvs, shares, seen);
}
