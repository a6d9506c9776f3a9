#include "formats/fbx/stale_skin.h"

#include "model/helper_bones.h"

static bool has_weights(const fbx_model *model)
{
    FBX_EACH_PARENT_LINK (link, model->object) {
        const fbx_node *vertices = fbx_object_is(link->parent, "Deformer", "Cluster")
                                       ? fbx_child(link->parent->node, "Indexes")
                                       : NULL;
        if (vertices && vertices->value_count > 0 && vertices->values->count > 0) {
            return true;
        }
    }
    return false;
}

/* `is_idle` has a flag for each bone. */
static int32_t find_idle_joint(const fln_mesh *mesh, const bool *is_idle)
{
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influence_count; i++) {
        const int32_t bone = mesh->joint_bones[mesh->joints[i]];
        if (mesh->weights[i] > 0 && is_idle[bone]) {
            return bone;
        }
    }
    return FLN_NONE;
}

int32_t fbx_find_idle_bone(arena *memory, const fbx_scene *scene, const fln_asset *asset,
                           const fbx_match *match, const bool *simulated)
{
    const fln_rig *rig = asset->rig;
    bool *swings = ARENA_NEW(memory, bool, rig->bone_count);
    bool *is_idle = ARENA_NEW(memory, bool, rig->bone_count);
    bool has_skin = false;
    if (memory->failed) {
        return FLN_NONE;
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        has_skin |= has_weights(&scene->models[i]);
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const int32_t model = match->models[bone];
        swings[bone] =
            simulated[bone] || (rig->parents[bone] != FLN_NONE && swings[rig->parents[bone]]);
        is_idle[bone] = swings[bone] && (model == FLN_NONE || !has_weights(&scene->models[model]));
    }
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        const int32_t model = match->models[mesh->bone];
        const bool is_there =
            model != FLN_NONE && fbx_first_child(scene->models[model].object, "Geometry", "Mesh");
        const int32_t joint = has_skin || is_there ? find_idle_joint(mesh, is_idle) : FLN_NONE;
        if (joint != FLN_NONE) {
            return joint;
        }
        const int32_t holder = bone_parent_past_helper(rig, mesh->bone);
        if (is_there && mesh->joint_count == 0 && holder != FLN_NONE && swings[holder] &&
            (match->models[holder] == FLN_NONE ||
             scene->models[model].parent != match->models[holder])) {
            return holder;
        }
    }
    return FLN_NONE;
}
