#include "formats/caches/shapes.h"

#include "base/json.h"

#include <string.h>

enum { MOST_CORNERS = 12 };

/* One unit long or across. */
typedef struct shape {
    uint32_t corner_count;
    uint32_t index_count;
    const uint8_t *indices;
    float positions[MOST_CORNERS][3];
    float normals[MOST_CORNERS][3];
} shape;

static shape quad(float aspect)
{
    static const uint8_t indices[] = {0, 1, 2, 0, 2, 3};
    const float x = aspect / 2;
    return (shape){4,
                   sizeof indices,
                   indices,
                   {{-x, 0, -0.5F}, {-x, 0, 0.5F}, {x, 0, 0.5F}, {x, 0, -0.5F}},
                   {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}}};
}

/* An icosahedron: the corners of three golden rectangles. */
static shape ball(void)
{
    static const uint8_t indices[] = {0, 1,  2,  0, 3,  1,  0, 2,  5,  0, 7,  3, 0, 5,  7,
                                      1, 4,  2,  1, 3,  8,  1, 8,  4,  2, 4,  6, 2, 6,  5,
                                      3, 7,  11, 3, 11, 8,  4, 9,  6,  4, 8,  9, 5, 6,  10,
                                      5, 10, 7,  6, 9,  10, 7, 10, 11, 8, 11, 9, 9, 11, 10};
    shape result = {MOST_CORNERS, sizeof indices, indices};
    for (int corner = 0; corner < MOST_CORNERS; corner++) {
        float *normal = result.normals[corner];
        normal[(corner + 1) % 3] = corner / 3 & 1 ? -0.525731112F : 0.525731112F;
        normal[(corner + 2) % 3] = corner / 6 ? -0.850650808F : 0.850650808F;
        for (int axis = 0; axis < 3; axis++) {
            result.positions[corner][axis] = normal[axis] / 2;
        }
    }
    return result;
}

typedef struct mesh_job {
    gltf_builder *builder;
    json_t *attributes;
    shape unit;
    const shape_copy *copies;
    uint32_t count;
} mesh_job;

typedef void (*corner_function)(const mesh_job *job, uint32_t copy, uint32_t corner, void *value);

static void corner_position(const mesh_job *job, uint32_t copy, uint32_t corner, void *value)
{
    const shape_copy *own = &job->copies[copy];
    for (int axis = 0; axis < 3; axis++) {
        ((float *)value)[axis] = own->center[axis] + own->size * job->unit.positions[corner][axis];
    }
}

static void corner_normal(const mesh_job *job, uint32_t copy, uint32_t corner, void *value)
{
    (void)copy;
    memcpy(value, job->unit.normals[corner], sizeof job->unit.normals[corner]);
}

static void corner_uv(const mesh_job *job, uint32_t copy, uint32_t corner, void *value)
{
    (void)corner;
    memcpy(value, job->copies[copy].uv, sizeof job->copies[copy].uv);
}

static void corner_color(const mesh_job *job, uint32_t copy, uint32_t corner, void *value)
{
    (void)corner;
    memcpy(value, job->copies[copy].color, sizeof job->copies[copy].color);
}

static void corner_joint(const mesh_job *job, uint32_t copy, uint32_t corner, void *value)
{
    (void)job, (void)corner;
    *(uint16_t *)value = (uint16_t)copy;
}

static void corner_weight(const mesh_job *job, uint32_t copy, uint32_t corner, void *value)
{
    (void)job, (void)copy, (void)corner;
    *(float *)value = 1;
}

static const struct vertex_attribute {
    const char *name;
    uint32_t part; /* 0: always */
    uint32_t width;
    uint32_t component;
    corner_function fill;
} vertex_attributes[] = {
    {"POSITION", 0, 3, GLTF_FLOAT, corner_position},
    {"NORMAL", 0, 3, GLTF_FLOAT, corner_normal},
    {"TEXCOORD_0", SHAPES_WITH_UV, 2, GLTF_FLOAT, corner_uv},
    {"COLOR_0", SHAPES_WITH_COLOR, 3, GLTF_FLOAT, corner_color},
    {"JOINTS_0", SHAPES_WITH_JOINTS, 4, GLTF_UNSIGNED_SHORT, corner_joint},
    {"WEIGHTS_0", SHAPES_WITH_JOINTS, 4, GLTF_FLOAT, corner_weight},
};

static void add_attribute(const mesh_job *job, const struct vertex_attribute *attribute)
{
    SCRATCH_ARENA(scratch, job->builder->context);
    const uint32_t corners = job->unit.corner_count;
    const size_t count = (size_t)job->count * corners;
    const size_t stride = attribute->width * gltf_component_size(attribute->component);
    char *values = arena_allocate(&scratch, count, stride);
    for (uint32_t vertex = 0; values && vertex < count; vertex++) {
        attribute->fill(job, vertex / corners, vertex % corners, values + vertex * stride);
    }
    const gltf_use use =
        attribute->fill == corner_position ? GLTF_USE_POSITIONS : GLTF_USE_ATTRIBUTE;
    const gltf_array array = {values, count, attribute->width, attribute->component, use};
    gltf_set(job->builder, job->attributes, attribute->name,
             json_integer(gltf_add_accessor(job->builder, &array)));
}

static int32_t add_indices(const mesh_job *job)
{
    SCRATCH_ARENA(scratch, job->builder->context);
    const uint32_t each = job->unit.index_count;
    const size_t count = (size_t)job->count * each;
    uint32_t *indices = ARENA_NEW(&scratch, uint32_t, count);
    for (uint32_t i = 0; indices && i < count; i++) {
        indices[i] = i / each * job->unit.corner_count + job->unit.indices[i % each];
    }
    return gltf_add_accessor(job->builder,
                             &(gltf_array){indices, count, 1, GLTF_UNSIGNED_INT, GLTF_USE_INDICES});
}

int32_t gltf_add_shapes(gltf_builder *builder, const effect_summary *effect,
                        const shape_copy *copies, uint32_t count, uint32_t parts, int32_t material)
{
    const bool is_paper = effect->settings->type == EFFECT_CONFETTI;
    const mesh_job job = {builder, json_object(),
                          is_paper ? quad(effect->settings->aspect) : ball(), copies, count};
    for (size_t i = 0; i < COUNT_OF(vertex_attributes); i++) {
        if ((vertex_attributes[i].part & parts) == vertex_attributes[i].part) {
            add_attribute(&job, &vertex_attributes[i]);
        }
    }
    const int32_t indices = add_indices(&job);
    return gltf_add(builder, "meshes",
                    json_pack("{s:s,s:[{s:o,s:i,s:i}]}", "name", effect->name, "primitives",
                              "attributes", job.attributes, "indices", indices, "material",
                              material));
}

int32_t gltf_add_finish(gltf_builder *builder, const effect_summary *effect)
{
    const effect_settings *settings = effect->settings;
    return gltf_add(builder, "materials",
                    json_pack("{s:s,s:b,s:{s:o,s:o}}", "name", effect->name, "doubleSided",
                              settings->type == EFFECT_CONFETTI, "pbrMetallicRoughness",
                              "metallicFactor", json_from_float(settings->metallic),
                              "roughnessFactor", json_from_float(1 - settings->smoothness)));
}
