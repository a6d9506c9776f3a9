#include "cli/preview/output.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_LAYER_CHANNELS = 4, VALUE_BYTES = 4 };

/* The planes of an EXR, and what their channels are called there. */
static const struct {
    const char *plane;
    media_sample stored_as;
    uint32_t count;
    const char *channels[MOST_LAYER_CHANNELS];
} layers[MOST_OUTPUT_PLANES] = {
    {"radiance", MEDIA_HALF, 3, {"R", "G", "B"}},
    {"albedo", MEDIA_HALF, 4, {"albedo.R", "albedo.G", "albedo.B", "albedo.occlusion"}},
    {"specular", MEDIA_HALF, 4, {"specular.R", "specular.G", "specular.B", "specular.smoothness"}},
    {"normal", MEDIA_HALF, 3, {"normal.X", "normal.Y", "normal.Z"}},
    {"emission", MEDIA_HALF, 3, {"emission.R", "emission.G", "emission.B"}},
    {"depth", MEDIA_FLOAT, 1, {"depth.Z"}},
    {"id", MEDIA_UINT, 1, {"id.V"}},
};

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool output_choose(session *run, frame_output *output)
{
    static const char *const extensions[] = {".png", ".exr", ".gif", ".mp4"};
    output->run = run;
    output->path = session_output(run);
    if (!output->path) {
        return false;
    }
    const char *extension = strrchr(output->path, '.');
    output->is_numbered = strstr(file_name(output->path), "##") != NULL;
    for (int format = OUTPUT_PNG; extension && format <= OUTPUT_MP4; format++) {
        if (strcasecmp(extension, extensions[format]) == 0) {
            output->format = (output_format)format;
            return !output->is_numbered || !output_is_film(output) ||
                   session_misused(
                       run, "%s: a film is one file; leave out the ####, or write .png or .exr",
                       output->path);
        }
    }
    return session_misused(run, "%s: a preview is written as .png, .exr, .gif or .mp4",
                           output->path);
}

static bool add_plane(frame_output *output, const char *name, uint32_t values_per_pixel)
{
    const size_t size =
        (size_t)output->image.width * output->image.height * values_per_pixel * VALUE_BYTES;
    fln_plane *plane = &output->planes[output->image.plane_count++];
    *plane = (fln_plane){sizeof *plane, 0, name, malloc(size), size};
    return plane->pixels ||
           session_fail(output->run, "%s: out of memory; try a smaller --size", output->path);
}

static media_host host_of(const frame_output *output)
{
    return (media_host){output->run->api->context, output->run->context};
}

bool output_open(frame_output *output, uint32_t width, uint32_t height, double fps)
{
    output->image = (fln_image){sizeof output->image, width, height, .planes = output->planes};
    bool opened = output->format == OUTPUT_EXR || add_plane(output, "color", 1);
    for (int layer = 0; opened && output->format == OUTPUT_EXR && layer < MOST_OUTPUT_PLANES;
         layer++) {
        opened = add_plane(output, layers[layer].plane, layers[layer].count);
    }
    if (!opened || !output_is_film(output)) {
        return opened;
    }
    const media_host host = host_of(output);
    const media_film_desc desc = {output->path, width, height, fps};
    output->film = (output->format == OUTPUT_GIF ? media_open_gif : media_open_mp4)(
        &host, &desc, &output->run->error);
    return output->film != NULL;
}

static bool write_layers(const frame_output *output, const char *path)
{
    media_channel channels[MOST_OUTPUT_PLANES * MOST_LAYER_CHANNELS];
    size_t count = 0;
    for (int layer = 0; layer < MOST_OUTPUT_PLANES; layer++) {
        const char *values = output->planes[layer].pixels;
        for (size_t channel = 0; channel < layers[layer].count; channel++) {
            channels[count++] =
                (media_channel){layers[layer].channels[channel], values + channel * VALUE_BYTES,
                                layers[layer].count, layers[layer].stored_as};
        }
    }
    const media_host host = host_of(output);
    return media_write_exr(&host, path, output->image.width, output->image.height, channels, count,
                           &output->run->error);
}

static bool write_still(const frame_output *output, const char *path)
{
    const media_host host = host_of(output);
    return output->format == OUTPUT_EXR
               ? write_layers(output, path)
               : media_write_png(&host, path, output->image.width, output->image.height,
                                 output->planes[0].pixels, &output->run->error);
}

static bool write_numbered(const frame_output *output, uint32_t frame)
{
    const char *marks = strstr(file_name(output->path), "##");
    const int digits = (int)strspn(marks, "#");
    char *path = NULL;
    if (asprintf(&path, "%.*s%0*u%s", (int)(marks - output->path), output->path, digits, frame,
                 marks + digits) < 0) {
        return session_fail(output->run, "out of memory");
    }
    const bool written = write_still(output, path);
    free(path);
    return written;
}

bool output_add(frame_output *output, uint32_t frame)
{
    if (output->film) {
        return media_film_add(output->film, output->planes[0].pixels, &output->run->error);
    }
    return output->is_numbered ? write_numbered(output, frame) : write_still(output, output->path);
}

bool output_finish(frame_output *output)
{
    return !output->film || media_film_finish(output->film, &output->run->error);
}

void output_close(frame_output *output)
{
    media_film_free(output->film);
    for (uint32_t plane = 0; plane < output->image.plane_count; plane++) {
        free(output->planes[plane].pixels);
    }
}
