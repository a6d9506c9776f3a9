/* A camera that the recipe keys. Two keys at one time are a cut. */
#pragma once

#include "recipe/preview_keys.h"

camera_settings camera_keys_at(const camera_settings *camera, double time);

/* The time of the last key; 0 if there is none. */
double camera_keys_end(const camera_settings *camera);

/* The nearest time to `other` that no cut parts from `time`. */
double camera_keys_within_shot(const camera_settings *camera, double time, double other);
