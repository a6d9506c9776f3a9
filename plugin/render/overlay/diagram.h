/* Debug shapes, drawn as lines over the picture with no depth test. */
#pragma once

#include "render/overlay/ink.h"
#include "render/scene/view.h"

typedef struct diagram {
    const render_target *target;
    view seen;
    float reach; /* about the subject's radius; sizes planes and points */
} diagram;

/* The pen's width is for a picture 720 pixels high. */
void diagram_line(const diagram *sheet, ink pen, const float from[3], const float to[3]);

/* A shape of an unknown kind, or with numbers that are not finite, draws nothing. */
void diagram_shape(const diagram *sheet, const fln_debug_shape *shape);
