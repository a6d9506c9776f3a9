/* A loop over the lanes that are set in a mask's bits, lowest first. */
#pragma once

#include <stdbool.h>

#define EACH_LANE(lane, bits)                                                                      \
    for (unsigned left_ = (bits), lane; left_ && (lane = (unsigned)__builtin_ctz(left_), true);    \
         left_ &= left_ - 1)
