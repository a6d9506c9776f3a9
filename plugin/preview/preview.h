/* The `preview` room draws a baked clip and a recipe's effects, with a camera that frames them. */
#pragma once

#include "preview/clipping_marks.h"
#include "preview/debug_view.h"
#include "preview/preview_props.h"
#include "preview/scene_camera.h"
#include "preview/stick_figure.h"
#include "preview/subject.h"
#include "render/overlay/font.h"
#include "render/renderer.h"

#include <flounce/preview.h>

struct fln_preview {
    object base;
    fln_renderer *renderer;
    const fln_recipe *recipe; /* with the clip's overrides */
    const fln_clip *whole;    /* the baked clip, of which `character` may play only a section */
    preview_character character;
    matrix *next_bones; /* one frame after a shot, for motion vectors */
    preview_props props;
    effects effects;
    subject subject;
    scene_camera camera;
    stick_figure figure; /* for an asset with no mesh */
    debug_view debug;
    clipping_marks marks;
    double worst_clipping; /* its time, if the bake was measured and failed that check; else NAN */
    font *labels;          /* opened by the first shot that has any */
    double duration;
    double fps;
    bool repeats;
    float ground;
};

fln_preview *preview_create(fln_renderer *renderer, const fln_preview_desc *desc,
                            const fln_progress *progress, fln_error *error);

/* Where the bone that the camera follows is; the origin if it follows none. */
void preview_anchor(const fln_preview *preview, double time, float anchor[3]);
fln_camera preview_camera(const fln_preview *preview, double time, double aspect);

bool preview_draw(fln_preview *preview, const fln_shot *shot, const render_target *target,
                  const fln_progress *progress, fln_error *error);
