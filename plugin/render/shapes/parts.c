#include "render/shapes/parts.h"

#include "base/context.h"
#include "model/transform.h"

#include <string.h>

static const fln_material plain_material = {.color = {0.62F, 0.6F, 0.57F, 1},
                                            .flags = FLN_MATERIAL_TWO_SIDED,
                                            .roughness = 0.6F,
                                            .texture = FLN_NONE,
                                            .emission_texture = FLN_NONE};

static void *copy_with_spare(arena *memory, const void *values, size_t count)
{
    float *copy = values ? ARENA_NEW(memory, float, count + 2) : NULL;
    return copy ? memcpy(copy, values, count * sizeof(float)) : NULL;
}

static const mipmap *usable_map(const fln_mesh *mesh, const mipmap *textures, int32_t index)
{
    return mesh->uvs && index != FLN_NONE && textures[index].texels ? &textures[index] : NULL;
}

static bool is_alpha_tested(const mesh_part *part)
{
    float least = 1;
    for (size_t vertex = 0; part->mesh->colors && vertex < part->mesh->vertex_count; vertex++) {
        least = glm_min(least, part->mesh->colors[4 * vertex + 3]);
    }
    least *= part->material.color[3];
    least *= part->color_map ? (float)part->color_map->least_alpha / UINT8_MAX : 1;
    return least < (part->material.flags & FLN_MATERIAL_BLEND ? 1 : part->material.alpha_cutoff);
}

static mesh_part create_part(arena *memory, const fln_mesh *mesh, const fln_material *material,
                             const mipmap *textures)
{
    const size_t vertex_count = mesh->vertex_count;
    mesh_part part = {.mesh = mesh,
                      .material = *material,
                      .corners =
                          copy_with_spare(memory, mesh->indices, 3 * (size_t)mesh->triangle_count),
                      .uvs = copy_with_spare(memory, mesh->uvs, 2 * vertex_count),
                      .positions = ARENA_NEW(memory, float, 3 * vertex_count + 1),
                      .normals = ARENA_NEW(memory, float, 3 * vertex_count + 1),
                      .pose = mesh_pose_create(memory, mesh)};
    part.color_map = usable_map(mesh, textures, part.material.texture);
    part.emission_map = usable_map(mesh, textures, part.material.emission_texture);
    if (part.material.emission_texture != FLN_NONE && !part.emission_map) {
        /* Without its mask the whole surface would glow. */
        glm_vec3_zero(part.material.emission);
    }
    part.is_alpha_tested = is_alpha_tested(&part);
    part.is_blended = part.is_alpha_tested && part.material.flags & FLN_MATERIAL_BLEND;
    return part;
}

static bool load_texture(model_parts *model, uint32_t index, image_decoder decode, mipmap *map,
                         fln_error *error)
{
    const fln_texture *source = &model->asset->textures[index];
    SCRATCH_ARENA(scratch, model->base.context);
    image picture = {source->width, source->height, source->bytes};
    fln_error cause = {0};
    if (source->width > 0 ||
        decode(&scratch, source->bytes, source->byte_count, &picture, &cause)) {
        return mipmap_create(&model->base.memory, &picture, source->flags, map, error);
    }
    if (cause.code == FLN_ERROR_MEMORY) {
        return fail_memory(error);
    }
    context_warn(model->base.context, "%s: texture %u \"%s\" is shown as a plain colour: %s",
                 model->asset->rig->name, index, source->name, cause.message);
    return true;
}

static bool load_textures(model_parts *model, image_decoder decode, fln_error *error)
{
    const fln_asset *asset = model->asset;
    mipmap *maps = ARENA_NEW(&model->base.memory, mipmap, asset->texture_count);
    SCRATCH_ARENA(scratch, model->base.context);
    bool *is_used = ARENA_NEW(&scratch, bool, asset->texture_count + 1);
    if (!maps || !is_used) {
        return fail_memory(error);
    }
    for (uint32_t index = 0; index < asset->material_count; index++) {
        is_used[asset->materials[index].texture - FLN_NONE] = true;
        is_used[asset->materials[index].emission_texture - FLN_NONE] = true;
    }
    for (uint32_t index = 0; index < asset->texture_count; index++) {
        if (is_used[index + 1] && !load_texture(model, index, decode, &maps[index], error)) {
            return false;
        }
    }
    model->textures = maps;
    return true;
}

model_parts *model_parts_create(fln_context *context, const fln_asset *asset, image_decoder decode,
                                const model_parts *twin, fln_error *error)
{
    model_parts *model = object_create(context, sizeof *model, error);
    if (!model) {
        return NULL;
    }
    arena *memory = &model->base.memory;
    object_hold(model, asset);
    object_hold(model, twin);
    model->asset = asset;
    model->textures = twin ? twin->textures : NULL;
    model->parts = ARENA_NEW(memory, mesh_part, asset->mesh_count);
    const bool loaded = twin || load_textures(model, decode, error);
    for (uint32_t index = 0; loaded && !memory->failed && index < asset->mesh_count; index++) {
        const fln_mesh *mesh = &asset->meshes[index];
        model->parts[index] = create_part(
            memory, mesh,
            mesh->material == FLN_NONE ? &plain_material : &asset->materials[mesh->material],
            model->textures);
        model->parts[index].index = index;
    }
    return object_finish_creating(model, loaded, error);
}

const mesh_part *mesh_part_of_piece(arena *memory, const piece_shape *piece, fln_error *error)
{
    const fln_material material = {.color = {1, 1, 1, 1},
                                   .alpha_cutoff = PIECE_ALPHA_CUTOFF,
                                   .texture = piece->picture.pixels ? 0 : FLN_NONE,
                                   .emission_texture = FLN_NONE};
    mipmap *map = ARENA_NEW(memory, mipmap, 1);
    mesh_part *part = ARENA_NEW(memory, mesh_part, 1);
    if (!memory->failed &&
        (!piece->picture.pixels ||
         mipmap_create(memory, &piece->picture, piece->wrap_flags, map, error))) {
        *part = create_part(memory, &piece->mesh, &material, map);
    }
    if (memory->failed) {
        fail_memory(error);
        return NULL;
    }
    memcpy(part->normals, piece->mesh.normals, piece->mesh.vertex_count * sizeof(float[3]));
    return part;
}
