/* States what a fit found and how near it came, as docs/fitting.md describes. */
#pragma once

#include "fitting/parts.h"

/* A new reference, or NULL if memory ran out. */
json_t *fit_report(const part_list *parts, const shot_list *shots);
