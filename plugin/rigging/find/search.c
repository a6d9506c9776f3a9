/* Reads the character, and runs the search for each kind of garment. */
#include "rigging/find/wardrobe.h"

#include <string.h>

bool wardrobe_find(wardrobe *worn, const fln_asset *asset, const fln_rigging_desc *desc,
                   const fln_progress *progress, arena *memory, fln_error *error)
{
    *worn = (wardrobe){.memory = memory};
    if (!progress_report(progress, RIGGING_STAGE, 0, error) ||
        !figure_create(&worn->body, asset, memory, error) ||
        !rest_surface_create(&worn->surface, &worn->body, memory, error) ||
        !progress_report(progress, RIGGING_STAGE, 0.3, error)) {
        return false;
    }
    const uint32_t count = worn->surface.vertex_count;
    worn->choices = ARENA_NEW(memory, uint32_t, count);
    worn->owners = ARENA_NEW(memory, uint8_t, count);
    worn->open = ARENA_NEW(memory, bool, count);
    worn->found.vertices = ARENA_NEW(memory, uint32_t, count);
    if (memory->failed || !slices_create(&worn->cuts, &worn->body, &worn->surface, memory)) {
        return fail_memory(error);
    }
    memset(worn->owners, NO_GARMENT, count);
    if (!read_choices(worn, desc, error) || !progress_report(progress, RIGGING_STAGE, 0.6, error)) {
        return false;
    }
    if (worn->body.is_person) {
        find_skull(worn);
        find_skirts(worn);
        find_flaps(worn);
    }
    leave_layers(worn);
    find_tails(worn);
    if (worn->has_choices) {
        take_choices(worn);
    }
    return !memory->failed || fail_memory(error);
}
