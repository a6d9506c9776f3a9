/* What the writers share. Hosts include media.h alone. */
#pragma once

#include "media.h"

/* The first member of each kind of film. */
struct media_film {
    media_host host;
    media_film_desc desc;
    bool (*add)(media_film *film, const uint8_t *pixels, fln_error *error);
    bool (*finish)(media_film *film, fln_error *error);
    void (*free)(media_film *film);
};

/* These return false. The message starts with `path`. */
bool media_fail(fln_error *error, fln_status code, const char *path, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool media_fail_memory(fln_error *error, const char *path);

bool media_save(const media_host *host, const char *path, const void *bytes, size_t size,
                fln_error *error);
