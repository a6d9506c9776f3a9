#include "model/asset.h"

#include "base/bounds.h"
#include "base/context.h"
#include "base/descriptor.h"
#include "base/text.h"
#include "model/mesh.h"
#include "model/transform.h"

#include <string.h>

static bool adopt_texture(fln_texture *texture, arena *memory, fln_error *error)
{
    texture->name = text_copy(memory, texture->name);
    if (!texture->name) {
        return fail_memory(error);
    }
    const uint64_t pixels = (uint64_t)texture->width * texture->height;
    const bool fits = texture->width == 0 || (pixels > 0 && pixels <= texture->byte_count / 4);
    if (!fits || (texture->byte_count > 0 && !texture->bytes) ||
        texture->byte_count > LIMIT_FILE_BYTES) {
        return fail(error, FLN_ERROR_ARGUMENT, "texture \"%s\": its bytes do not match its size",
                    texture->name);
    }
    texture->bytes = ARENA_COPY(memory, texture->bytes, texture->byte_count);
    return true;
}

static bool adopt_material(fln_material *material, uint32_t texture_count, arena *memory,
                           fln_error *error)
{
    material->name = text_copy(memory, material->name);
    if (!material->name) {
        return fail_memory(error);
    }
    if (!floats_are_finite(material->color, 4) || !floats_are_finite(material->emission, 3) ||
        !isfinite(material->metallic + material->roughness + material->alpha_cutoff)) {
        return fail(error, FLN_ERROR_ARGUMENT, "material \"%s\" has a value that is not finite",
                    material->name);
    }
    const int32_t textures[] = {material->texture, material->emission_texture};
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        if (textures[i] != FLN_NONE && (uint32_t)textures[i] >= texture_count) {
            return fail(error, FLN_ERROR_ARGUMENT,
                        "material \"%s\" uses texture %d of only %u; FLN_NONE means none",
                        material->name, textures[i], texture_count);
        }
    }
    return true;
}

static bool adopt_surfaces(fln_asset *asset, const fln_asset_desc *desc, fln_error *error)
{
    arena *memory = &asset->base.memory;
    for (uint32_t i = 0; i < desc->texture_count; i++) {
        if (!DESCRIPTOR_READ(fln_texture, &asset->textures[i], desc->textures, i, error) ||
            !adopt_texture(&asset->textures[i], memory, error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < desc->material_count; i++) {
        if (!DESCRIPTOR_READ(fln_material, &asset->materials[i], desc->materials, i, error) ||
            !adopt_material(&asset->materials[i], desc->texture_count, memory, error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < desc->mesh_count; i++) {
        if (!DESCRIPTOR_READ(fln_mesh, &asset->meshes[i], desc->meshes, i, error) ||
            !mesh_adopt(&asset->meshes[i], asset->rig->bone_count, desc->material_count, memory,
                        error)) {
            return false;
        }
    }
    return true;
}

static bool hold_clips(fln_asset *asset, const fln_asset_desc *desc, fln_error *error)
{
    for (uint32_t i = 0; i < desc->clip_count; i++) {
        const fln_clip *clip = desc->clips ? desc->clips[i] : NULL;
        if (!clip || clip->rig != asset->rig) {
            return fail(error, FLN_ERROR_ARGUMENT, "clip %u is NULL or belongs to another rig", i);
        }
        object_hold(asset, clip);
        asset->clips[i] = clip;
    }
    return true;
}

static bool build(fln_asset *asset, const fln_asset_desc *desc, fln_error *error)
{
    arena *memory = &asset->base.memory;
    if ((desc->mesh_count | desc->material_count | desc->texture_count | desc->clip_count |
         desc->warning_count) >= LIMIT_ASSET_PARTS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "there must be fewer than %u meshes, materials, textures and clips",
                    LIMIT_ASSET_PARTS);
    }
    object_hold(asset, asset->rig);
    object_hold(asset, asset->source);
    asset->mesh_count = desc->mesh_count;
    asset->material_count = desc->material_count;
    asset->texture_count = desc->texture_count;
    asset->clip_count = desc->clip_count;
    asset->warning_count = desc->warnings ? desc->warning_count : 0;
    asset->meshes = ARENA_NEW(memory, fln_mesh, desc->mesh_count);
    asset->materials = ARENA_NEW(memory, fln_material, desc->material_count);
    asset->textures = ARENA_NEW(memory, fln_texture, desc->texture_count);
    asset->clips = ARENA_NEW(memory, const fln_clip *, desc->clip_count);
    asset->warnings = ARENA_NEW(memory, const char *, asset->warning_count);
    for (uint32_t i = 0; i < asset->warning_count && !memory->failed; i++) {
        asset->warnings[i] = text_copy(memory, desc->warnings[i]);
    }
    return !memory->failed && adopt_surfaces(asset, desc, error) && hold_clips(asset, desc, error);
}

static void finish(void *self)
{
    asset_cache *caches = ((fln_asset *)self)->caches;
    for (int index = 0; index < ASSET_CACHES; index++) {
        object_release(caches[index].kept);
        mutex_destroy(&caches[index].lock);
    }
}

fln_asset *asset_create(const fln_asset_desc *desc, const source_file *source, fln_error *error)
{
    if (!desc->rig) {
        fail(error, FLN_ERROR_ARGUMENT, "an asset needs a rig");
        return NULL;
    }
    fln_asset *asset = object_create(desc->rig->base.context, sizeof *asset, error);
    if (!asset) {
        return NULL;
    }
    asset->rig = desc->rig;
    asset->source = source;
    asset->caches = ARENA_NEW(&asset->base.memory, asset_cache, ASSET_CACHES);
    for (int index = 0; asset->caches && index < ASSET_CACHES; index++) {
        mutex_init(&asset->caches[index].lock);
        asset->base.finish = finish;
    }
    const bool built = build(asset, desc, error) || asset->base.memory.failed ||
                       fail_within(error, desc->rig->name);
    return object_finish_creating(asset, built, error);
}

int32_t asset_find_clip(const fln_asset *asset, const char *name, fln_error *error)
{
    int32_t first = FLN_NONE;
    uint32_t count = 0;
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        if (strcmp(asset->clips[i]->name, name) == 0 && count++ == 0) {
            first = (int32_t)i;
        }
    }
    if (count > 1) {
        context_warn(
            asset->base.context,
            "%s: %u clips are named \"%s\", and only the first is taken; rename the others",
            asset->rig->name, count, name);
    }
    if (count > 0) {
        return first;
    }
    suggestion nearest = {.wanted = name};
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        suggestion_offer(&nearest, asset->clips[i]->name);
    }
    fail(error, FLN_ERROR_NOT_FOUND, "no clip \"%s\" in %s%s", name, asset->rig->name,
         nearest.best ? suggestion_hint(&nearest) : "; `flounce inspect` lists the clips");
    return FLN_NONE;
}
