/* One search for a recipe's settings, with its chains grouped and posed in one way. */
#pragma once

#include "fitting/shots.h"

#include <flounce/bake.h>

typedef struct attempt_desc {
    shot_sources sources;
    const fln_bake_desc *bake;
    const fln_progress *progress;
    bool joins_alike; /* see parts_find */
    bool is_by_turns; /* see turn_search.h */
    uint32_t
        known_part_count; /* with that many parts it would repeat an attempt, so it is not made */
} attempt_desc;

typedef struct attempt {
    fln_recipe *recipe; /* NULL if it was not made */
    struct json_t *report;
    double squares; /* the sum of each marker's mean squared miss */
    uint32_t part_count;
} attempt;

bool attempt_fit(const attempt_desc *desc, attempt *made, fln_error *error);
