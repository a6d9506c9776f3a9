/* glTF lets each skin have a bind space of its own, but importers such as Blender's build one rest
 * pose from all skins. So a rigid mesh that becomes skinned is moved into the body's bind space. */
#include "rigging/write/write.h"

#include "model/transform.h"
#include "rigging/bound.h"

/* From component space to that of a skin that has the bone. Exporters give a joint with no weight
 * any matrix, so it may have no inverse. */
static bool find_bind_space(const fln_asset *asset, int32_t bone, matrix *space)
{
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
            if (mesh->joint_bones[joint] == bone) {
                *space = matrix_inverse(joint_palette(asset->rig->rest_matrices, mesh, joint));
                return floats_are_finite(space->values, 16);
            }
        }
    }
    return false;
}

matrix into_bind_space(const fln_asset *asset, int32_t node)
{
    const fln_rig *rig = asset->rig;
    matrix space;
    for (int32_t bone = node; bone != FLN_NONE; bone = rig->parents[bone]) {
        if (find_bind_space(asset, bone, &space)) {
            return matrix_product(space, rig->rest_matrices[node]);
        }
    }
    return rig->rest_matrices[node];
}

typedef enum attribute { POSITION, NORMAL, TANGENT, ATTRIBUTE_COUNT } attribute;

/* A morph's offsets to unit vectors lose the matrix's scale, as those vectors do. */
static void move_values(gltf_values *values, matrix by, attribute kind, bool are_offsets)
{
    const float determinant = glm_mat4_det(by.columns);
    if (kind == NORMAL) {
        by = matrix_inverse(by);
        glm_mat4_transpose(by.columns);
    }
    const float scale = kind == POSITION ? 1 : cbrtf(fabsf(glm_mat4_det(by.columns)));
    for (size_t i = 0; i < values->count; i++) {
        float *value = values->floats + i * values->width;
        float4 given = load3(value);
        given[3] = kind == POSITION && !are_offsets;
        const float3 moved = matrix_times(&by, given) / scale;
        store3(value, kind == POSITION || are_offsets ? moved : unit3(moved));
        if (values->width == 4 && determinant < 0) {
            value[3] = -value[3];
        }
    }
}

static bool move_attributes(gltf_builder *builder, json_t *attributes, matrix by, bool are_offsets,
                            json_t *done, fln_error *error)
{
    static const char *const names[] = {"POSITION", "NORMAL", "TANGENT"};
    for (attribute kind = 0; kind < ATTRIBUTE_COUNT; kind++) {
        if (!json_object_get(attributes, names[kind])) {
            continue;
        }
        const int32_t accessor = gltf_link(attributes, names[kind]);
        const char *key = arena_format(&builder->base->memory, "%s %d", names[kind], accessor);
        if (!key) {
            return fail_memory(error);
        }
        if (!json_object_get(done, key)) {
            gltf_values values;
            if (!gltf_read_floats(builder->base, accessor, &values, error)) {
                return false;
            }
            if (values.width < 3) {
                return fail(error, FLN_ERROR_FORMAT,
                            "the file is damaged: accessor %d is no %s of a vertex", accessor,
                            names[kind]);
            }
            move_values(&values, by, kind, are_offsets);
            const gltf_use use = kind == POSITION ? GLTF_USE_POSITIONS : GLTF_USE_ATTRIBUTE;
            gltf_set(builder, done, key,
                     json_integer(
                         gltf_add_floats(builder, values.floats, values.count, values.width, use)));
        }
        gltf_set(builder, attributes, names[kind], json_integer(gltf_link(done, key)));
    }
    return true;
}

bool move_primitive(gltf_builder *builder, json_t *primitive, matrix by, json_t *done,
                    fln_error *error)
{
    const json_t *targets = json_object_get(primitive, "targets");
    bool is_moved =
        move_attributes(builder, json_object_get(primitive, "attributes"), by, false, done, error);
    for (size_t i = 0; is_moved && i < json_array_size(targets); i++) {
        is_moved = move_attributes(builder, json_array_get(targets, i), by, true, done, error);
    }
    return is_moved;
}
