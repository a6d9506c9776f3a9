#include "recipe/named_files.h"

#include "base/file_watch.h"
#include "base/files.h"
#include "recipe/prop_list.h"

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
