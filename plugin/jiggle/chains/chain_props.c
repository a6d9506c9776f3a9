#include "jiggle/chains/chain_props.h"

#include "base/text.h"
#include "recipe/prop_list.h"

#include <string.h>

static bool stands_for(const char *text, const char *name)
{
    return strcmp(text, name) == 0 || text_matches(text, name);
}

prop_mask chain_props(const bound_chain *chain, const scenery *around)
{
    const name_list *ignored = &chain->settings->ignore_colliders;
    prop_mask props = 0;
    for (uint32_t index = 0; index < around->count; index++) {
        bool meets = true;
        for (uint32_t item = 0; meets && item < ignored->count; item++) {
            meets = !stands_for(ignored->items[item], around->props[index].name);
        }
        props |= (prop_mask)meets << index;
    }
    return props;
}

prop_mask *garment_props(const outfit *worn, const chain_set *chains, const scenery *around,
                         arena *memory)
{
    prop_mask *masks = ARENA_NEW(memory, prop_mask, worn->part_count);
    for (const bound_chain *chain = chains->chains;
         masks && chain < chains->chains + chains->chain_count; chain++) {
        const prop_mask own = chain_props(chain, around);
        for (uint32_t point = 0; point < chain->point_count; point++) {
            masks[worn->bone_parts[chains->points[chain->first_point + point].bone]] |= own;
        }
    }
    return masks;
}

bool names_prop(const fln_recipe *recipe, const char *text)
{
    for (uint32_t index = 0; index < recipe_prop_count(recipe); index++) {
        if (stands_for(text, prop_name_of(recipe_prop(recipe, index)).text)) {
            return true;
        }
    }
    return false;
}
