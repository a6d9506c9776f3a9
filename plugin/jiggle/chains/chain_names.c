/* What the names in an entry's settings mean to one of its chains, which may be a mirrored one. */
#include "jiggle/chains/chains.h"

#include "model/mirror.h"
#include "model/transform.h"

#include <string.h>

int32_t chain_mirror_bone(const fln_rig *rig, const bound_chain *chain, int32_t bone)
{
    const bool is_mirrored = chain->side_axis != FLN_NONE && bone != FLN_NONE;
    const int32_t twin = is_mirrored ? mirror_bone(rig, bone) : FLN_NONE;
    return twin != FLN_NONE ? twin : bone;
}

void chain_mirror_vector(const fln_rig *rig, const bound_chain *chain, int32_t bone,
                         float vector[3])
{
    const int32_t original = chain_mirror_bone(rig, chain, bone);
    if (original != bone) {
        matrix across;
        mirror_axes(rig, original, bone, &across);
        matrix_vector(across.values, vector, vector);
    }
}

static const bound_chain *chain_of(const chain_set *set, int32_t bone)
{
    const int32_t point = set->bone_points[bone];
    return point == FLN_NONE ? NULL : &set->chains[set->points[point].chain];
}

bool chain_find_point(const fln_rig *rig, const chain_set *set, const bound_chain *chain,
                      const char *name, int32_t *point, fln_error *error)
{
    const int32_t bone = rig_find(rig, name, error);
    if (bone == FLN_NONE) {
        return false;
    }
    const bound_chain *owner = chain_of(set, bone);
    const int32_t own = owner == chain ? bone : chain_mirror_bone(rig, chain, bone);
    *point = chain_of(set, own) == chain ? set->bone_points[own] : FLN_NONE;
    return (owner && owner->entry == chain->entry) ||
           fail(error, FLN_ERROR_RECIPE,
                "\"%s\" is not in the chain of \"%s\"; name the root or a bone below it that is "
                "not excluded",
                name, rig->names[set->points[chain->first_point].bone]);
}

bool chain_is_called(const bound_chain *chain, const char *text)
{
    const char *name = chain->settings->name;
    return name && strcmp(name, text) == 0;
}
