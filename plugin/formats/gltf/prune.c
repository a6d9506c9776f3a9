#include "formats/gltf/prune.h"

enum { USE_UNKNOWN, USE_RETIRED, USE_LIVE };

/* The accessors or the buffer views. */
typedef struct item_list {
    gltf_builder *builder;
    const char *name;
    size_t count;
    uint8_t *uses;
    int32_t *places; /* each item's new index, or FLN_NONE; NULL until they are chosen */
} item_list;

void gltf_retire_sampler(gltf_builder *builder, const json_t *sampler)
{
    const int32_t accessors[] = {gltf_link(sampler, "input"), gltf_link(sampler, "output")};
    buffer_append(&builder->retired, accessors, sizeof accessors);
    builder->failed |= builder->retired.failed;
}

static item_list open_list(gltf_builder *builder, const char *name, arena *memory)
{
    const size_t count = json_array_size(json_object_get(builder->root, name));
    return (item_list){builder, name, count, ARENA_NEW(memory, uint8_t, count)};
}

static void note_use(const item_list *list, int32_t item, uint8_t use)
{
    if ((size_t)item < list->count && list->uses[item] < use) {
        list->uses[item] = use;
    }
}

/* Before the places are chosen, notes the link's use; afterwards, renumbers it. */
static void visit_link(const item_list *list, json_t *owner, const char *key, uint8_t use)
{
    const int32_t item = gltf_link(owner, key);
    if (!list->places) {
        note_use(list, item, use);
    } else if ((size_t)item < list->count && list->places[item] != item) {
        gltf_set(list->builder, owner, key, json_integer(list->places[item]));
    }
}

static void visit_samplers(const item_list *accessors)
{
    const json_t *animations = json_object_get(accessors->builder->root, "animations");
    for (size_t i = 0; i < json_array_size(animations); i++) {
        const json_t *samplers = json_object_get(json_array_get(animations, i), "samplers");
        for (size_t k = 0; k < json_array_size(samplers); k++) {
            visit_link(accessors, json_array_get(samplers, k), "input", USE_LIVE);
            visit_link(accessors, json_array_get(samplers, k), "output", USE_LIVE);
        }
    }
}

/* `places` says which of the users go, and may be NULL. */
static void visit_users(const item_list *views, const char *name, const int32_t *places)
{
    const json_t *users = json_object_get(views->builder->root, name);
    for (size_t i = 0; i < json_array_size(users); i++) {
        json_t *user = json_array_get(users, i);
        const json_t *sparse = json_object_get(user, "sparse");
        const uint8_t use = places && places[i] == FLN_NONE ? USE_RETIRED : USE_LIVE;
        visit_link(views, user, "bufferView", use);
        visit_link(views, json_object_get(sparse, "indices"), "bufferView", use);
        visit_link(views, json_object_get(sparse, "values"), "bufferView", use);
    }
}

static void visit_view_users(const item_list *views, const int32_t *accessor_places)
{
    visit_users(views, "accessors", accessor_places);
    visit_users(views, "images", NULL);
}

static void choose_places(item_list *list, int32_t *places)
{
    size_t first_movable = list->count;
    while (first_movable > 0 && list->uses[first_movable - 1] != USE_UNKNOWN) {
        first_movable--;
    }
    int32_t next = 0;
    for (size_t i = 0; i < list->count; i++) {
        places[i] = i >= first_movable && list->uses[i] == USE_RETIRED ? FLN_NONE : next++;
    }
    list->places = places;
}

static void remove_items(const item_list *list)
{
    gltf_builder *builder = list->builder;
    json_t *kept = json_array();
    for (int32_t i = 0; (size_t)i < list->count; i++) {
        if (list->places[i] != FLN_NONE) {
            builder->failed |= json_array_append(kept, gltf_added(builder, list->name, i)) != 0;
        }
    }
    gltf_set(builder, builder->root, list->name, kept);
}

void gltf_prune(gltf_builder *builder)
{
    if (builder->retired.size == 0 || builder->failed) {
        return;
    }
    SCRATCH_ARENA(scratch, builder->context);
    item_list accessors = open_list(builder, "accessors", &scratch);
    item_list views = open_list(builder, "bufferViews", &scratch);
    int32_t *accessor_places = ARENA_NEW(&scratch, int32_t, accessors.count);
    int32_t *view_places = ARENA_NEW(&scratch, int32_t, views.count);
    if (scratch.failed) {
        builder->failed = true;
        return;
    }
    const int32_t *retired = (const int32_t *)builder->retired.data;
    for (size_t i = 0; i < builder->retired.size / sizeof *retired; i++) {
        note_use(&accessors, retired[i], USE_RETIRED);
    }
    builder->retired.size = 0;
    visit_samplers(&accessors);
    choose_places(&accessors, accessor_places);
    visit_view_users(&views, accessor_places);
    choose_places(&views, view_places);
    remove_items(&accessors);
    remove_items(&views);
    visit_samplers(&accessors);
    visit_view_users(&views, NULL);
}
