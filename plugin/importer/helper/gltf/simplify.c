#include "importer/helper/gltf/parts.h"

#include "importer/helper/gltf/materials.h"
#include "importer/helper/gltf/primitive.h"
#include "model/transform.h"

#include <stdio.h>
#include <string.h>

enum { MODE_TRIANGLES = 4, MODE_TRIANGLE_FAN = 6 };

static bool read_inverse_binds(const simplifier *work, const json_t *skin, size_t count,
                               gltf_values *binds)
{
    const json_t *link = json_object_get(skin, "inverseBindMatrices");
    if (link) {
        return gltf_read_floats(work->document, gltf_index(link), binds, work->error) &&
               ((binds->width == 16 && binds->count >= count) ||
                fail(work->error, FLN_ERROR_FORMAT,
                     "the file is damaged: a skin has too few inverse bind matrices"));
    }
    binds->floats = JOB_NEW(work->job, float, 16 * count);
    for (size_t i = 0; i < count; i++) {
        memcpy(binds->floats + 16 * i, GLM_MAT4_IDENTITY, sizeof(mat4));
    }
    return true;
}

static bool copy_skin(const simplifier *work, int32_t index)
{
    const json_t *skin = gltf_item(work->document, "skins", index);
    const json_t *joints = json_object_get(skin, "joints");
    const size_t count = json_array_size(joints);
    gltf_values binds = {0};
    if (!read_inverse_binds(work, skin, count, &binds)) {
        return false;
    }
    json_t *made =
        json_pack("{s:i}", "inverseBindMatrices",
                  gltf_add_floats(work->builder, binds.floats, count, 16, GLTF_USE_DATA));
    work->skins[index] = 1 + gltf_add(work->builder, "skins", made);
    for (size_t i = 0; i < count; i++) {
        const int32_t bone = gltf_node_bone(work->document, gltf_index(json_array_get(joints, i)));
        if (bone == FLN_NONE) {
            return fail(work->error, FLN_ERROR_FORMAT,
                        "the file is damaged: skin %d has a joint that does not exist", index);
        }
        gltf_append(work->builder, made, "joints", json_integer(bone));
    }
    return true;
}

static int32_t add_bone_node(const simplifier *work, uint32_t bone)
{
    char name[16];
    snprintf(name, sizeof name, "%u", bone);
    return gltf_add_node(work->builder, name, FLN_NONE, NULL);
}

static void add_mesh(const simplifier *work, uint32_t bone, const json_t *node,
                     const primitive_copy *copy)
{
    gltf_builder *builder = work->builder;
    const json_t *mesh = gltf_item(work->document, "meshes", gltf_link(node, "mesh"));
    json_t *weights = json_object_get(json_object_get(node, "weights") ? node : mesh, "weights");
    json_t *names = json_object_get(json_object_get(mesh, "extras"), "targetNames");
    json_t *made = json_pack("{s:s,s:[O],s:O*,s:{s:O*}}", "name", copy->name, "primitives",
                             copy->made, "weights", json_is_array(weights) ? weights : NULL,
                             "extras", "targetNames", json_is_array(names) ? names : NULL);
    json_t *holder = gltf_added(builder, "nodes", add_bone_node(work, bone));
    gltf_set(builder, holder, "mesh", json_integer(gltf_add(builder, "meshes", made)));
    if (json_object_get(json_object_get(copy->made, "attributes"), "JOINTS_0") &&
        copy->joint_count) {
        gltf_set(builder, holder, "skin", json_integer(work->skins[gltf_link(node, "skin")] - 1));
    }
}

static uint32_t element_count(const simplifier *work, const json_t *link)
{
    const json_t *accessor = gltf_item(work->document, "accessors", gltf_index(link));
    return link ? (uint32_t)gltf_link(accessor, "count") : 0;
}

static bool has_triangles(const simplifier *work, const primitive_copy *copy, uint64_t mode)
{
    const json_t *indices = json_object_get(copy->given, "indices");
    return mode >= MODE_TRIANGLES && mode <= MODE_TRIANGLE_FAN && copy->vertex_count >= 3 &&
           (!indices || element_count(work, indices) >= 3);
}

static bool copy_node(const simplifier *work, uint32_t bone)
{
    const json_t *node = gltf_item(work->document, "nodes", work->job->scene.bone_nodes[bone]);
    const json_t *mesh = gltf_item(work->document, "meshes", gltf_link(node, "mesh"));
    const json_t *primitives = json_object_get(mesh, "primitives");
    const int32_t skin = gltf_link(node, "skin");
    const json_t *joints = json_object_get(gltf_item(work->document, "skins", skin), "joints");
    const char *name = gltf_text(mesh, "name");
    primitive_copy copy = {.name = name[0] ? name : work->job->scene.names[bone],
                           .joint_count = (uint32_t)json_array_size(joints)};
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        copy.given = json_array_get(primitives, i);
        copy.vertex_count = element_count(
            work, json_object_get(json_object_get(copy.given, "attributes"), "POSITION"));
        const uint64_t mode = gltf_size(json_object_get(copy.given, "mode"), MODE_TRIANGLES);
        if (has_triangles(work, &copy, mode)) {
            if (copy.joint_count > 0 && !work->skins[skin] && !copy_skin(work, skin)) {
                return false;
            }
            copy.made = json_pack("{s:i}", "mode", (int)mode);
            if (!gltf_copy_primitive(work, &copy)) {
                return false;
            }
            add_mesh(work, bone, node, &copy);
        }
    }
    return true;
}

bool gltf_simplify(import_job *job, gltf_document *document, uint32_t shown, buffer *file,
                   fln_error *error)
{
    SCRATCH_GLTF_BUILDER(builder);
    gltf_builder_start(&builder, job->context);
    const simplifier work = {job,
                             document,
                             &builder,
                             JOB_NEW(job, int32_t, gltf_count(document, "skins")),
                             JOB_NEW(job, gltf_values, gltf_count(document, "accessors")),
                             error};
    for (uint32_t bone = 0; bone < job->scene.bone_count; bone++) {
        add_bone_node(&work, bone);
    }
    gltf_copy_materials(&builder, document);
    for (uint32_t bone = 0; bone < shown; bone++) {
        if (!copy_node(&work, bone)) {
            return false;
        }
    }
    return gltf_encode(&builder, file, error);
}
