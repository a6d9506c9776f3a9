/* A clip that starts seated has its thighs through the skirt, and a contact cannot tell which side
 * the cloth belongs on. So the limbs are first moved there from their rest pose. */
#pragma once

#include "bake/motion/clip_run.h"

#define AUTOMATIC_LEAD_IN_SECONDS 1.0

typedef enum lead_in_result {
    LEAD_IN_NONE,
    LEAD_IN_PLAYED,
    LEAD_IN_NO_MEMORY,
    LEAD_IN_CANCELLED
} lead_in_result;

/* Simulates the move from the rest pose to the clip's first pose, if the recipe asks for it or that
 * untangles the chains. Otherwise the solver stays reset. */
lead_in_result lead_in(clip_run *played, const fln_progress *progress);
