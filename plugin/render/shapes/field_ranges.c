#include "render/shapes/field_ranges.h"

#include "base/context.h"

const field_range *const *field_ranges_create(arena *memory, const geometry *shapes,
                                              const dissolve_field *field)
{
    const uint32_t count = shapes->character ? shapes->character->asset->mesh_count : 0;
    const field_range **all = ARENA_NEW(memory, const field_range *, count);
    for (uint32_t index = 0; all && index < count; index++) {
        const mesh_part *part = &shapes->character->parts[index];
        field_range *ranges = field->bind_positions[index]
                                  ? ARENA_NEW(memory, field_range, part->mesh->triangle_count)
                                  : NULL;
        if (ranges) {
            KERNEL_PICK(memory->context->isa, bound_field)(part, field, ranges);
        }
        all[index] = ranges;
    }
    return all;
}
