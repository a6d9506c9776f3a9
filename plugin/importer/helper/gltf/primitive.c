#include "importer/helper/gltf/primitive.h"

#include "base/bounds.h"
#include "importer/helper/gltf/materials.h"

#include <stdio.h>
#include <string.h>

#define DRACO "KHR_draco_mesh_compression"

static bool damaged(const simplifier *work, const primitive_copy *copy, const char *fault)
{
    return fail(work->error, FLN_ERROR_FORMAT, "the file is damaged: mesh \"%s\" has %s",
                copy->name, fault);
}

static const gltf_values *decode_once(const simplifier *work, int32_t accessor)
{
    if (!gltf_item(work->document, "accessors", accessor)) {
        fail(work->error, FLN_ERROR_FORMAT, "the file is damaged: it has no accessor %d", accessor);
        return NULL;
    }
    gltf_values *values = &work->decoded[accessor];
    return values->floats || gltf_read_floats(work->document, accessor, values, work->error)
               ? values
               : NULL;
}

/* A copy of the values of the vertices that are used. */
static bool read_attribute(const simplifier *work, const primitive_copy *copy, const json_t *link,
                           uint32_t width, gltf_values *values)
{
    const gltf_values *all = decode_once(work, gltf_index(link));
    if (!all) {
        return false;
    }
    if (all->count != copy->vertex_count || all->width != width) {
        damaged(work, copy, "an attribute of the wrong type or length");
        return false;
    }
    *values = (gltf_values){
        copy->used_count, width, {JOB_NEW(work->job, float, (size_t)copy->used_count *width)}};
    for (size_t i = 0; i < copy->used_count; i++) {
        const size_t vertex = copy->used ? copy->used[i] : i;
        memcpy(values->floats + i * width, all->floats + vertex * width, width * sizeof(float));
    }
    return true;
}

static void set_attribute(const simplifier *work, json_t *owner, const char *name,
                          const gltf_values *values)
{
    gltf_set(work->builder, owner, name,
             json_integer(gltf_add_floats(work->builder, values->floats, values->count,
                                          values->width, GLTF_USE_ATTRIBUTE)));
}

static bool copy_shape(const simplifier *work, const primitive_copy *copy, const json_t *given,
                       json_t *made)
{
    static const char *const names[] = {"POSITION", "NORMAL"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        gltf_values values;
        if (json_object_get(given, names[i])) {
            if (!read_attribute(work, copy, json_object_get(given, names[i]), 3, &values)) {
                return false;
            }
            set_attribute(work, made, names[i], &values);
        }
    }
    return true;
}

static bool copy_colors(const simplifier *work, const primitive_copy *copy, const json_t *link,
                        json_t *made)
{
    const json_t *accessor = gltf_item(work->document, "accessors", gltf_index(link));
    const uint32_t width = strcmp(gltf_text(accessor, "type"), "VEC3") == 0 ? 3 : 4;
    gltf_values given;
    if (!read_attribute(work, copy, link, width, &given)) {
        return false;
    }
    const gltf_values colors = {
        given.count, 4, {JOB_NEW(work->job, float, 4 * (size_t)given.count)}};
    for (size_t i = 0; i < given.count; i++) {
        colors.floats[4 * i + 3] = 1;
        memcpy(colors.floats + 4 * i, given.floats + width * i, width * sizeof(float));
    }
    set_attribute(work, made, "COLOR_0", &colors);
    return true;
}

static bool copy_uvs(const simplifier *work, const primitive_copy *copy, const json_t *given,
                     json_t *made)
{
    const json_t *material =
        gltf_item(work->document, "materials", gltf_link(copy->given, "material"));
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%d", gltf_material_uv_set(material));
    gltf_values uvs;
    if (json_object_get(given, name)) {
        if (!read_attribute(work, copy, json_object_get(given, name), 2, &uvs)) {
            return false;
        }
        gltf_material_move_uvs(material, uvs.floats, uvs.count);
        set_attribute(work, made, "TEXCOORD_0", &uvs);
    }
    return true;
}

static bool narrow_joints(const simplifier *work, const primitive_copy *copy,
                          const gltf_values *joints, const gltf_values *weights, uint16_t *narrow)
{
    for (size_t i = 0; i < 4 * (size_t)joints->count; i++) {
        const float joint = weights->floats[i] > 0 ? joints->floats[i] : 0;
        if (!(joint >= 0 && joint < (float)copy->joint_count && joint <= UINT16_MAX)) {
            return damaged(work, copy, "a weight on a joint that does not exist");
        }
        narrow[i] = (uint16_t)joint;
    }
    return true;
}

static bool copy_weights(const simplifier *work, const primitive_copy *copy, const json_t *given,
                         json_t *made)
{
    for (unsigned set = 0; copy->joint_count > 0; set++) {
        char joints_name[32];
        char weights_name[32];
        snprintf(joints_name, sizeof joints_name, "JOINTS_%u", set);
        snprintf(weights_name, sizeof weights_name, "WEIGHTS_%u", set);
        if (!json_object_get(given, joints_name) || !json_object_get(given, weights_name)) {
            break;
        }
        gltf_values joints;
        gltf_values weights;
        uint16_t *narrow = JOB_NEW(work->job, uint16_t, 4 * (size_t)copy->used_count);
        if (!read_attribute(work, copy, json_object_get(given, joints_name), 4, &joints) ||
            !read_attribute(work, copy, json_object_get(given, weights_name), 4, &weights) ||
            !narrow_joints(work, copy, &joints, &weights, narrow)) {
            return false;
        }
        const gltf_array array = {narrow, joints.count, 4, GLTF_UNSIGNED_SHORT, GLTF_USE_ATTRIBUTE};
        gltf_set(work->builder, made, joints_name,
                 json_integer(gltf_add_accessor(work->builder, &array)));
        set_attribute(work, made, weights_name, &weights);
    }
    return true;
}

/* Lists the vertices that `indices` use, and renumbers them to match. */
static bool drop_unused_vertices(const simplifier *work, primitive_copy *copy,
                                 const gltf_values *indices)
{
    SCRATCH_ARENA(scratch, work->job->context);
    uint32_t *places = ARENA_NEW(&scratch, uint32_t, copy->vertex_count);
    uint32_t *used = JOB_NEW(work->job, uint32_t, indices->count);
    if (!places) {
        return fail_memory(work->error);
    }
    for (size_t i = 0; i < indices->count; i++) {
        if (indices->integers[i] >= copy->vertex_count) {
            return damaged(work, copy, "a triangle with a vertex that does not exist");
        }
        places[indices->integers[i]] = 1;
    }
    copy->used = used;
    copy->used_count = 0;
    for (uint32_t vertex = 0; vertex < copy->vertex_count; vertex++) {
        if (places[vertex]) {
            places[vertex] = copy->used_count;
            used[copy->used_count++] = vertex;
        }
    }
    for (size_t i = 0; i < indices->count; i++) {
        indices->integers[i] = places[indices->integers[i]];
    }
    return true;
}

static bool copy_indices(const simplifier *work, primitive_copy *copy)
{
    const json_t *link = json_object_get(copy->given, "indices");
    gltf_values indices;
    if (!link) {
        return true;
    }
    if (!gltf_read_integers(work->document, gltf_index(link), &indices, work->error) ||
        !drop_unused_vertices(work, copy, &indices)) {
        return false;
    }
    const gltf_array array = {indices.integers, indices.count, 1, GLTF_UNSIGNED_INT,
                              GLTF_USE_INDICES};
    gltf_set(work->builder, copy->made, "indices",
             json_integer(gltf_add_accessor(work->builder, &array)));
    return true;
}

static bool copy_plain(const simplifier *work, primitive_copy *copy)
{
    const json_t *given = json_object_get(copy->given, "attributes");
    const json_t *colors = json_object_get(given, "COLOR_0");
    json_t *made = gltf_member(work->builder, copy->made, "attributes");
    return copy_indices(work, copy) && copy_shape(work, copy, given, made) &&
           copy_uvs(work, copy, given, made) &&
           (!colors || copy_colors(work, copy, colors, made)) &&
           copy_weights(work, copy, given, made);
}

static json_t *copy_description(const simplifier *work, const json_t *link)
{
    json_t *accessor = json_copy(gltf_item(work->document, "accessors", gltf_index(link)));
    json_object_del(accessor, "bufferView");
    json_object_del(accessor, "byteOffset");
    return json_integer(gltf_add(work->builder, "accessors", accessor ? accessor : json_object()));
}

/* Only assimp can decompress these, so they are copied unchanged. */
static bool copy_compressed(const simplifier *work, const primitive_copy *copy, json_t *draco)
{
    gltf_builder *builder = work->builder;
    gltf_bytes packed;
    if (!gltf_read_view(work->document, gltf_link(draco, "bufferView"), &packed, work->error)) {
        return false;
    }
    json_t *attributes = gltf_member(builder, copy->made, "attributes");
    const char *name = NULL;
    json_t *link = NULL;
    json_object_foreach (json_object_get(copy->given, "attributes"), name, link) {
        gltf_set(builder, attributes, name, copy_description(work, link));
    }
    gltf_set(builder, copy->made, "indices",
             copy_description(work, json_object_get(copy->given, "indices")));
    json_t *own = json_copy(draco);
    gltf_set(builder, own, "bufferView",
             json_integer(gltf_add_view(builder, packed.data, packed.size)));
    gltf_set(builder, gltf_member(builder, copy->made, "extensions"), DRACO, own);
    gltf_use_extension(builder, DRACO);
    gltf_set(builder, builder->root, "extensionsRequired", json_pack("[s]", DRACO));
    return true;
}

bool gltf_copy_primitive(const simplifier *work, primitive_copy *copy)
{
    const json_t *targets = json_object_get(copy->given, "targets");
    json_t *draco = gltf_extension(copy->given, DRACO);
    const bool is_packed =
        draco && gltf_lists(json_object_get(work->document->root, "extensionsRequired"), DRACO);
    if (copy->vertex_count > LIMIT_VERTICES || json_array_size(targets) > LIMIT_MORPHS) {
        return fail(work->error, FLN_ERROR_LIMIT,
                    "mesh \"%s\" is past the limit of %u vertices or %u morph targets", copy->name,
                    LIMIT_VERTICES, LIMIT_MORPHS);
    }
    copy->used = NULL;
    copy->used_count = copy->vertex_count;
    if (!(is_packed ? copy_compressed(work, copy, draco) : copy_plain(work, copy))) {
        return false;
    }
    for (size_t i = 0; i < json_array_size(targets); i++) {
        json_t *target = json_object();
        gltf_append(work->builder, copy->made, "targets", target);
        if (!copy_shape(work, copy, json_array_get(targets, i), target)) {
            return false;
        }
    }
    const int32_t material = gltf_link(copy->given, "material");
    if (gltf_item(work->document, "materials", material)) {
        gltf_set(work->builder, copy->made, "material", json_integer(material));
    }
    return true;
}
