#include "formats/caches/band_mesh.h"

#include <string.h>

#define UV_TRANSFORM "KHR_texture_transform"

enum { FIRST_TRIANGLE_MODE = 4 };

typedef struct vertex_choice {
    arena *memory;
    uint32_t total;
    uint32_t count;
    uint32_t *vertices;
} vertex_choice;

/* From each of `layers` arrays of 4-byte values that follow each other. NULL stays NULL. */
static void *gathered(const vertex_choice *chosen, const void *values, size_t width, size_t layers)
{
    const size_t size = width * sizeof(float);
    char *result = values ? arena_allocate(chosen->memory, layers * chosen->count, size) : NULL;
    for (size_t i = 0; result && i < layers * chosen->count; i++) {
        const size_t source =
            i / chosen->count * chosen->total + chosen->vertices[i % chosen->count];
        memcpy(result + i * size, (const char *)values + source * size, size);
    }
    return result;
}

fln_mesh mesh_in_band(arena *memory, const fln_mesh *mesh, const uint8_t *triangle_bands,
                      uint32_t band)
{
    vertex_choice chosen = {memory, mesh->vertex_count, 0,
                            ARENA_NEW(memory, uint32_t, mesh->vertex_count)};
    uint32_t *places = ARENA_NEW(memory, uint32_t, mesh->vertex_count); /* 1 + a new index */
    uint32_t *indices = arena_reserve(memory, mesh->triangle_count, sizeof(uint32_t[3]));
    uint32_t corners = 0;
    for (size_t i = 0; !memory->failed && i < 3 * (size_t)mesh->triangle_count; i++) {
        const uint32_t vertex = mesh->indices[i];
        if (triangle_bands[i / 3] != band) {
            continue;
        }
        if (!places[vertex]) {
            chosen.vertices[chosen.count] = vertex;
            places[vertex] = ++chosen.count;
        }
        indices[corners++] = places[vertex] - 1;
    }
    fln_mesh part = *mesh;
    part.vertex_count = chosen.count;
    part.triangle_count = corners / 3;
    part.indices = indices;
    part.positions = gathered(&chosen, mesh->positions, 3, 1);
    part.normals = gathered(&chosen, mesh->normals, 3, 1);
    part.uvs = gathered(&chosen, mesh->uvs, 2, 1);
    part.colors = gathered(&chosen, mesh->colors, 4, 1);
    part.joints = gathered(&chosen, mesh->joints, mesh->influence_count, 1);
    part.weights = gathered(&chosen, mesh->weights, mesh->influence_count, 1);
    part.morph_positions = gathered(&chosen, mesh->morph_positions, 3, mesh->morph_count);
    part.morph_normals = gathered(&chosen, mesh->morph_normals, 3, mesh->morph_count);
    return part;
}

/* A node's primitives of triangles became its bone's meshes, in order. */
static int32_t source_material(const gltf_document *document, const fln_asset *asset, uint32_t mesh)
{
    const int32_t bone = asset->meshes[mesh].bone;
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < mesh; i++) {
        earlier += asset->meshes[i].bone == bone;
    }
    const json_t *node = gltf_item(document, "nodes", asset->source->bone_nodes[bone]);
    const json_t *primitives =
        json_object_get(gltf_item(document, "meshes", gltf_link(node, "mesh")), "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        const int32_t mode = gltf_link(primitive, "mode");
        if ((mode == FLN_NONE || mode >= FIRST_TRIANGLE_MODE) && earlier-- == 0) {
            return gltf_link(primitive, "material");
        }
    }
    return FLN_NONE;
}

static bool share_uvs(const json_t *first, const json_t *second)
{
    const json_t *moves[] = {gltf_extension(first, UV_TRANSFORM),
                             gltf_extension(second, UV_TRANSFORM)};
    return json_integer_value(json_object_get(first, "texCoord")) ==
               json_integer_value(json_object_get(second, "texCoord")) &&
           (moves[0] == moves[1] || json_equal(moves[0], moves[1]));
}

/* Textures with the UVs of `color` take the first set as it is. Others are left out. */
static void use_first_uvs(json_t *owner, const json_t *color)
{
    const char *key = NULL;
    json_t *member = NULL;
    void *next = NULL;
    json_object_foreach_safe (owner, next, key, member) {
        if (!json_object_get(member, "index")) {
            use_first_uvs(member, color);
        } else if (!share_uvs(member, color)) {
            json_object_del(owner, key);
        } else if (gltf_link(member, "texCoord") > 0 || gltf_extension(member, UV_TRANSFORM)) {
            json_object_del(member, "texCoord");
            json_object_del(member, "extensions");
        }
    }
}

int32_t gltf_material_for(gltf_builder *builder, const fln_asset *asset, uint32_t mesh)
{
    if (!builder->base) {
        return asset->meshes[mesh].material;
    }
    const int32_t index = source_material(builder->base, asset, mesh);
    const json_t *given = gltf_added(builder, "materials", index);
    if (!given) {
        return FLN_NONE;
    }
    const json_t *color =
        json_object_get(json_object_get(given, "pbrMetallicRoughness"), "baseColorTexture");
    json_auto_t *copy = json_deep_copy(given);
    use_first_uvs(copy, color ? color : json_object_get(given, "emissiveTexture"));
    return json_equal(copy, given) ? index : gltf_add(builder, "materials", json_incref(copy));
}
