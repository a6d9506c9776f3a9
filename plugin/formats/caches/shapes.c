#include "formats/caches/shapes.h"

#include "base/bounds.h"
#include "base/json.h"
#include "formats/images/png_write.h"

#include <string.h>

enum { BALL_CORNERS = 12, BALL_TRIANGLES = 20 };

/* The corners of three golden rectangles. */
bool shape_of_ball(arena *memory, piece_shape *shape, fln_error *error)
{
    static const uint32_t indices[] = {0, 1,  2,  0, 3,  1,  0, 2,  5,  0, 7,  3, 0, 5,  7,
                                       1, 4,  2,  1, 3,  8,  1, 8,  4,  2, 4,  6, 2, 6,  5,
                                       3, 7,  11, 3, 11, 8,  4, 9,  6,  4, 8,  9, 5, 6,  10,
                                       5, 10, 7,  6, 9,  10, 7, 10, 11, 8, 11, 9, 9, 11, 10};
    float(*positions)[3] = arena_allocate(memory, BALL_CORNERS, sizeof *positions);
    float(*normals)[3] = arena_allocate(memory, BALL_CORNERS, sizeof *normals);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (int corner = 0; corner < BALL_CORNERS; corner++) {
        float *normal = normals[corner];
        normal[(corner + 1) % 3] = corner / 3 & 1 ? -0.525731112F : 0.525731112F;
        normal[(corner + 2) % 3] = corner / 6 ? -0.850650808F : 0.850650808F;
        for (int axis = 0; axis < 3; axis++) {
            positions[corner][axis] = normal[axis] / 2;
        }
    }
    *shape = (piece_shape){{.vertex_count = BALL_CORNERS,
                            .triangle_count = BALL_TRIANGLES,
                            .positions = *positions,
                            .normals = *normals,
                            .indices = indices}};
    return true;
}

/* As many as the most balls have. */
bool shapes_check_size(const cache_job *job, fln_error *error)
{
    const uint32_t limit = BALL_CORNERS * LIMIT_TEXTURE_PARTICLES;
    uint64_t vertices = 0;
    for (uint32_t i = 0; i < job->effect_count; i++) {
        vertices += (uint64_t)job->effects[i].count * job->shapes[i].mesh.vertex_count;
    }
    return vertices <= limit ||
           fail(
               error, FLN_ERROR_LIMIT,
               "%s: the particles' shapes have %llu vertices, past the limit of %u; lower `count`, "
               "decimate the `mesh`, or write .usda",
               job->path, (unsigned long long)vertices, limit);
}

void shapes_add_attribute(const shape_batch *batch, const vertex_attribute *attribute,
                          const void *user)
{
    gltf_builder *builder = batch->builder;
    SCRATCH_ARENA(scratch, builder->context);
    const uint32_t corners = batch->unit->vertex_count;
    const size_t count = (size_t)batch->count * corners;
    const size_t stride = attribute->width * gltf_component_size(attribute->component);
    char *values = arena_allocate(&scratch, count, stride);
    for (uint32_t vertex = 0; values && vertex < count; vertex++) {
        attribute->fill(user, vertex / corners, vertex % corners, values + vertex * stride);
    }
    const gltf_use use =
        strcmp(attribute->name, "POSITION") == 0 ? GLTF_USE_POSITIONS : GLTF_USE_ATTRIBUTE;
    const int32_t accessor = gltf_add_accessor(
        builder, &(gltf_array){values, count, attribute->width, attribute->component, use});
    if (attribute->normalized) {
        gltf_set(builder, gltf_added(builder, "accessors", accessor), "normalized", json_true());
    }
    gltf_set(builder, gltf_member(builder, batch->primitive, "attributes"), attribute->name,
             json_integer(accessor));
}

typedef struct corner_values {
    const float *values;
    uint32_t width;
    float scale;
    const float (*offsets)[3]; /* for each copy; may be NULL */
} corner_values;

static void fill_corner(const void *user, uint32_t copy, uint32_t corner, void *value)
{
    const corner_values *source = user;
    for (size_t i = 0; i < source->width; i++) {
        ((float *)value)[i] = source->scale * source->values[(size_t)corner * source->width + i] +
                              (source->offsets ? source->offsets[copy][i] : 0);
    }
}

void shapes_repeat_attribute(const shape_batch *batch, const char *name, const float *values,
                             uint32_t width)
{
    shapes_add_attribute(batch, &(vertex_attribute){name, width, GLTF_FLOAT, false, fill_corner},
                         &(corner_values){values, width, 1});
}

static int32_t add_indices(const shape_batch *batch)
{
    SCRATCH_ARENA(scratch, batch->builder->context);
    const fln_mesh *unit = batch->unit;
    const size_t each = 3 * (size_t)unit->triangle_count;
    const bool is_short = batch->count * unit->vertex_count < UINT16_MAX;
    const uint32_t component = is_short ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT;
    void *indices = arena_allocate(&scratch, batch->count * each, gltf_component_size(component));
    for (size_t i = 0; indices && i < batch->count * each; i++) {
        const uint32_t index = (uint32_t)(i / each) * unit->vertex_count + unit->indices[i % each];
        if (is_short) {
            ((uint16_t *)indices)[i] = (uint16_t)index;
        } else {
            ((uint32_t *)indices)[i] = index;
        }
    }
    return gltf_add_accessor(batch->builder, &(gltf_array){indices, batch->count * each, 1,
                                                           component, GLTF_USE_INDICES});
}

void shapes_start(shape_batch *batch, float size, const float (*centers)[3], int32_t material)
{
    batch->primitive = json_pack("{s:i,s:i}", "indices", add_indices(batch), "material", material);
    shapes_add_attribute(batch, &(vertex_attribute){"POSITION", 3, GLTF_FLOAT, false, fill_corner},
                         &(corner_values){batch->unit->positions, 3, size, centers});
    shapes_repeat_attribute(batch, "NORMAL", batch->unit->normals, 3);
}

int32_t shapes_add_picture(gltf_builder *builder, const char *name, const image *picture,
                           uint32_t flags)
{
    SCRATCH_BUFFER(file, builder->context);
    png_write(&file, picture, FLOUNCE_PNG_TEXTURE);
    builder->failed |= file.failed;
    return gltf_add_texture(builder, name, file.data, file.size, flags);
}

int32_t shapes_add_material(gltf_builder *builder, const effect_summary *effect,
                            const piece_shape *shape, int uv_set)
{
    const effect_settings *settings = effect->settings;
    json_t *material = json_pack("{s:s,s:b,s:{s:o,s:o}}", "name", effect->name, "doubleSided",
                                 settings->type == EFFECT_CONFETTI, "pbrMetallicRoughness",
                                 "metallicFactor", json_from_float(settings->metallic),
                                 "roughnessFactor", json_from_float(1 - settings->smoothness));
    if (shape->picture.pixels) {
        const int32_t texture =
            shapes_add_picture(builder, effect->name, &shape->picture, shape->wrap_flags);
        gltf_set(builder, gltf_member(builder, material, "pbrMetallicRoughness"),
                 "baseColorTexture", json_pack("{s:i,s:i}", "index", texture, "texCoord", uv_set));
        gltf_set(builder, material, "alphaMode", json_string("MASK"));
        gltf_set(builder, material, "alphaCutoff", json_from_float(PIECE_ALPHA_CUTOFF));
    }
    return gltf_add(builder, "materials", material);
}
