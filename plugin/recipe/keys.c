#include "recipe/keys.h"

#include <string.h>

typedef LIST_OF(char) any_list;

static const keyed_value *first_keys(const void *settings)
{
    return ((const recipe_place *)settings)->keys;
}

const keyed_value *keys_of(const void *settings, const void *field)
{
    const keyed_value *keys = first_keys(settings);
    while (keys && (const char *)settings + keys->offset != field) {
        keys = keys->next;
    }
    return keys;
}

float keyed_number(const void *settings, const float *field, double time)
{
    const keyed_value *keys = keys_of(settings, field);
    return keys ? curve_at(keys->curves, (float)time) : *field;
}

static double area_up_to(const keyed_value *keys, double time)
{
    const uint32_t after = curve_point_after(keys->curves, (float)time);
    const uint32_t last = after > 0 ? after - 1 : 0;
    const curve_point from = keys->curves->points[last];
    return keys->areas[last] + (time - from.x) * (from.y + curve_at(keys->curves, (float)time)) / 2;
}

double keyed_area(const keyed_value *keys, double time)
{
    return area_up_to(keys, time) - area_up_to(keys, 0);
}

bool keys_apply(void *settings, double time)
{
    bool has_changed = false;
    for (const keyed_value *keys = first_keys(settings); keys; keys = keys->next) {
        float *field = (float *)((char *)settings + keys->offset);
        for (uint32_t axis = 0; axis < keys->width; axis++) {
            const float value = curve_at(&keys->curves[axis], (float)time);
            has_changed |= field[axis] != value;
            field[axis] = value;
        }
    }
    return has_changed;
}

/* The structs that a row holds: none unless it is an object or a list of them. */
static any_list objects_in(const parameter *row, const void *settings)
{
    any_list objects = {row->kind == KIND_OBJECT, (const char *)settings + row->offset};
    if (objects.count > 0 && row->list) {
        memcpy(&objects, (const char *)settings + row->offset, sizeof objects);
    }
    return objects;
}

bool keys_exist(const parameter_group *group, const void *settings)
{
    bool exist = first_keys(settings);
    for (const parameter *row = group->parameters; row < group->parameters + group->count; row++) {
        const any_list objects = objects_in(row, settings);
        for (uint32_t i = 0; !exist && i < objects.count; i++) {
            exist = keys_exist(row->group, objects.items + i * row->group->size);
        }
    }
    return exist;
}

const recipe_place *keys_outside(const parameter_group *group, const void *settings, double end)
{
    for (const keyed_value *keys = first_keys(settings); keys; keys = keys->next) {
        const curve *times = keys->curves;
        if (times->count > 1 &&
            (times->points[0].x > end || times->points[times->count - 1].x < 0)) {
            return settings;
        }
    }
    const recipe_place *found = NULL;
    for (const parameter *row = group->parameters; row < group->parameters + group->count; row++) {
        const any_list objects = objects_in(row, settings);
        for (uint32_t i = 0; !found && i < objects.count; i++) {
            found = keys_outside(row->group, objects.items + i * row->group->size, end);
        }
    }
    return found;
}

static void copy_lists(const parameter_group *group, char *settings, arena *memory)
{
    for (const parameter *row = group->parameters; row < group->parameters + group->count; row++) {
        any_list objects = objects_in(row, settings);
        if (row->list && objects.count > 0) {
            objects.items = arena_copy(memory, objects.items, objects.count, row->group->size);
            memcpy(settings + row->offset, &objects, sizeof objects);
        }
        for (uint32_t i = 0; objects.items && i < objects.count; i++) {
            copy_lists(row->group, (char *)objects.items + i * row->group->size, memory);
        }
    }
}

void *keys_copy(const parameter_group *group, const void *settings, arena *memory)
{
    char *copy = arena_copy(memory, settings, 1, group->size);
    if (copy) {
        copy_lists(group, copy, memory);
    }
    return copy;
}

bool keys_seek(const parameter_group *group, void *settings, double time)
{
    bool has_changed = keys_apply(settings, time);
    for (const parameter *row = group->parameters; row < group->parameters + group->count; row++) {
        const any_list objects = objects_in(row, settings);
        for (uint32_t i = 0; i < objects.count; i++) {
            has_changed |=
                keys_seek(row->group, (char *)objects.items + i * row->group->size, time);
        }
    }
    return has_changed;
}
