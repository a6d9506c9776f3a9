/* Simplifies a character's skin and spreads samples over its garments. */
#pragma once

#include "bake/cleanup/model.h"

/* `worn` is the asset's, and must outlive it. False if memory runs out. */
bool cleanup_model_create(cleanup_model *model, const fln_asset *asset, const outfit *worn,
                          arena *memory);
