/* Where a frame lies across the ruler, and across the lanes of keys below it. */
#pragma once

#include "viewer/state/playhead.h"

#include <gtk/gtk.h>

#include <math.h>

enum { RULER_MARGIN = 16 };

static inline double ruler_span(GtkWidget *ruler)
{
    return MAX(gtk_widget_get_width(ruler) - 2 * RULER_MARGIN, 1);
}

static inline double ruler_place(GtkWidget *ruler, const playhead *head, double frame)
{
    return RULER_MARGIN + ruler_span(ruler) * frame / MAX(playhead_last_frame(head), 1);
}

static inline int ruler_frame(GtkWidget *ruler, const playhead *head, double x)
{
    const double share = (x - RULER_MARGIN) / ruler_span(ruler);
    return (int)lround(CLAMP(share, 0, 1) * playhead_last_frame(head));
}
