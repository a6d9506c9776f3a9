/* An attack or a jump ends in the pose that it began in, as a cycle does. This tells them apart. */
#pragma once

#include "model/timeline/timeline.h"

/* How a clip's last pose compares with its first. */
typedef enum clip_ends { ENDS_DIFFER, ENDS_MEET, ENDS_MEET_AFTER_TRAVEL } clip_ends;

/* `line` has all of the clip's bones. False if memory ran out. */
bool one_shot_judge(const timeline *line, clip_ends ends, bool *is_one_shot);
