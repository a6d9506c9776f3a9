#include "model/helper_bones.h"

#include <string.h>

bool bone_is_helper(const fln_rig *rig, int32_t bone)
{
    const int32_t child = rig->first_children[bone];
    if (child == FLN_NONE || rig->next_siblings[child] != FLN_NONE) {
        return false;
    }
    const size_t length = strlen(rig->names[child]);
    return strncmp(rig->names[bone], rig->names[child], length) == 0 &&
           strcmp(rig->names[bone] + length, HELPER_SUFFIX) == 0;
}

int32_t bone_helper(const fln_rig *rig, int32_t bone)
{
    const int32_t parent = rig->parents[bone];
    return parent != FLN_NONE && bone_is_helper(rig, parent) ? parent : FLN_NONE;
}

int32_t bone_parent_past_helper(const fln_rig *rig, int32_t bone)
{
    const int32_t helper = bone_helper(rig, bone);
    return rig->parents[helper == FLN_NONE ? bone : helper];
}
