/* Picture and film files for hosts. Each is written whole or not at all, and errors name it. */
#pragma once

#include <flounce/flounce.h>

#include <stdbool.h>
#include <stddef.h>

/* Files are written through the plugin's `write_file`. */
typedef struct media_host {
    const fln_context_api *api;
    fln_context *context;
} media_host;

/* RGBA, 8 bits each, top row first. Alpha is stored only if some pixel is not opaque. */
bool media_write_png(const media_host *host, const char *path, uint32_t width, uint32_t height,
                     const uint8_t *pixels, fln_error *error);

typedef enum media_sample { MEDIA_FLOAT, MEDIA_HALF, MEDIA_UINT } media_sample;

typedef struct media_channel {
    const char *name;   /* such as "R" or "normal.X" */
    const void *values; /* floats, or uint32_t for MEDIA_UINT; top row first */
    size_t stride;      /* values from one pixel to the next */
    media_sample stored_as;
} media_channel;

/* The channels may come in any order. */
bool media_write_exr(const media_host *host, const char *path, uint32_t width, uint32_t height,
                     const media_channel *channels, size_t channel_count, fln_error *error);

/* For the `store_image` of an fln_cache_desc whose `user` is a media_host. */
fln_status media_store_png(void *host, const fln_data_image *image, fln_error *error);

/* A film takes frames one at a time, as opaque RGBA, and becomes a file when it is finished. */
typedef struct media_film media_film;

typedef struct media_film_desc {
    const char *path; /* must live as long as the film */
    uint32_t width;
    uint32_t height;
    double fps;
} media_film_desc;

/* Loops for ever, with one palette for all frames. Keeps at most 50 frames a second. */
media_film *media_open_gif(const media_host *host, const media_film_desc *desc, fln_error *error);
/* Runs the ffmpeg on PATH. An odd width or height grows by one. */
media_film *media_open_mp4(const media_host *host, const media_film_desc *desc, fln_error *error);

bool media_film_add(media_film *film, const uint8_t *pixels, fln_error *error);
bool media_film_finish(media_film *film, fln_error *error);
/* Takes NULL. A film that was not finished leaves no file. */
void media_film_free(media_film *film);
