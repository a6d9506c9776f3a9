#include "writer.h"

#include <flounce_png.h>
#include <glib.h>
#include <stdarg.h>
#include <stdio.h>

bool media_fail(fln_error *error, fln_status code, const char *path, const char *format, ...)
{
    *error = (fln_error){.code = code};
    const size_t used = (size_t)snprintf(error->message, sizeof error->message, "%.500s: ", path);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
    return false;
}

bool media_fail_memory(fln_error *error, const char *path)
{
    return media_fail(error, FLN_ERROR_MEMORY, path, "out of memory; try a smaller size");
}

bool media_save(const media_host *host, const char *path, const void *bytes, size_t size,
                fln_error *error)
{
    return host->api->write_file(host->context, path, bytes, size, error) == FLN_OK;
}

bool media_write_png(const media_host *host, const char *path, uint32_t width, uint32_t height,
                     const uint8_t *pixels, fln_error *error)
{
    g_autofree uint8_t *file = g_try_malloc(flounce_png_room(width, height));
    const size_t size =
        file ? flounce_png_encode(file, width, height, pixels, FLOUNCE_PNG_OUTPUT) : 0;
    return size > 0 ? media_save(host, path, file, size, error) : media_fail_memory(error, path);
}

bool media_film_add(media_film *film, const uint8_t *pixels, fln_error *error)
{
    return film->add(film, pixels, error);
}

bool media_film_finish(media_film *film, fln_error *error)
{
    return film->finish(film, error);
}

void media_film_free(media_film *film)
{
    if (film) {
        film->free(film);
    }
}
