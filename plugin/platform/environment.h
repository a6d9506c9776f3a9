/* The host's floating-point mode and locale must not reach our results, nor ours reach the host. */
#pragma once

#include <stdint.h>

/* Rounds to nearest, masks exceptions and flushes denormals, which damped motion decays into.
 * Returns the host's mode. */
uint64_t float_mode_enter(void);
void float_mode_leave(const uint64_t *saved);

/* Switches this thread to the "C" locale, and returns the host's. */
void *locale_enter(void);
void locale_leave(void *const *saved);

/* Each lasts until the end of the enclosing scope. */
#define OWN_FLOAT_MODE()                                                                           \
    __attribute__((cleanup(float_mode_leave), unused)) const uint64_t host_float_mode =            \
        float_mode_enter()
#define OWN_LOCALE()                                                                               \
    __attribute__((cleanup(locale_leave), unused)) void *const host_locale = locale_enter()
