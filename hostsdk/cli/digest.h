/* Hashes of names and settings. Those of files come from the plugin. */
#pragma once

#include <jansson.h>
#include <stdint.h>

typedef struct digest {
    char text[33]; /* hexadecimal */
} digest;

uint64_t digest_of_name(const char *name);

/* The same for any order of an object's keys. Empty for NULL, or if memory ran out. */
digest digest_of_json(const json_t *value);
