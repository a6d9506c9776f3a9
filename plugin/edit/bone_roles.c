#include "edit/bone_roles.h"

#include "model/chain_roots.h"
#include "model/mirror.h"

static void mark_excluded(const fln_rig *rig, const chain_root *root, bone_role *roles)
{
    for (uint32_t i = 0; i < root->settings->exclude.count; i++) {
        const int32_t bone = rig_find(rig, root->settings->exclude.items[i], &(fln_error){0});
        const bool is_mirrored = bone != FLN_NONE && root->mirrored_bone != FLN_NONE;
        const int32_t own = is_mirrored ? mirror_bone(rig, bone) : bone;
        if (own != FLN_NONE) {
            roles[own].excluded_from = (int32_t)root->entry;
        }
    }
}

bone_role *bone_roles_of(const fln_recipe *recipe, const fln_rig *rig, arena *memory)
{
    bone_role *roles = ARENA_NEW(memory, bone_role, rig->bone_count);
    chain_root_list roots;
    if (!chain_roots_find(rig, recipe, memory, &roots, NULL)) {
        return NULL;
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        roles[bone] = (bone_role){FLN_NONE, FLN_NONE};
    }
    for (const chain_root *root = roots.items; root < roots.items + roots.count; root++) {
        roles[root->bone].chain = (int32_t)root->entry;
        roles[root->bone].is_root = true;
        mark_excluded(rig, root, roles);
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        if (parent != FLN_NONE && !roles[bone].is_root && roles[bone].excluded_from == FLN_NONE) {
            roles[bone].chain = roles[parent].chain;
        }
    }
    return roles;
}
