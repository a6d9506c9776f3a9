#include "particles/surface/paint.h"

#include "base/context.h"
#include "base/srgb.h"

#include <string.h>

/* A blended surface with less alpha than this is as good as absent. */
#define LEAST_BLENDED_ALPHA 0.05F

static const fln_material *material_of(const fln_asset *asset, uint32_t mesh)
{
    static const fln_material plain = {.color = {1, 1, 1, 1}, .texture = FLN_NONE};
    const int32_t material = asset->meshes[mesh].material;
    return material == FLN_NONE ? &plain : &asset->materials[material];
}

static bool load_texture(arena *memory, const fln_texture *texture, image_decoder decode,
                         image *decoded, fln_error *error)
{
    *decoded = (image){texture->width, texture->height, texture->bytes};
    fln_error cause = {0};
    if (texture->width || decode(memory, texture->bytes, texture->byte_count, decoded, &cause)) {
        return true;
    }
    *decoded = (image){0};
    if (cause.code == FLN_ERROR_MEMORY) {
        return fail_memory(error);
    }
    context_warn(memory->context, "texture \"%s\": %s; particles leave its colours out",
                 texture->name, cause.message);
    return true;
}

bool paint_load(surface_paint *paint, arena *memory, const fln_asset *asset,
                const dissolve_field *field, image_decoder decode, fln_error *error)
{
    *paint = (surface_paint){asset, ARENA_NEW(memory, image, asset->texture_count)};
    bool *tried = ARENA_NEW(memory, bool, asset->texture_count);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (size_t level = 0; level < COUNT_OF(paint->linear); level++) {
        paint->linear[level] = linear_from_srgb((double)level / 255);
    }
    for (uint32_t mesh = 0; mesh < asset->mesh_count; mesh++) {
        const int32_t used = material_of(asset, mesh)->texture;
        if (!field->bind_positions[mesh] || used == FLN_NONE || tried[used]) {
            continue;
        }
        tried[used] = true;
        if (!load_texture(memory, &asset->textures[used], decode, &paint->textures[used], error)) {
            return false;
        }
    }
    return true;
}

static size_t texel_along(float coordinate, uint32_t side, bool clamped, bool mirrored)
{
    const float share = mirrored  ? fabsf(remainderf(coordinate, 2))
                        : clamped ? coordinate
                                  : coordinate - floorf(coordinate);
    return (size_t)fminf(fmaxf(share * (float)side, 0), (float)(side - 1));
}

static void tint_by_texture(const surface_paint *paint, int32_t texture, const float uv[2],
                            float color[4])
{
    const image *picture = &paint->textures[texture];
    const uint32_t flags = paint->asset->textures[texture].flags;
    const size_t x = texel_along(uv[0], picture->width, flags & FLN_TEXTURE_CLAMP_U,
                                 flags & FLN_TEXTURE_MIRROR_U);
    const size_t y = texel_along(uv[1], picture->height, flags & FLN_TEXTURE_CLAMP_V,
                                 flags & FLN_TEXTURE_MIRROR_V);
    const uint8_t *texel = &picture->pixels[4 * (y * picture->width + x)];
    for (int i = 0; i < 3; i++) {
        color[i] *= paint->linear[texel[i]];
    }
    color[3] *= (float)texel[3] / 255;
}

bool paint_at(const surface_paint *paint, const surface_point *point, float color[3])
{
    const fln_mesh *mesh = &paint->asset->meshes[point->mesh];
    const fln_material *material = material_of(paint->asset, point->mesh);
    const uint32_t *corners = point_corners(paint->asset, point);
    float tint[4] = {1, 1, 1, 1};
    if (mesh->colors) {
        point_blend(point, mesh->colors, corners, 4, tint);
    }
    if (mesh->uvs && material->texture != FLN_NONE && paint->textures[material->texture].pixels) {
        float uv[2];
        point_blend(point, mesh->uvs, corners, 2, uv);
        tint_by_texture(paint, material->texture, uv, tint);
    }
    for (int i = 0; i < 3; i++) {
        color[i] = tint[i] * material->color[i];
    }
    const float least = material->flags & FLN_MATERIAL_BLEND ? LEAST_BLENDED_ALPHA : 0;
    return tint[3] * material->color[3] >= fmaxf(material->alpha_cutoff, least);
}
