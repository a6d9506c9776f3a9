/* The asset keeps the clean-up's last model of it, as it does its outfit. */
#pragma once

#include "bake/cleanup/model.h"
#include "quality/shared_outfit.h"

typedef struct shared_model {
    object base;
    cleanup_model model;
} shared_model;

/* A new reference, or NULL if memory runs out. `dressed` was made from the asset. */
const shared_model *shared_model_get(const fln_asset *asset, const shared_outfit *dressed,
                                     fln_error *error);
