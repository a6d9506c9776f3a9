#include "preview/clipping_marks.h"

#include "base/buffer.h"

/* A pale line in a wide border shows on cloth of any colour. */
static const ink pens[] = {{{255, 0, 170}, 1, 6.5F}, {{255, 255, 255}, 1, 1.8F}};

void clipping_marks_free(clipping_marks *marks)
{
    object_release(marks->outfit);
    arena_free(&marks->memory);
    *marks = (clipping_marks){0};
}

static bool prepare(clipping_marks *marks, const fln_asset *asset, const fln_recipe *recipe,
                    const scenery *around, fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    chain_set chains;
    if (!chains_bind(asset->rig, recipe, &scratch, &chains, error)) {
        return false;
    }
    marks->outfit = shared_outfit_get(asset, &chains, error);
    if (!marks->outfit) {
        return false;
    }
    const outfit *worn = &marks->outfit->worn;
    marks->memory.context = asset->base.context;
    if (!clipping_meter_init(&marks->meter, worn, clipping_floor(worn, &chains), &marks->memory) ||
        !clipping_meter_add_props(&marks->meter, around, &chains, &marks->memory)) {
        clipping_marks_free(marks);
        return fail_memory(error);
    }
    return true;
}

static void keep_ends(void *ends, const clipping_line *line)
{
    float points[2][3];
    store3(points[0], line->ends[0]);
    store3(points[1], line->ends[1]);
    buffer_append(ends, points, sizeof points);
}

bool clipping_marks_draw(clipping_marks *marks, const fln_asset *asset, const fln_recipe *recipe,
                         const scenery *around, double time, const fln_transform *pose,
                         const diagram *sheet, fln_error *error)
{
    SCRATCH_BUFFER(found, asset->base.context);
    if (!marks->outfit && !prepare(marks, asset, recipe, around, error)) {
        return false;
    }
    marks->meter.time = time;
    const float length = clipping_meter_measure(&marks->meter, pose, keep_ends, &found).total;
    const float(*ends)[3] = (const void *)found.data;
    const size_t count = length > recipe->settings.quality.clipping ? found.size / sizeof *ends : 0;
    for (size_t pen = 0; pen < COUNT_OF(pens); pen++) {
        for (size_t end = 0; end < count; end += 2) {
            diagram_line(sheet, pens[pen], ends[end], ends[end + 1]);
        }
    }
    return !found.failed || fail_memory(error);
}
