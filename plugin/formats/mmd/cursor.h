/* Reads the fields of a PMX or VMD file in order, and converts MMD's left-handed space to ours. */
#pragma once

#include "base/error.h"

/* The formats state no unit; this is the one that their tools agree on. */
#define MMD_METRES_PER_UNIT 0.08F

/* After a read past the end, `damaged` stays set and every read gives zeros, so that a series of
 * reads needs one check. */
typedef struct mmd_cursor {
    const char *start;
    const char *at;
    const char *end;
    bool damaged;
} mmd_cursor;

/* Returns what it passed over, or NULL. */
const char *mmd_skip(mmd_cursor *file, uint64_t size);
/* Little-endian, of 1 to 4 bytes. */
uint32_t mmd_unsigned(mmd_cursor *file, size_t size);
/* The length of a list whose items take at least `least_size` bytes each. */
uint32_t mmd_count(mmd_cursor *file, size_t least_size);

void mmd_floats(mmd_cursor *file, float *values, size_t count);
void mmd_direction(mmd_cursor *file, float direction[3]);
/* In metres. */
void mmd_position(mmd_cursor *file, float position[3]);
/* Normalised. */
void mmd_quaternion(mmd_cursor *file, float rotation[4]);

/* Fails with FLN_ERROR_FORMAT if `damaged` is set. */
bool mmd_check(const mmd_cursor *file, fln_error *error);
