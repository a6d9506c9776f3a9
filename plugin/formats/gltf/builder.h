/* Adds to a new or an existing glTF document, and saves it.
 *
 * Adding never needs a check: a failure is remembered, later calls do nothing, and saving reports
 * it. Functions that take a `json_t *` to store take its reference, and NULL as out of memory. */
#pragma once

#include "base/buffer.h"
#include "formats/gltf/document.h"

#include <flounce/asset.h>
#include <flounce/clip.h>

typedef struct gltf_builder {
    const fln_context *context;
    gltf_document *base; /* NULL for a new document */
    json_t *root;
    buffer added;        /* new binary data; until it is saved, the buffer after the base's last */
    buffer retired;      /* see prune.h */
    buffer runs;         /* see gltf_run */
    gltf_bytes borrowed; /* see gltf_borrow_view */
    int32_t borrowed_view;
    bool failed;
} gltf_builder;

/* An empty document with one scene. */
void gltf_builder_start(gltf_builder *builder, const fln_context *context);
/* Starts from `base`, whose JSON it changes and which must outlive it. */
void gltf_builder_extend(gltf_builder *builder, gltf_document *base);
void gltf_builder_free(gltf_builder *builder);

/* A builder that is freed when its scope ends. */
#define SCRATCH_GLTF_BUILDER(name)                                                                 \
    __attribute__((cleanup(gltf_builder_free))) gltf_builder name = {0}

/* Sets a member of an object. */
void gltf_set(gltf_builder *builder, json_t *owner, const char *key, json_t *value);
/* The object `key` of `owner`, made if need be. */
json_t *gltf_member(gltf_builder *builder, json_t *owner, const char *key);
/* Appends to the array `list` of `owner`, making it if need be, and returns the index. */
int32_t gltf_append(gltf_builder *builder, json_t *owner, const char *list, json_t *value);
/* The same for a top-level list such as "meshes", "materials" or "skins". */
int32_t gltf_add(gltf_builder *builder, const char *list, json_t *value);
/* An item of a top-level list, to change. NULL, which is safe to pass on, after a failure. */
json_t *gltf_added(const gltf_builder *builder, const char *list, int32_t index);

/* JSON that is made piece by piece while the file is saved. A tree takes ten times the memory of
 * its text, which is too much for hundreds of thousands of items. */
typedef struct gltf_run {
    const void *user; /* must last until then */
    size_t count;
    void (*write)(const void *user, size_t piece, buffer *text);
} gltf_run;

/* A value that stands for the run's text. In a list, it must come last. */
json_t *gltf_add_run(gltf_builder *builder, gltf_run run);

/* Lists it in extensionsUsed, once. */
void gltf_use_extension(gltf_builder *builder, const char *name);

typedef enum gltf_use {
    GLTF_USE_DATA,      /* key values and inverse binds */
    GLTF_USE_TIMES,     /* gets its bounds */
    GLTF_USE_ATTRIBUTE, /* of vertices */
    GLTF_USE_POSITIONS, /* an attribute that gets its bounds; also for morph offsets */
    GLTF_USE_INDICES
} gltf_use;

typedef struct gltf_array {
    const void *data; /* tightly packed */
    size_t count;
    uint32_t width;     /* components in an element: 1 to 4, or 16 for a matrix */
    uint32_t component; /* GLTF_FLOAT and so on */
    gltf_use use;
} gltf_array;

/* These copy their data and return the index of what they add. */
int32_t gltf_add_view(gltf_builder *builder, const void *bytes, size_t size);
int32_t gltf_add_accessor(gltf_builder *builder, const gltf_array *array);
int32_t gltf_add_floats(gltf_builder *builder, const float *values, size_t count, uint32_t width,
                        gltf_use use);
/* One view of a document can be saved straight from the caller's bytes, a multiple of 4. */
int32_t gltf_borrow_view(gltf_builder *builder, const void *bytes, size_t size);
/* From a PNG or JPEG file; `flags` are FLN_TEXTURE_ bits. `name` may be NULL. */
int32_t gltf_add_texture(gltf_builder *builder, const char *name, const void *file, size_t size,
                         uint32_t flags);
/* Under `parent`, or in the scene for FLN_NONE. `name` and `transform` may be NULL. */
int32_t gltf_add_node(gltf_builder *builder, const char *name, int32_t parent,
                      const fln_transform *transform);
/* Gives a node translation, rotation and scale in place of whatever transform it had. */
void gltf_set_transform(gltf_builder *builder, json_t *node, const fln_transform *transform);

typedef struct gltf_channel {
    int32_t node;
    uint32_t channel;       /* FLN_CHANNEL_ */
    uint32_t interpolation; /* FLN_INTERPOLATION_ */
    int32_t times;          /* accessors */
    int32_t values;
} gltf_channel;

/* The animation sampler that a channel needs, or NULL. */
json_t *gltf_sampler(const gltf_channel *channel);
/* An animation is valid only once it has a channel. */
int32_t gltf_add_animation(gltf_builder *builder, const char *name);
void gltf_add_channel(gltf_builder *builder, int32_t animation, const gltf_channel *channel);

/* glTF's words for an FLN_CHANNEL_ and an FLN_INTERPOLATION_ value. */
const char *gltf_path_name(uint32_t channel);
const char *gltf_interpolation_name(uint32_t interpolation);

/* The FLN_CHANNEL_ value of an animation's channel; false if it has none. */
bool gltf_channel_path(const json_t *entry, uint32_t *channel);
/* What an animation's channel drives; false unless it is a part of a node that has a bone. */
bool gltf_channel_target(const gltf_document *document, const json_t *entry, int32_t *bone,
                         uint32_t *channel);

/* Whether the extension is one that gltf_save writes: .gltf, .glb, .vrm or .vrma. */
bool gltf_is_output(const char *path);
/* Appends a new document to `file` as a GLB. Call it once. */
bool gltf_encode(gltf_builder *builder, buffer *file, fln_error *error);
/* Writes one file, whole or not at all. Files that the base links to are embedded, unless the
 * output is a .gltf in the base's own folder. Call it once. */
bool gltf_save(gltf_builder *builder, const char *path, fln_error *error);
