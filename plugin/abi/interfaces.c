#include "abi/entry.h"

#include <string.h>

static const struct {
    const char *id;
    const void *table;
} interfaces[] = {
    {FLN_ASSET_ID, &asset_api},       {FLN_BAKE_ID, &bake_api},
    {FLN_BONE_MAP_ID, &bone_map_api}, {FLN_CLIP_ID, &clip_api},
    {FLN_CONTEXT_ID, &context_api},   {FLN_EDIT_ID, &edit_api},
    {FLN_FILES_ID, &files_api},       {FLN_PARTICLES_ID, &particles_api},
    {FLN_PLAYBACK_ID, &playback_api}, {FLN_PREVIEW_ID, &preview_api},
    {FLN_RECIPE_ID, &recipe_api},     {FLN_RENDER_ID, &render_api},
    {FLN_RIG_ID, &rig_api},           {FLN_SOLVER_ID, &solver_api},
    {FLN_SETUP_ID, &setup_api},       {FLN_RIGGING_ID, &rigging_api},
    {FLN_FIT_ID, &fit_api},           {FLN_PROPS_ID, &props_api},
    {FLN_TIMING_ID, &timing_api},
};

__attribute__((visibility("default"))) const void *flounce_get_interface(const char *id)
{
    for (size_t i = 0; id && i < COUNT_OF(interfaces); i++) {
        if (strcmp(id, interfaces[i].id) == 0) {
            return interfaces[i].table;
        }
    }
    return NULL;
}
