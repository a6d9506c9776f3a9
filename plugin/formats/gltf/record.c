#include "formats/gltf/record.h"

#include <string.h>

#define OWN_KEY "flounce"
#define ORIGINAL_MARK "original"

json_t *gltf_own_extras(gltf_builder *builder)
{
    json_t *about = gltf_member(builder, builder->root, "asset");
    json_t *extras = json_object_get(about, "extras");
    if (extras && !json_is_object(extras)) {
        gltf_set(builder, about, "extras", json_pack("{s:O}", "original", extras));
    }
    return gltf_member(builder, gltf_member(builder, about, "extras"), OWN_KEY);
}

json_t *gltf_find_own_extras(const json_t *root)
{
    return json_object_get(json_object_get(json_object_get(root, "asset"), "extras"), OWN_KEY);
}

/* The index of the first animation of each name. */
static json_t *index_by_name(const json_t *animations, arena *memory)
{
    json_t *places = json_object();
    for (size_t i = json_array_size(animations); i-- > 0;) {
        const char *name = gltf_text(json_array_get(animations, i), "name");
        memory->failed |= json_object_set_new(places, name, json_integer((json_int_t)i)) != 0;
    }
    return places;
}

json_t **gltf_find_records(const json_t *root, arena *memory)
{
    const json_t *animations = json_object_get(root, "animations");
    const json_t *listed = json_object_get(gltf_find_own_extras(root), "clips");
    const size_t count = json_array_size(animations);
    json_t **records = ARENA_NEW(memory, json_t *, count);
    json_t *places = listed ? index_by_name(animations, memory) : NULL;
    for (size_t i = 0; records && i < json_array_size(listed); i++) {
        json_t *record = json_array_get(listed, i);
        const char *name = gltf_text(record, "name");
        const size_t stated = (size_t)gltf_link(record, "animation");
        const size_t named = (size_t)gltf_link(places, name);
        if (!json_is_object(record)) {
            continue;
        }
        if (named < count) {
            const char *there = gltf_text(json_array_get(animations, stated), "name");
            records[stated < count && strcmp(there, name) == 0 ? stated : named] = record;
        } else if (stated < count && !records[stated]) {
            records[stated] = record;
        }
    }
    json_decref(places);
    return memory->failed ? NULL : records;
}

json_t *gltf_record_originals(const json_t *record, json_t *animation)
{
    json_t *originals = json_object_get(record, "originals");
    const json_t *channels = json_object_get(animation, "channels");
    for (size_t i = 0; i < json_array_size(originals); i++) {
        const json_t *entry = json_array_get(originals, i);
        const json_t *sampler = json_array_get(json_object_get(animation, "samplers"),
                                               (size_t)gltf_link(entry, "sampler"));
        const char *mark = gltf_text(json_object_get(sampler, "extras"), OWN_KEY);
        if (!json_array_get(channels, (size_t)gltf_link(entry, "channel")) ||
            (json_object_get(entry, "sampler") && strcmp(mark, ORIGINAL_MARK) != 0)) {
            return NULL;
        }
    }
    return json_is_array(originals) ? originals : NULL;
}

void gltf_record_original(gltf_builder *builder, json_t *record, json_t *animation, size_t channel,
                          json_t *sampler)
{
    json_t *entry = json_pack("{s:I}", "channel", (json_int_t)channel);
    if (sampler) {
        json_t *copy = json_deep_copy(sampler);
        gltf_set(builder, copy, "extras", json_pack("{s:s}", OWN_KEY, ORIGINAL_MARK));
        gltf_set(builder, entry, "sampler",
                 json_integer(gltf_append(builder, animation, "samplers", copy)));
    }
    gltf_append(builder, record, "originals", entry);
}

json_t *gltf_record_bone_set(const json_t *record)
{
    const json_t *bones = json_object_get(record, "bones");
    json_t *listed = json_object();
    for (size_t i = 0; i < json_array_size(bones); i++) {
        const char *name = json_string_value(json_array_get(bones, i));
        if (name && json_object_set_new(listed, name, json_null()) != 0) {
            json_decref(listed);
            return NULL;
        }
    }
    return listed;
}
