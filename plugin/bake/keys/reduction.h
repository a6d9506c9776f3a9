/* Chooses the keys to keep so that no joint or tip strays by more than a given distance. */
#pragma once

#include "bake/keys/keys.h"
#include "bake/motion/take.h"

/* Returns the flags that keys_to_clip takes, in the take's memory. */
const bool *keys_reduce(const key_table *keys, take *played, float tolerance, fln_error *error);
