#include "formats/fbx/graft.h"

#include "formats/fbx/edit.h"
#include "model/helper_bones.h"
#include "model/transform.h"

enum { MODEL_VERSION = 232 };

static void add_vector(fbx_tree *tree, fbx_node *properties, fbx_part part, const double value[3])
{
    fbx_add(tree, properties, "P",
            FBX_VALUES(fbx_string(fbx_part_name(part)), fbx_string(fbx_part_name(part)),
                       fbx_string(""), fbx_string("A"), fbx_double(value[0]), fbx_double(value[1]),
                       fbx_double(value[2])));
}

static void add_transform(fbx_tree *tree, fbx_node *model, const fln_transform *transform)
{
    fbx_node *properties = fbx_add(tree, model, "Properties70", NULL, 0);
    fbx_parts parts = {0};
    fbx_euler_follow(transform->rotation, FBX_ORDER_XYZ, parts.values[FBX_ROTATION]);
    for (int axis = 0; axis < 3; axis++) {
        parts.values[FBX_TRANSLATION][axis] = (double)transform->translation[axis];
        parts.values[FBX_SCALING][axis] = (double)transform->scale[axis];
    }
    fbx_add(tree, properties, "P",
            FBX_VALUES(fbx_string("InheritType"), fbx_string("enum"), fbx_string(""),
                       fbx_string(""), fbx_int32(FBX_INHERIT_AS_MATRIX)));
    fbx_add(tree, properties, "P",
            FBX_VALUES(fbx_string("DefaultAttributeIndex"), fbx_string("int"),
                       fbx_string("Integer"), fbx_string(""), fbx_int32(0)));
    for (fbx_part part = FBX_TRANSLATION; part <= FBX_SCALING; part++) {
        add_vector(tree, properties, part, parts.values[part]);
    }
}

static fbx_node *add_limb(fbx_editor *editor, const char *name, const fbx_node *parent,
                          const fln_transform *transform)
{
    fbx_tree *tree = &editor->scene->graph.tree;
    fbx_node *model = fbx_edit_add_object(editor, FBX_CLASS_MODEL, name, "LimbNode");
    fbx_node *attribute = fbx_edit_add_object(editor, FBX_CLASS_ATTRIBUTE, "", "LimbNode");
    fbx_add(tree, model, "Version", FBX_VALUES(fbx_int32(MODEL_VERSION)));
    add_transform(tree, model, transform);
    fbx_add(tree, attribute, "TypeFlags", FBX_VALUES(fbx_string("Skeleton")));
    fbx_edit_connect(editor, model, parent, NULL);
    fbx_edit_connect(editor, attribute, model, NULL);
    return model;
}

/* A helper is folded into its bone, which is exact while their scales are even. */
static fln_transform rest_in_file(const fbx_scene *scene, const fln_rig *rig,
                                  const fbx_match *match, int32_t bone)
{
    const int32_t helper = bone_helper(rig, bone);
    fln_transform rest = rig->rest[bone];
    if (helper != FLN_NONE) {
        glm_vec3_copy(rig->rest[helper].translation, rest.translation);
        glm_vec3_mul(rig->rest[helper].scale, rest.scale, rest.scale);
    }
    glm_vec3_scale(rest.translation, match->length_scales[bone], rest.translation);
    return fbx_to_file(scene, bone_parent_past_helper(rig, bone) == FLN_NONE, rest);
}

static void choose_missing(const fln_rig *rig, const fbx_match *match, const bool *wanted,
                           bool *missing)
{
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        missing[bone] = match->models[bone] == FLN_NONE &&
                        (wanted[bone] || (parent != FLN_NONE && missing[parent]));
    }
    for (int32_t bone = (int32_t)rig->bone_count - 1; bone >= 0; bone--) {
        const int32_t parent = rig->parents[bone];
        if (missing[bone] && parent != FLN_NONE && match->models[parent] == FLN_NONE) {
            missing[parent] = true;
        }
    }
}

bool fbx_graft_bones(fbx_scene *scene, const fln_rig *rig, const fbx_match *match,
                     const bool *wanted, uint32_t *added, fln_error *error)
{
    arena *memory = scene->graph.tree.memory;
    bool *missing = ARENA_NEW(memory, bool, rig->bone_count);
    const fbx_node **nodes = ARENA_NEW(memory, const fbx_node *, rig->bone_count);
    fbx_editor editor = fbx_edit_start(scene);
    if (!missing || !nodes) {
        return fail_memory(error);
    }
    choose_missing(rig, match, wanted, missing);
    *added = 0;
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        const int32_t parent = bone_parent_past_helper(rig, bone);
        if (match->models[bone] != FLN_NONE) {
            nodes[bone] = scene->models[match->models[bone]].object->node;
        } else if (missing[bone] && !bone_is_helper(rig, bone)) {
            const fln_transform rest = rest_in_file(scene, rig, match, bone);
            if (parent != FLN_NONE && !missing[parent] &&
                !fbx_match_check_axes(scene, rig, match, parent, error)) {
                return false;
            }
            nodes[bone] = add_limb(&editor, rig->names[bone],
                                   parent == FLN_NONE ? NULL : nodes[parent], &rest);
            (*added)++;
        }
    }
    fbx_edit_finish(&editor);
    return !memory->failed || fail_memory(error);
}
