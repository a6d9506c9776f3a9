#include "formats/fbx/graft.h"

#include "model/helper_bones.h"
#include "model/transform.h"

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

bool fbx_graft_bones(fbx_editor *editor, const fln_rig *rig, const fbx_match *match,
                     const bool *wanted, uint32_t *added, fln_error *error)
{
    const fbx_scene *scene = editor->scene;
    arena *memory = editor->tree->memory;
    bool *missing = ARENA_NEW(memory, bool, rig->bone_count);
    const fbx_node **nodes = ARENA_NEW(memory, const fbx_node *, rig->bone_count);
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
            nodes[bone] = fbx_edit_add_model(editor, rig->names[bone], true,
                                             parent == FLN_NONE ? NULL : nodes[parent], &rest);
            (*added)++;
        }
    }
    return !memory->failed || fail_memory(error);
}
