#include "formats/gltf/builder.h"

#include "base/json.h"
#include "formats/gltf/json_text.h"
#include "formats/images/image.h"
#include "model/transform.h"

#include <string.h>

enum {
    TARGET_VERTICES = 34962,
    TARGET_INDICES = 34963,
    FILTER_NEAREST = 9728,
    WRAP_CLAMP = 33071,
    WRAP_MIRROR = 33648,
    VIEW_ALIGNMENT = 4
};

void gltf_builder_start(gltf_builder *builder, const fln_context *context)
{
    *builder = (gltf_builder){.context = context,
                              .added = {.context = context},
                              .retired = {.context = context},
                              .runs = {.context = context}};
    builder->root = json_pack("{s:{s:s,s:s},s:i,s:[{}]}", "asset", "version", "2.0", "generator",
                              "Flounce " FLOUNCE_VERSION, "scene", 0, "scenes");
    builder->failed = !builder->root;
}

void gltf_builder_extend(gltf_builder *builder, gltf_document *base)
{
    const fln_context *context = base->memory.context;
    *builder = (gltf_builder){.context = context,
                              .base = base,
                              .root = json_incref(base->root),
                              .added = {.context = context},
                              .retired = {.context = context},
                              .runs = {.context = context}};
}

void gltf_builder_free(gltf_builder *builder)
{
    json_decref(builder->root);
    buffer_free(&builder->added);
    buffer_free(&builder->retired);
    buffer_free(&builder->runs);
    *builder = (gltf_builder){0};
}

void gltf_set(gltf_builder *builder, json_t *owner, const char *key, json_t *value)
{
    builder->failed |= json_object_set_new_nocheck(owner, key, value) != 0;
}

json_t *gltf_member(gltf_builder *builder, json_t *owner, const char *key)
{
    if (!json_is_object(json_object_get(owner, key))) {
        gltf_set(builder, owner, key, json_object());
    }
    return json_object_get(owner, key);
}

int32_t gltf_append(gltf_builder *builder, json_t *owner, const char *list, json_t *value)
{
    if (!json_is_array(json_object_get(owner, list))) {
        gltf_set(builder, owner, list, json_array());
    }
    json_t *items = json_object_get(owner, list);
    builder->failed |= json_array_append_new(items, value) != 0;
    return (int32_t)json_array_size(items) - 1;
}

int32_t gltf_add(gltf_builder *builder, const char *list, json_t *value)
{
    return gltf_append(builder, builder->root, list, value);
}

json_t *gltf_added(const gltf_builder *builder, const char *list, int32_t index)
{
    return json_array_get(json_object_get(builder->root, list), (size_t)index);
}

json_t *gltf_add_run(gltf_builder *builder, gltf_run run)
{
    buffer_append(&builder->runs, &run, sizeof run);
    return builder->runs.failed ? NULL : gltf_json_gap(builder->runs.size / sizeof run - 1);
}

void gltf_use_extension(gltf_builder *builder, const char *name)
{
    if (!gltf_lists(json_object_get(builder->root, "extensionsUsed"), name)) {
        gltf_add(builder, "extensionsUsed", json_string(name));
    }
}

int32_t gltf_add_view(gltf_builder *builder, const void *bytes, size_t size)
{
    const size_t holder = builder->base ? gltf_count(builder->base, "buffers") : 0;
    const size_t offset = builder->added.size;
    buffer_append(&builder->added, bytes, size);
    buffer_pad(&builder->added, VIEW_ALIGNMENT, 0);
    return gltf_add(builder, "bufferViews",
                    json_pack("{s:I,s:I,s:I}", "buffer", (json_int_t)holder, "byteOffset",
                              (json_int_t)offset, "byteLength", (json_int_t)size));
}

/* It stays empty until the rest of the data has been packed. */
int32_t gltf_borrow_view(gltf_builder *builder, const void *bytes, size_t size)
{
    builder->borrowed = (gltf_bytes){bytes, size};
    return builder->borrowed_view = gltf_add_view(builder, "", 0);
}

static void set_bounds(gltf_builder *builder, json_t *accessor, const gltf_array *array)
{
    const float *values = array->data;
    for (size_t axis = 0; axis < array->width && array->count > 0; axis++) {
        float low = values[axis];
        float high = low;
        for (size_t i = 1; i < array->count; i++) {
            low = glm_min(low, values[i * array->width + axis]);
            high = glm_max(high, values[i * array->width + axis]);
        }
        gltf_append(builder, accessor, "min", json_real((double)low));
        gltf_append(builder, accessor, "max", json_real((double)high));
    }
}

int32_t gltf_add_accessor(gltf_builder *builder, const gltf_array *array)
{
    if (builder->failed || !array->data) {
        builder->failed = true;
        return FLN_NONE;
    }
    const size_t size = array->count * array->width * gltf_component_size(array->component);
    const int32_t view = gltf_add_view(builder, array->data, size);
    if (array->use != GLTF_USE_DATA && array->use != GLTF_USE_TIMES) {
        gltf_set(builder, gltf_added(builder, "bufferViews", view), "target",
                 json_integer(array->use == GLTF_USE_INDICES ? TARGET_INDICES : TARGET_VERTICES));
    }
    json_t *accessor =
        json_pack("{s:i,s:i,s:I,s:s}", "bufferView", view, "componentType", (int)array->component,
                  "count", (json_int_t)array->count, "type", gltf_type_name(array->width));
    if (array->use == GLTF_USE_TIMES || array->use == GLTF_USE_POSITIONS) {
        set_bounds(builder, accessor, array);
    }
    return gltf_add(builder, "accessors", accessor);
}

int32_t gltf_add_floats(gltf_builder *builder, const float *values, size_t count, uint32_t width,
                        gltf_use use)
{
    return gltf_add_accessor(builder, &(gltf_array){values, count, width, GLTF_FLOAT, use});
}

static json_t *named_object(gltf_builder *builder, const char *name)
{
    json_t *entry = json_object();
    if (name && name[0]) {
        gltf_set(builder, entry, "name", json_string(name));
    }
    return entry;
}

static int32_t add_texture_sampler(gltf_builder *builder, uint32_t flags)
{
    json_t *sampler = json_object();
    if (flags & FLN_TEXTURE_NEAREST) {
        gltf_set(builder, sampler, "magFilter", json_integer(FILTER_NEAREST));
        gltf_set(builder, sampler, "minFilter", json_integer(FILTER_NEAREST));
    }
    if (flags & (FLN_TEXTURE_CLAMP_U | FLN_TEXTURE_MIRROR_U)) {
        gltf_set(builder, sampler, "wrapS",
                 json_integer(flags & FLN_TEXTURE_MIRROR_U ? WRAP_MIRROR : WRAP_CLAMP));
    }
    if (flags & (FLN_TEXTURE_CLAMP_V | FLN_TEXTURE_MIRROR_V)) {
        gltf_set(builder, sampler, "wrapT",
                 json_integer(flags & FLN_TEXTURE_MIRROR_V ? WRAP_MIRROR : WRAP_CLAMP));
    }
    return gltf_add(builder, "samplers", sampler);
}

int32_t gltf_add_texture(gltf_builder *builder, const char *name, const void *file, size_t size,
                         uint32_t flags)
{
    json_t *picture = named_object(builder, name);
    gltf_set(builder, picture, "bufferView", json_integer(gltf_add_view(builder, file, size)));
    gltf_set(builder, picture, "mimeType", json_string(image_type(file, size)));
    const int32_t source = gltf_add(builder, "images", picture);
    const int32_t sampler = add_texture_sampler(builder, flags);
    return gltf_add(builder, "textures",
                    json_pack("{s:i,s:i}", "source", source, "sampler", sampler));
}

static json_t *shown_scene(gltf_builder *builder)
{
    json_t *scene = gltf_added(builder, "scenes", gltf_link(builder->root, "scene"));
    scene = scene ? scene : gltf_added(builder, "scenes", 0);
    return scene ? scene
                 : gltf_added(builder, "scenes", gltf_add(builder, "scenes", json_object()));
}

int32_t gltf_add_node(gltf_builder *builder, const char *name, int32_t parent,
                      const fln_transform *transform)
{
    json_t *node = named_object(builder, name);
    if (transform) {
        gltf_set_transform(builder, node, transform);
    }
    const int32_t index = gltf_add(builder, "nodes", node);
    if (parent == FLN_NONE) {
        gltf_append(builder, shown_scene(builder), "nodes", json_integer(index));
    } else {
        gltf_append(builder, gltf_added(builder, "nodes", parent), "children", json_integer(index));
    }
    return index;
}

static void set_unless_usual(gltf_builder *builder, json_t *node, const char *key,
                             const float *values, const float *usual, size_t count)
{
    json_object_del(node, key);
    for (size_t i = 0; i < count; i++) {
        if (values[i] != usual[i]) {
            gltf_set(builder, node, key, json_from_floats(values, count));
            return;
        }
    }
}

void gltf_set_transform(gltf_builder *builder, json_t *node, const fln_transform *transform)
{
    const fln_transform usual = TRANSFORM_IDENTITY;
    fln_transform own = *transform;
    const float *turn = own.rotation;
    /* A rotation of nearly unit length is written unchanged, so the file poses as its source. */
    if (fabsf(glm_vec3_norm2((float *)turn) + turn[3] * turn[3] - 1) > 1e-6F) {
        quat_normalize(own.rotation);
    }
    json_object_del(node, "matrix");
    set_unless_usual(builder, node, "translation", own.translation, usual.translation, 3);
    set_unless_usual(builder, node, "rotation", own.rotation, usual.rotation, 4);
    set_unless_usual(builder, node, "scale", own.scale, usual.scale, 3);
}

int32_t gltf_add_animation(gltf_builder *builder, const char *name)
{
    return gltf_add(builder, "animations", named_object(builder, name));
}

json_t *gltf_sampler(const gltf_channel *channel)
{
    return json_pack("{s:i,s:s,s:i}", "input", channel->times, "interpolation",
                     gltf_interpolation_name(channel->interpolation), "output", channel->values);
}

void gltf_add_channel(gltf_builder *builder, int32_t animation, const gltf_channel *channel)
{
    json_t *owner = gltf_added(builder, "animations", animation);
    const int32_t sampler = gltf_append(builder, owner, "samplers", gltf_sampler(channel));
    gltf_append(builder, owner, "channels",
                json_pack("{s:i,s:{s:i,s:s}}", "sampler", sampler, "target", "node", channel->node,
                          "path", gltf_path_name(channel->channel)));
}

const char *gltf_path_name(uint32_t channel)
{
    static const char *const names[] = {"translation", "rotation", "scale", "weights"};
    return names[channel];
}

const char *gltf_interpolation_name(uint32_t interpolation)
{
    static const char *const names[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    return names[interpolation];
}

bool gltf_channel_path(const json_t *entry, uint32_t *channel)
{
    const char *path = gltf_text(json_object_get(entry, "target"), "path");
    for (*channel = 0; *channel <= FLN_CHANNEL_MORPH; ++*channel) {
        if (strcmp(path, gltf_path_name(*channel)) == 0) {
            return true;
        }
    }
    return false;
}

bool gltf_channel_target(const gltf_document *document, const json_t *entry, int32_t *bone,
                         uint32_t *channel)
{
    *bone = gltf_node_bone(document, gltf_link(json_object_get(entry, "target"), "node"));
    return gltf_channel_path(entry, channel) && *bone != FLN_NONE;
}
