/* Footskate clean-up: keeps feet, and hands on the floor, planted where the source's are. */
#pragma once

#include "retarget/poser.h"

typedef struct planter planter;

/* A failure sets `memory->failed`. */
planter *planter_create(const retarget_plan *plan, const key_span *span, arena *memory);

/* Records the limbs' ends for this key, from a figure that is posed with no lift. */
void planter_record(planter *job, const poser *figure, uint32_t key);

/* Call it once every key is recorded and has its lift. Sets the IK offsets (`reaches`), and lowers
 * the hips where a planted foot is out of reach. */
void planter_plant(planter *job);

/* 1 where the source is on or above the floor, falling to 0 where it is far below, as a swimmer is.
 * `height` is the source's, scaled to the target. */
static inline float floor_presence(const stance *target, float height)
{
    return 1 - glm_smoothstep(0.15F, 0.3F, -height / target->leg_length);
}
