/* A clip that starts seated has its thighs through the skirt, and no push tells which side the
 * cloth belongs on. Moving the limbs there from their rest pose does. */
#pragma once

#include "bake/motion/clip_run.h"

typedef enum lead_in_result {
    LEAD_IN_NONE,
    LEAD_IN_PLAYED,
    LEAD_IN_NO_MEMORY,
    LEAD_IN_CANCELLED
} lead_in_result;

/* Leads a fresh solver to the run's first pose, if the recipe asks for it or that untangles the
 * chains. Otherwise the solver is left fresh. */
lead_in_result lead_in(clip_run *played, const fln_progress *progress);
