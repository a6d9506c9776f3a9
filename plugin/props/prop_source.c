#include "props/prop_source.h"

#include "base/context.h"
#include "base/file_watch.h"
#include "importer/load.h"
#include "recipe/named_files.h"
#include "setup/setup.h"

#include <string.h>

typedef struct made_shape {
    object base;
    struct made_shape *next;
    const bool *swings;
    prop_shape shape;
} made_shape;

static void unlist(prop_source *source)
{
    fln_context *context = source->base.context;
    context_lock(context);
    for (prop_source **link = &context->prop_sources; *link; link = &(*link)->next) {
        if (*link == source) {
            *link = source->next;
            break;
        }
    }
    context_unlock(context);
}

static void finish(void *self)
{
    prop_source *source = self;
    unlist(source);
    for (made_shape *made = source->shapes, *next = NULL; made; made = next) {
        next = made->next;
        object_release(made);
    }
    object_release(source->automatic);
    mutex_destroy(&source->lock);
}

static prop_source *create(const fln_asset *asset, source_kind kind, const char *name,
                           fln_error *error)
{
    fln_context *context = asset->base.context;
    prop_source *source = object_create(context, sizeof *source, error);
    if (!source) {
        return NULL;
    }
    mutex_init(&source->lock);
    source->base.finish = finish;
    source->kind = kind;
    source->name = arena_string(&source->base.memory, name);
    source->asset = asset;
    object_hold(source, asset);
    source = object_finish_creating(source, true, error);
    if (source) {
        context_lock(context);
        source->next = context->prop_sources;
        context->prop_sources = source;
        context_unlock(context);
    }
    return source;
}

/* False for one that another thread has released, and that is waiting to leave the list. */
static bool retain_if_alive(prop_source *source)
{
    unsigned count = atomic_load(&source->base.references);
    while (count > 0 &&
           !atomic_compare_exchange_weak(&source->base.references, &count, count + 1)) {
    }
    return count > 0;
}

/* A new reference to the latest of that kind and name, and of `asset` unless that is NULL. */
static prop_source *look_up(fln_context *context, source_kind kind, const char *name,
                            const fln_asset *asset)
{
    context_lock(context);
    prop_source *source = context->prop_sources;
    while (source && !(source->kind == kind && strcmp(source->name, name) == 0 &&
                       (!asset || source->asset == asset) && retain_if_alive(source))) {
        source = source->next;
    }
    context_unlock(context);
    return source;
}

static bool is_current(const fln_asset *asset)
{
    int32_t changed = 0;
    return files_find_changed(asset->base.context, asset->files, asset->file_count, &changed,
                              &(fln_error){0}) &&
           changed == FLN_NONE;
}

static prop_source *load(fln_context *context, const char *path, const fln_progress *progress,
                         fln_error *error)
{
    prop_source *source = look_up(context, PROP_FROM_FILE, path, NULL);
    if (source && is_current(source->asset)) {
        for (uint32_t index = 0; index < source->asset->file_count; index++) {
            file_report(context, &source->asset->files[index]);
        }
        return source;
    }
    object_release(source);
    const fln_asset *asset = asset_load(context, path, NULL, progress, error);
    for (uint32_t index = 0; asset && index < asset->warning_count; index++) {
        context_warn(context, "%s", asset->warnings[index]);
    }
    source = asset ? create(asset, PROP_FROM_FILE, path, error) : NULL;
    object_release(asset);
    return source;
}

prop_source *prop_source_find(const fln_recipe *recipe, const char *file,
                              const fln_progress *progress, fln_error *error)
{
    fln_context *context = recipe->base.context;
    prop_source *provided = look_up(context, PROP_FROM_HOST, file, NULL);
    if (provided) {
        return provided;
    }
    SCRATCH_ARENA(scratch, context);
    const char *path = recipe_file_path(&scratch, recipe, file);
    if (!path) {
        fail_memory(error);
        return NULL;
    }
    return load(context, path, progress, error);
}

prop_source *prop_source_provide(const fln_asset *asset, const char *name, fln_error *error)
{
    return create(asset, PROP_FROM_HOST, name, error);
}

void prop_source_withdraw(prop_source *source)
{
    if (source) {
        unlist(source);
        object_release(source);
    }
}

prop_source *prop_source_of_character(const fln_asset *asset, fln_error *error)
{
    prop_source *source = look_up(asset->base.context, PROP_FROM_CHARACTER, "", asset);
    return source ? source : create(asset, PROP_FROM_CHARACTER, "", error);
}

static made_shape *make_shape(const fln_asset *asset, const bool *swings, fln_error *error)
{
    made_shape *made = object_create(asset->base.context, sizeof *made, error);
    if (!made) {
        return NULL;
    }
    made->swings = ARENA_COPY(&made->base.memory, swings, asset->rig->bone_count);
    const bool created = prop_shape_create(&made->shape, asset, swings, &made->base.memory);
    return object_finish_creating(made, created || fail_memory(error), error);
}

static bool are_same_flags(const bool *first, const bool *second, uint32_t count)
{
    return first && second ? memcmp(first, second, count * sizeof *first) == 0 : first == second;
}

const prop_shape *prop_source_shape(prop_source *source, const bool *swings, fln_error *error)
{
    mutex_lock(&source->lock);
    made_shape *made = source->shapes;
    while (made && !are_same_flags(made->swings, swings, source->asset->rig->bone_count)) {
        made = made->next;
    }
    if (!made && (made = make_shape(source->asset, swings, error))) {
        made->next = source->shapes;
        source->shapes = made;
    }
    mutex_unlock(&source->lock);
    return made ? &made->shape : NULL;
}

const fln_recipe *prop_source_set_up(prop_source *source, const fln_progress *progress,
                                     fln_error *error)
{
    SCRATCH_BUFFER(explanation, source->base.context);
    mutex_lock(&source->lock);
    if (!source->automatic) {
        const fln_setup_desc desc = {.size = sizeof desc};
        source->automatic = setup_make_recipe(source->asset, &desc, progress, &explanation, error);
    }
    const fln_recipe *recipe = source->automatic;
    mutex_unlock(&source->lock);
    return recipe;
}
