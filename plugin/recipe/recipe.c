#include "recipe/recipe.h"

#include "base/bounds.h"
#include "base/json.h"
#include "base/text.h"
#include "recipe/clip_names.h"
#include "recipe/comments.h"
#include "recipe/decode.h"
#include "recipe/defaults.h"
#include "recipe/named_files.h"
#include "recipe/pointer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool recipe_fail(const fln_recipe *recipe, const recipe_place *place, const char *key,
                 fln_error *error, const char *format, ...)
{
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    char path[sizeof error->path];
    snprintf(path, sizeof path, "%s%s%s", place->path, key ? "/" : "", key ? key : "");
    utf8_mend(path);
    fail(error, FLN_ERROR_RECIPE, "%s: %s%s%s", recipe->name, path, *path ? ": " : "", cause);
    memcpy(error->path, path, strlen(path) + 1);
    return false;
}

bool recipe_blame(const fln_recipe *recipe, const recipe_place *place, const char *key,
                  fln_error *error)
{
    return error->code != FLN_ERROR_MEMORY &&
           recipe_fail(recipe, place, key, error, "%s", error->message);
}

static void drop_json(void *self)
{
    json_decref(((fln_recipe *)self)->json);
    json_decref(((fln_recipe *)self)->comments);
}

/* Takes the reference to `json`. */
static fln_recipe *decoded(fln_context *context, json_t *json, const char *name,
                           const frame_clock *clock, fln_error *error)
{
    fln_recipe *recipe = json ? object_create(context, sizeof *recipe, error) : NULL;
    if (!recipe) {
        json_decref(json);
        fail_memory(error);
        return NULL;
    }
    recipe->json = json;
    recipe->base.finish = drop_json;
    recipe->name = arena_string(&recipe->base.memory, name ? name : "recipe");
    const bool made = recipe->name && recipe_decode(recipe, clock, error) &&
                      (recipe_report_files(recipe) || fail_memory(error));
    return object_finish_creating(recipe, made, error);
}

/* Whether the pointer goes through something that the recipe leaves to its default. */
static bool passes_a_default(json_t *json, const char *pointer)
{
    while (*pointer == '/') {
        const pointer_step next = pointer_first_step(pointer);
        if (json_is_array(json) && pointer_is_name(next.name) && *next.rest) {
            /* Of the items that it picks, any may. */
            return *pointer_first_step(next.rest).rest;
        }
        json = pointer_child(json, next.name);
        pointer = next.rest;
        if (*pointer && !json_is_object(json) && !json_is_array(json)) {
            return true;
        }
    }
    return false;
}

bool recipe_apply_edit(const fln_recipe *recipe, json_t *json, const char *pointer,
                       const json_t *value, fln_error *error)
{
    const bool needs_defaults = json && passes_a_default(json, pointer);
    json_auto_t *in_force = needs_defaults ? defaults_filled_deeply(&recipe_group, json) : NULL;
    if (!json || (needs_defaults && !in_force)) {
        return fail_memory(error);
    }
    return pointer_set(json, in_force, pointer, value, error) ||
           recipe_blame(recipe, &(recipe_place){pointer}, NULL, error);
}

static bool apply_override(const fln_recipe *recipe, json_t *json, const clip_override *override,
                           fln_error *error)
{
    const char *pointer = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *) override->set, pointer, value) {
        if (strcmp(pointer, note_parameter.key) != 0 &&
            !recipe_apply_edit(recipe, json, pointer, json_is_null(value) ? NULL : value, error)) {
            return false;
        }
    }
    return true;
}

/* With the one override `only`, or else with all that match the clip. */
static fln_recipe *overridden(const fln_recipe *recipe, const clip_override *only,
                              const char *clip_name, const frame_clock *clock, fln_error *error)
{
    json_auto_t *trimmed = json_object();
    const bool is_whole = json_object_update(trimmed, recipe->json) == 0;
    json_object_del(trimmed, "clips");
    json_t *json = is_whole ? json_deep_copy(trimmed) : NULL;
    for (uint32_t i = 0; i < recipe->settings.clips.count; i++) {
        const clip_override *override = &recipe->settings.clips.items[i];
        const bool wanted = only ? override == only : override_applies(recipe, override, clip_name);
        if (wanted && !apply_override(recipe, json, override, error)) {
            json_decref(json);
            return NULL;
        }
    }
    return decoded(recipe->base.context, json, recipe->name, clock, error);
}

/* A mistake in an override shows when the recipe is read, not when its clip comes up. */
static bool check_overrides(fln_recipe *recipe, fln_error *error)
{
    if (recipe->settings.clips.count > LIMIT_CLIP_OVERRIDES) {
        return recipe_fail(recipe, &recipe->settings.place, "clips", error,
                           "more than %u overrides; one name can match many clips with *",
                           LIMIT_CLIP_OVERRIDES);
    }
    for (uint32_t i = 0; i < recipe->settings.clips.count; i++) {
        const clip_override *override = &recipe->settings.clips.items[i];
        fln_recipe *trial = overridden(recipe, override, NULL, NULL, error);
        recipe->uses_frames |= trial && trial->uses_frames;
        object_release(trial);
        if (!trial && error->code == FLN_ERROR_RECIPE) {
            const char *cause =
                error->message + strnlen(error->message, strlen(recipe->name) + strlen(": "));
            return recipe_fail(recipe, &override->place, "set", error, "%s", cause);
        }
        if (!trial) {
            return false;
        }
    }
    return true;
}

fln_recipe *recipe_from_json(fln_context *context, json_t *json, const char *name, fln_error *error)
{
    fln_recipe *recipe = decoded(context, json, name, NULL, error);
    return recipe ? object_finish_creating(recipe, check_overrides(recipe, error), error) : NULL;
}

fln_recipe *recipe_parse(fln_context *context, const char *text, size_t size, const char *name,
                         fln_error *error)
{
    name = name ? name : "recipe";
    if (size > LIMIT_RECIPE_BYTES) {
        fail(error, FLN_ERROR_LIMIT, "%s: a recipe can be at most %llu MiB", name,
             LIMIT_RECIPE_BYTES >> 20);
        return NULL;
    }
    json_t *json = json_read_lenient(context, text, size, name, error);
    fln_recipe *recipe = json ? recipe_from_json(context, json, name, error) : NULL;
    if (!recipe) {
        return NULL;
    }
    recipe_warn_of_nulls(recipe);
    recipe->comments = comments_read(context, text, size, error);
    return object_finish_creating(recipe, recipe->comments, error);
}

json_t *recipe_get(const fln_recipe *recipe, const char *pointer, fln_error *error)
{
    json_t *in_force = defaults_filled_deeply(&recipe_group, recipe->json);
    if (!in_force) {
        fail_memory(error);
        return NULL;
    }
    json_t *value = json_incref(pointer_get(in_force, pointer, error));
    json_decref(in_force);
    if (!value) {
        recipe_blame(recipe, &(recipe_place){pointer}, NULL, error);
    }
    return value;
}

const fln_recipe *recipe_for_clip(const fln_recipe *recipe, const char *clip_name,
                                  const frame_clock *clock, fln_error *error)
{
    bool changes = clock && recipe->uses_frames;
    for (uint32_t i = 0; !changes && i < recipe->settings.clips.count; i++) {
        changes = override_applies(recipe, &recipe->settings.clips.items[i], clip_name);
    }
    if (changes) {
        return overridden(recipe, NULL, clip_name, clock, error);
    }
    object_retain(recipe);
    return recipe;
}
