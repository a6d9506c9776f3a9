/* Chooses the keys to keep so that no joint or tip strays by more than a given distance. */
#pragma once

#include "bake/keys/keys.h"
#include "bake/motion/clip_run.h"

/* Returns the flags that keys_to_clip takes, in the run's memory. */
const bool *keys_reduce(const key_table *keys, clip_run *played, float tolerance, fln_error *error);
