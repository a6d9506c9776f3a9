/* A recipe's props and then its partners, as one list. */
#pragma once

#include "recipe/recipe.h"

static inline uint32_t recipe_prop_count(const fln_recipe *recipe)
{
    return recipe->settings.props.count + recipe->settings.partners.count;
}

static inline const prop_settings *recipe_prop(const fln_recipe *recipe, uint32_t index)
{
    const uint32_t props = recipe->settings.props.count;
    return index < props ? &recipe->settings.props.items[index]
                         : &recipe->settings.partners.items[index - props];
}

typedef struct prop_name {
    char text[256];
} prop_name;

/* Its `name`, or the default. */
prop_name prop_name_of(const prop_settings *settings);
