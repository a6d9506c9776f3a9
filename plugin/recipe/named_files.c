#include "recipe/named_files.h"

#include "base/file_watch.h"
#include "base/files.h"
#include "base/real_path.h"
#include "base/text.h"
#include "platform/path_syntax.h"
#include "recipe/prop_list.h"

#include <jansson.h>
#include <string.h>

char *recipe_file_path(arena *memory, const fln_recipe *recipe, const char *name)
{
    const char *relative = path_with_slashes(memory, name);
    return relative ? path_beside(memory, recipe->name, relative) : NULL;
}

typedef struct visitor {
    arena *memory;
    const fln_recipe *recipe;
    void (*visit)(void *user, const char *path);
    void *user;
} visitor;

/* `name` may be NULL. */
static void visit_file(const visitor *files, const char *name)
{
    const char *path = name ? recipe_file_path(files->memory, files->recipe, name) : NULL;
    if (path) {
        files->visit(files->user, path);
    }
}

bool recipe_visit_files(const fln_recipe *recipe, void (*visit)(void *user, const char *path),
                        void *user)
{
    SCRATCH_ARENA(scratch, recipe->base.context);
    const visitor files = {&scratch, recipe, visit, user};
    visit_file(&files, recipe->settings.preview.camera.file);
    for (uint32_t index = 0; index < recipe->settings.effects.count; index++) {
        const effect_settings *effect = &recipe->settings.effects.items[index];
        visit_file(&files, effect->picture);
        visit_file(&files, effect->mesh);
        visit_file(&files, effect->field.file);
        for (uint32_t layer = 0; layer < effect->field.layers.count; layer++) {
            visit_file(&files, effect->field.layers.items[layer].file);
        }
    }
    for (uint32_t index = 0; index < recipe_prop_count(recipe); index++) {
        const prop_settings *prop = recipe_prop(recipe, index);
        visit_file(&files, prop->file);
        visit_file(&files, prop->recipe);
        visit_file(&files, prop->clips_from);
    }
    return !scratch.failed;
}

static void report(void *context, const char *path)
{
    file_report_path(context, path, FLN_FILE_NAMED);
}

bool recipe_report_files(const fln_recipe *recipe)
{
    fln_context *context = recipe->base.context;
    return !files_are_watched(context) || recipe_visit_files(recipe, report, context);
}

/* `key` may be an override's pointer. */
static bool names_a_file(const char *key)
{
    static const char *const keys[] = {"file", "picture", "mesh", "recipe", "clips_from"};
    const char *last = strrchr(key, '/') ? strrchr(key, '/') + 1 : key;
    bool found = false;
    for (size_t index = 0; index < COUNT_OF(keys); index++) {
        found |= strcmp(last, keys[index]) == 0;
    }
    return found;
}

static void redirect_name(arena *memory, const fln_recipe *recipe, const char *path, json_t *name)
{
    const char *typed = json_string_value(name);
    const char *old = path_root_length(typed) == 0 ? recipe_file_path(memory, recipe, typed) : NULL;
    const char *beside = old && path_is_file(old) ? path_beside(memory, old, ".") : NULL;
    const char *folder = beside ? path_resolve(memory, beside) : NULL;
    const char *way = folder ? path_way_from(memory, path, folder) : NULL;
    const char *moved = way ? arena_format(memory, "%s%s", way, path_name(old)) : NULL;
    /* JSON cannot hold the name of a folder that is not UTF-8. */
    if (moved && utf8_is_valid(moved)) {
        memory->failed |= json_string_set(name, moved) != 0;
    }
}

static void redirect_names(arena *memory, const fln_recipe *recipe, const char *path, json_t *value)
{
    for (size_t index = 0; index < json_array_size(value); index++) {
        redirect_names(memory, recipe, path, json_array_get(value, index));
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (value, key, member) {
        (json_is_string(member) && names_a_file(key) ? redirect_name : redirect_names)(
            memory, recipe, path, member);
    }
}

json_t *recipe_json_at(const fln_recipe *recipe, const char *path)
{
    SCRATCH_ARENA(scratch, recipe->base.context);
    json_auto_t *json = json_deep_copy(recipe->json);
    const char *from = path_beside(&scratch, recipe->name, ".");
    const char *to = path_beside(&scratch, path, ".");
    if (from && to && !path_is_same_file(from, to)) {
        redirect_names(&scratch, recipe, path, json);
    }
    return scratch.failed ? NULL : json_incref(json);
}
