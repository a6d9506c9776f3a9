#include "quality/garment_bones.h"

#include "anatomy/bone_words.h"
#include "model/logic_keys.h"
#include "recipe/chain_presets.h"

#include <string.h>

/* The first bone of a strand is often left out of its chain, and is garment all the same. */
static void flag_first_bones(const fln_rig *rig, bool *swings, arena *memory)
{
    const word_set garments = WORD(HAIR) | WORD(PONYTAIL) | WORD_RANGE(SKIRT, RIBBON);
    uint32_t *children = ARENA_NEW(memory, uint32_t, rig->bone_count);
    for (uint32_t bone = 0; children && bone < rig->bone_count; bone++) {
        if (rig->parents[bone] != FLN_NONE) {
            children[rig->parents[bone]]++;
        }
    }
    for (uint32_t bone = 0; children && bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        if (swings[bone] && parent != FLN_NONE && !swings[parent] && children[parent] == 1) {
            const word_set words = bone_words_read(rig->names[parent]);
            swings[parent] = (words & garments) && !(words & BODY_WORDS);
        }
    }
}

bool *garment_bones_flag(const fln_rig *rig, const chain_set *chains, arena *memory)
{
    bool *swings = ARENA_NEW(memory, bool, rig->bone_count);
    for (uint32_t index = 0; swings && index < chains->written.count; index++) {
        const int32_t bone = chains->written.items[index];
        const bound_chain *chain = &chains->chains[chains->points[chains->bone_points[bone]].chain];
        swings[bone] = strcmp(chain_presets[chain->settings->preset].name, "chest") != 0;
    }
    if (!swings || !logic_flag_followers(rig, swings)) {
        return NULL;
    }
    flag_first_bones(rig, swings, memory);
    return memory->failed ? NULL : swings;
}
