#include "edit/changes.h"
#include "edit/references.h"

#include <string.h>

/* An effect with no name goes by its type. */
static const char *name_of(const json_t *effect)
{
    const char *name = json_string_value(json_object_get(effect, "name"));
    name = name ? name : json_string_value(json_object_get(effect, "type"));
    return name ? name : "";
}

static bool was_named(const transaction *edit, size_t origin, const char *name)
{
    const recipe_settings *settings = &edit->source->settings;
    return origin < settings->effects.count &&
           strcmp(effect_name(&settings->effects.items[origin]), name) == 0;
}

/* What a reference should now say; NULL if its effect was removed. */
static const char *name_now(const transaction *edit, const char *name, size_t child)
{
    const json_t *effects = json_object_get(edit->json, "effects");
    bool stands = false;
    for (size_t i = 0; i < json_array_size(effects); i++) {
        const char *own = name_of(json_array_get(effects, i));
        if (i != child && was_named(edit, transaction_origin(edit, "/effects", i), name)) {
            return own;
        }
        stands |= i != child && strcmp(own, name) == 0;
    }
    bool stood = false;
    for (size_t i = 0; i < edit->source->settings.effects.count; i++) {
        stood |= i != transaction_origin(edit, "/effects", child) && was_named(edit, i, name);
    }
    return stood && !stands ? NULL : name;
}

bool references_mend_effects(transaction *edit)
{
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(json_object_get(edit->json, "effects")); i++) {
        const json_t *effect = json_array_get(json_object_get(edit->json, "effects"), i);
        const char *name =
            json_string_value(json_object_get(json_object_get(effect, "born_from"), "effect"));
        const char *mended = name ? name_now(edit, name, i) : NULL;
        if (name && (!mended || strcmp(mended, name) != 0)) {
            const char *pointer = arena_format(&edit->memory, "/effects/%zu/born_from/effect", i);
            done = mended ? transaction_set_new(edit, pointer, json_string(mended))
                          : transaction_set(edit, pointer, NULL);
        }
    }
    return done;
}
