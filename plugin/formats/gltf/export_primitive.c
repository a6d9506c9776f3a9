#include "formats/gltf/export.h"

#include "base/bounds.h"
#include "model/transform.h"

#include <stdio.h>

enum { SET_SIZE = 4 };

typedef struct primitive_writer {
    gltf_builder *builder;
    arena *memory;
    const fln_mesh *mesh;
} primitive_writer;

typedef struct influence {
    uint16_t joint;
    float weight;
} influence;

static void set_floats(const primitive_writer *writer, json_t *owner, const char *name,
                       const float *values, uint32_t width, gltf_use use)
{
    const int32_t accessor =
        gltf_add_floats(writer->builder, values, writer->mesh->vertex_count, width, use);
    gltf_set(writer->builder, owner, name, json_integer(accessor));
}

static const float *unit_normals(const primitive_writer *writer)
{
    const fln_mesh *mesh = writer->mesh;
    vec3 *normals = arena_copy(writer->memory, mesh->normals, mesh->vertex_count, sizeof(vec3));
    for (size_t i = 0; normals && i < mesh->vertex_count; i++) {
        glm_vec3_normalize(normals[i]);
        if (!(glm_vec3_norm2(normals[i]) > 0.5F)) {
            glm_vec3_copy(GLM_YUP, normals[i]);
        }
    }
    return (const float *)normals;
}

static const float *clamped_colors(const primitive_writer *writer)
{
    const size_t count = 4 * (size_t)writer->mesh->vertex_count;
    float *colors = ARENA_COPY(writer->memory, writer->mesh->colors, count);
    for (size_t i = 0; colors && i < count; i++) {
        colors[i] = glm_clamp_zo(colors[i]);
    }
    return colors;
}

/* Each joint once, and the heaviest first, since many engines read only four. */
static size_t rank_influences(const fln_mesh *mesh, size_t vertex, const uint16_t *joint_places,
                              influence *ranked)
{
    size_t count = 0;
    for (size_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count; i++) {
        influence next = {joint_places[mesh->joints[i]], mesh->weights[i]};
        if (next.weight == 0) {
            continue;
        }
        size_t place = 0;
        while (place < count && ranked[place].joint != next.joint) {
            place++;
        }
        next.weight += place < count ? ranked[place].weight : 0;
        count += place == count;
        for (; place > 0 && ranked[place - 1].weight < next.weight; place--) {
            ranked[place] = ranked[place - 1];
        }
        ranked[place] = next;
    }
    return count;
}

static void set_weights(const primitive_writer *writer, json_t *attributes,
                        const uint16_t *joint_places)
{
    const fln_mesh *mesh = writer->mesh;
    const size_t set_count = (mesh->influence_count + SET_SIZE - 1) / SET_SIZE;
    const size_t set_length = (size_t)mesh->vertex_count * SET_SIZE;
    uint16_t *joints = ARENA_NEW(writer->memory, uint16_t, set_count * set_length);
    float *weights = ARENA_NEW(writer->memory, float, set_count *set_length);
    if (!joints || !weights) {
        return;
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        influence ranked[LIMIT_INFLUENCES];
        const size_t count = rank_influences(mesh, vertex, joint_places, ranked);
        for (size_t i = 0; i < count; i++) {
            const size_t slot = i / SET_SIZE * set_length + vertex * SET_SIZE + i % SET_SIZE;
            joints[slot] = ranked[i].joint;
            weights[slot] = ranked[i].weight;
        }
    }
    for (size_t set = 0; set < set_count; set++) {
        const gltf_array array = {joints + set * set_length, mesh->vertex_count, SET_SIZE,
                                  GLTF_UNSIGNED_SHORT, GLTF_USE_ATTRIBUTE};
        char name[32];
        snprintf(name, sizeof name, "JOINTS_%zu", set);
        gltf_set(writer->builder, attributes, name,
                 json_integer(gltf_add_accessor(writer->builder, &array)));
        snprintf(name, sizeof name, "WEIGHTS_%zu", set);
        set_floats(writer, attributes, name, weights + set * set_length, SET_SIZE,
                   GLTF_USE_ATTRIBUTE);
    }
}

static void set_targets(const primitive_writer *writer, json_t *primitive)
{
    const fln_mesh *mesh = writer->mesh;
    for (size_t i = 0; i < mesh->morph_count; i++) {
        const size_t first = i * 3 * mesh->vertex_count;
        json_t *target = json_object();
        set_floats(writer, target, "POSITION", mesh->morph_positions + first, 3,
                   GLTF_USE_POSITIONS);
        if (mesh->morph_normals) {
            set_floats(writer, target, "NORMAL", mesh->morph_normals + first, 3,
                       GLTF_USE_ATTRIBUTE);
        }
        gltf_append(writer->builder, primitive, "targets", target);
    }
}

static bool is_textured(const fln_asset *asset, const fln_mesh *mesh)
{
    const fln_material *material =
        mesh->material == FLN_NONE ? NULL : &asset->materials[mesh->material];
    return material && (material->texture != FLN_NONE || material->emission_texture != FLN_NONE);
}

json_t *gltf_export_primitive(gltf_builder *builder, const fln_asset *asset, const fln_mesh *mesh,
                              const uint16_t *joint_places)
{
    SCRATCH_ARENA(scratch, builder->context);
    const primitive_writer writer = {builder, &scratch, mesh};
    json_t *primitive = json_object();
    json_t *attributes = gltf_member(builder, primitive, "attributes");
    set_floats(&writer, attributes, "POSITION", mesh->positions, 3, GLTF_USE_POSITIONS);
    set_floats(&writer, attributes, "NORMAL", unit_normals(&writer), 3, GLTF_USE_ATTRIBUTE);
    if (mesh->uvs || is_textured(asset, mesh)) {
        const float *uvs =
            mesh->uvs ? mesh->uvs : ARENA_NEW(&scratch, float, 2 * (size_t)mesh->vertex_count);
        set_floats(&writer, attributes, "TEXCOORD_0", uvs, 2, GLTF_USE_ATTRIBUTE);
    }
    if (mesh->colors) {
        set_floats(&writer, attributes, "COLOR_0", clamped_colors(&writer), 4, GLTF_USE_ATTRIBUTE);
    }
    if (mesh->joint_count > 0) {
        set_weights(&writer, attributes, joint_places);
    }
    const gltf_array indices = {mesh->indices, 3 * (size_t)mesh->triangle_count, 1,
                                GLTF_UNSIGNED_INT, GLTF_USE_INDICES};
    gltf_set(builder, primitive, "indices", json_integer(gltf_add_accessor(builder, &indices)));
    if (mesh->material != FLN_NONE) {
        gltf_set(builder, primitive, "material", json_integer(mesh->material));
    }
    set_targets(&writer, primitive);
    builder->failed |= scratch.failed;
    return primitive;
}
