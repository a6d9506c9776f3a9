/* The smoothed path over the ground of a character that goes somewhere, for the camera to follow.
 * It depends on the time alone, so scrubbing shows the same view as playing. */
#pragma once

#include "viewer/state/character.h"

typedef struct travel {
    vec3s *points; /* evenly spaced in time, from where the clip starts; NULL if it stays put */
    size_t count;
    double duration;
} travel;

travel travel_find(const character *model, int32_t clip);
void travel_clear(travel *path);
vec3s travel_at(const travel *path, double time);
