/* Draws over a picture the lines along which garments pass through other things. */
#pragma once

#include "quality/clipping_meter.h"
#include "quality/shared_outfit.h"
#include "render/overlay/diagram.h"

/* Start one zeroed. It fills itself when it is first drawn. */
typedef struct clipping_marks {
    const shared_outfit *outfit;
    arena memory;
    clipping_meter meter;
} clipping_marks;

/* Draws nothing for a bone-local `pose` that is within the recipe's limit. `around` may be NULL,
 * and is the same in every call; `time` is for it. */
bool clipping_marks_draw(clipping_marks *marks, const fln_asset *asset, const fln_recipe *recipe,
                         const scenery *around, double time, const fln_transform *pose,
                         const diagram *sheet, fln_error *error);
void clipping_marks_free(clipping_marks *marks);
