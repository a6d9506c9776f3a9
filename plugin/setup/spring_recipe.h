/* Turns the spring bones of a VRM into chains of the `vrm` model. */
#pragma once

#include "formats/vrm/vrm.h"
#include "setup/draft.h"

/* Returns how many chains it wrote. */
uint32_t spring_recipe_write(const vrm_springs *springs, draft *recipe, buffer *explanation);
