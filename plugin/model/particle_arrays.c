#include "model/particle_arrays.h"

#include "base/text.h"

#include <string.h>

#define ATTRIBUTE_ROW(id, name, width) {name, width},
static const struct {
    const char *name;
    uint32_t width;
} attributes[] = {PARTICLE_ATTRIBUTES(ATTRIBUTE_ROW)};

const char *particle_attribute_name(particle_attribute attribute)
{
    return attributes[attribute].name;
}

uint32_t particle_attribute_width(particle_attribute attribute)
{
    return attributes[attribute].width;
}

bool particle_attribute_find(const char *name, particle_attribute *attribute, fln_error *error)
{
    suggestion nearest = {.wanted = name};
    for (particle_attribute i = 0; i < PARTICLE_ATTRIBUTE_COUNT; i++) {
        if (strcmp(name, attributes[i].name) == 0) {
            *attribute = i;
            return true;
        }
        suggestion_offer(&nearest, attributes[i].name);
    }
    return fail(error, FLN_ERROR_NOT_FOUND, "particles have no attribute \"%s\"%s", name,
                suggestion_hint(&nearest));
}

bool particle_arrays_allocate(arena *memory, uint32_t capacity, uint32_t wanted,
                              particle_arrays *arrays, fln_error *error)
{
    *arrays = (particle_arrays){0};
    for (particle_attribute i = 0; i < PARTICLE_ATTRIBUTE_COUNT; i++) {
        if (wanted & (1U << i)) {
            arrays->values[i] = ARENA_NEW(memory, float, (size_t)capacity *attributes[i].width);
        }
    }
    return !memory->failed || fail_memory(error);
}

uint32_t particle_id(const particle_arrays *arrays, uint32_t index)
{
    uint32_t id;
    memcpy(&id, &arrays->values[PARTICLE_ID][index], sizeof id);
    return id;
}
