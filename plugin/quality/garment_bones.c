#include "quality/garment_bones.h"

#include "model/logic_keys.h"
#include "recipe/chain_presets.h"

#include <string.h>

bool *garment_bones_flag(const fln_rig *rig, const chain_set *chains, arena *memory)
{
    bool *swings = ARENA_NEW(memory, bool, rig->bone_count);
    for (uint32_t index = 0; swings && index < chains->written.count; index++) {
        const int32_t bone = chains->written.items[index];
        const bound_chain *chain = &chains->chains[chains->points[chains->bone_points[bone]].chain];
        swings[bone] = strcmp(chain_presets[chain->settings->preset].name, "chest") != 0;
    }
    return swings && logic_flag_followers(rig, swings) ? swings : NULL;
}
