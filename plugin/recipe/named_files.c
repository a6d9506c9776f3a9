#include "recipe/named_files.h"

#include "base/file_watch.h"
#include "base/files.h"

char *recipe_file_path(arena *memory, const fln_recipe *recipe, const char *name)
{
    const char *relative = path_with_slashes(memory, name);
    return relative ? path_beside(memory, recipe->name, relative) : NULL;
}

bool recipe_visit_files(const fln_recipe *recipe, void (*visit)(void *user, const char *path),
                        void *user)
{
    SCRATCH_ARENA(scratch, recipe->base.context);
    for (uint32_t effect = 0; effect < recipe->settings.effects.count; effect++) {
        const field_settings *root = &recipe->settings.effects.items[effect].field;
        for (uint32_t layer = 0; layer <= root->layers.count; layer++) {
            const char *name = layer == 0 ? root->file : root->layers.items[layer - 1].file;
            const char *path = name ? recipe_file_path(&scratch, recipe, name) : NULL;
            if (path) {
                visit(user, path);
            }
        }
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
