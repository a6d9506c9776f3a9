#include "importer/gltf_parts.h"

#include "base/bounds.h"
#include "formats/gltf_builder.h"
#include "importer/gltf_materials.h"
#include "model/transform.h"

#include <stdio.h>
#include <string.h>

#define DRACO "KHR_draco_mesh_compression"

enum { MODE_TRIANGLES = 4, MODE_TRIANGLE_FAN = 6 };

typedef struct simplifier {
    import_job *job;
    gltf_document *document;
    gltf_builder *builder;
    int32_t *skins; /* for each of the source's, 1 + its index here */
    fln_error *error;
} simplifier;

/* One primitive on its way across. */
typedef struct primitive_copy {
    const json_t *given;
    json_t *made;
    const char *name;
    uint32_t vertex_count;
    uint32_t joint_count;
} primitive_copy;

static bool damaged(const simplifier *work, const primitive_copy *copy, const char *fault)
{
    return fail(work->error, FLN_ERROR_FORMAT, "the file is damaged: mesh \"%s\" has %s",
                copy->name, fault);
}

static bool read_attribute(const simplifier *work, const primitive_copy *copy, const json_t *link,
                           uint32_t width, gltf_values *values)
{
    return gltf_read_floats(work->document, gltf_index(link), values, work->error) &&
           ((values->count == copy->vertex_count && values->width == width) ||
            damaged(work, copy, "an attribute of the wrong type or length"));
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
        uint16_t *narrow = JOB_NEW(work->job, uint16_t, 4 * (size_t)copy->vertex_count);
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

static bool copy_indices(const simplifier *work, const primitive_copy *copy)
{
    const json_t *link = json_object_get(copy->given, "indices");
    gltf_values indices;
    if (!link) {
        return true;
    }
    if (!gltf_read_integers(work->document, gltf_index(link), &indices, work->error)) {
        return false;
    }
    for (size_t i = 0; i < indices.count; i++) {
        if (indices.integers[i] >= copy->vertex_count) {
            return damaged(work, copy, "a triangle with a vertex that does not exist");
        }
    }
    const gltf_array array = {indices.integers, indices.count, 1, GLTF_UNSIGNED_INT,
                              GLTF_USE_INDICES};
    gltf_set(work->builder, copy->made, "indices",
             json_integer(gltf_add_accessor(work->builder, &array)));
    return true;
}

static bool copy_plain(const simplifier *work, const primitive_copy *copy)
{
    const json_t *given = json_object_get(copy->given, "attributes");
    const json_t *colors = json_object_get(given, "COLOR_0");
    json_t *made = gltf_member(work->builder, copy->made, "attributes");
    return copy_shape(work, copy, given, made) && copy_uvs(work, copy, given, made) &&
           (!colors || copy_colors(work, copy, colors, made)) &&
           copy_weights(work, copy, given, made) && copy_indices(work, copy);
}

static json_t *copy_description(const simplifier *work, const json_t *link)
{
    json_t *accessor = json_copy(gltf_item(work->document, "accessors", gltf_index(link)));
    json_object_del(accessor, "bufferView");
    json_object_del(accessor, "byteOffset");
    return json_integer(gltf_add(work->builder, "accessors", accessor ? accessor : json_object()));
}

/* Only assimp can unpack these, so they cross as they are. */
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

static bool copy_primitive(const simplifier *work, const primitive_copy *copy)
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
    if (!(is_packed ? copy_compressed(work, copy, draco) : copy_plain(work, copy))) {
        return false;
    }
    for (size_t i = 0; i < json_array_size(targets); i++) {
        json_t *target = json_object();
        gltf_append(work->builder, copy->made, "targets", json_incref(target));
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
                             copy->made, "weights", weights, "extras", "targetNames", names);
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
    if (copy.joint_count > 0 && !work->skins[skin] && !copy_skin(work, skin)) {
        return false;
    }
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        copy.given = json_array_get(primitives, i);
        copy.vertex_count = element_count(
            work, json_object_get(json_object_get(copy.given, "attributes"), "POSITION"));
        const uint64_t mode = gltf_size(json_object_get(copy.given, "mode"), MODE_TRIANGLES);
        if (has_triangles(work, &copy, mode)) {
            copy.made = json_pack("{s:i}", "mode", (int)mode);
            if (!copy_primitive(work, &copy)) {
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
    const simplifier work = {job, document, &builder,
                             JOB_NEW(job, int32_t, gltf_count(document, "skins")), error};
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
