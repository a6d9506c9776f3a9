/* A prop's asset, with what is costly to make from it. While anything holds one, its context hands
 * out the same again, so that neither a changed recipe nor a further clip loads the file anew. */
#pragma once

#include "geometry/prop_shape.h"
#include "recipe/recipe.h"

typedef enum source_kind { PROP_FROM_FILE, PROP_FROM_HOST, PROP_FROM_CHARACTER } source_kind;

typedef struct prop_source {
    object base;
    struct prop_source *next; /* in the context's list */
    const char *name;         /* the path, or what the host calls it */
    const fln_asset *asset;
    source_kind kind;
    mutex lock; /* for what follows */
    struct made_shape *shapes;
    const fln_recipe *automatic;
} prop_source;

/* A new reference to what `file` means in the recipe: a host's asset, or the file as it is now.
 * The host's `watch_file` is told of a file even if it is not loaded again. */
prop_source *prop_source_find(const fln_recipe *recipe, const char *file,
                              const fln_progress *progress, fln_error *error);

prop_source *prop_source_provide(const fln_asset *asset, const char *name, fln_error *error);
/* Takes it off the context's list, and drops the reference. */
void prop_source_withdraw(prop_source *source);

/* These live as long as the source. `swings` is as for prop_shape_create. */
const prop_shape *prop_source_shape(prop_source *source, const bool *swings, fln_error *error);
const fln_recipe *prop_source_set_up(prop_source *source, const fln_progress *progress,
                                     fln_error *error);

/* A new reference to a source for a character that is being baked. */
prop_source *prop_source_of_character(const fln_asset *asset, fln_error *error);
