#include "cli/preview/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LAYER_CHANNELS = 4, VALUE_BYTES = 4 };

/* How much may wait to be written, beside the frame being drawn. */
enum { SPARE_PIXELS = 16 << 20, SPARE_EXR_PIXELS = 1 << 20 };

/* The planes of an EXR, and what their channels are called there. */
static const struct {
    const char *plane;
    media_sample stored_as;
    uint32_t count;
    const char *channels[MOST_LAYER_CHANNELS];
} layers[MOST_OUTPUT_PLANES] = {
    {"radiance", MEDIA_HALF, 3, {"R", "G", "B"}},
    {"alpha", MEDIA_HALF, 1, {"A"}},
    {"albedo", MEDIA_HALF, 4, {"albedo.R", "albedo.G", "albedo.B", "albedo.occlusion"}},
    {"specular", MEDIA_HALF, 4, {"specular.R", "specular.G", "specular.B", "specular.smoothness"}},
    {"normal", MEDIA_HALF, 3, {"normal.X", "normal.Y", "normal.Z"}},
    {"emission", MEDIA_HALF, 3, {"emission.R", "emission.G", "emission.B"}},
    {"depth", MEDIA_FLOAT, 1, {"depth.Z"}},
    {"id", MEDIA_UINT, 1, {"id.V"}},
    {"motion", MEDIA_HALF, 2, {"motion.X", "motion.Y"}},
};

bool output_choose(session *run, frame_output *output)
{
    static const char *const extensions[] = {".png", ".exr", ".gif", ".mp4"};
    output->run = run;
    output->path = session_output(run);
    if (!output->path) {
        return false;
    }
    const char *extension = strrchr(output->path, '.');
    g_autofree char *name = g_path_get_basename(output->path);
    output->is_numbered = strstr(name, "##") != NULL;
    for (int format = OUTPUT_PNG; extension && format <= OUTPUT_MP4; format++) {
        if (g_ascii_strcasecmp(extension, extensions[format]) == 0) {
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

static bool add_plane(canvas *buffer, const char *name, uint32_t values_per_pixel)
{
    const size_t size =
        (size_t)buffer->image.width * buffer->image.height * values_per_pixel * VALUE_BYTES;
    fln_plane *plane = &buffer->planes[buffer->image.plane_count++];
    *plane = (fln_plane){
        .size = sizeof *plane, .name = name, .pixels = malloc(size), .byte_count = size};
    return plane->pixels != NULL;
}

static bool add_canvas(frame_output *output, uint32_t width, uint32_t height)
{
    canvas *buffer = &output->canvases[output->canvas_count++];
    *buffer = (canvas){.output = output,
                       .image = {.size = sizeof buffer->image,
                                 .width = width,
                                 .height = height,
                                 .planes = buffer->planes}};
    bool added = output->format == OUTPUT_EXR || add_plane(buffer, "color", 1);
    for (int layer = 0; added && output->format == OUTPUT_EXR && layer < MOST_OUTPUT_PLANES;
         layer++) {
        added = add_plane(buffer, layers[layer].plane, layers[layer].count);
    }
    return added ||
           session_fail(output->run, "%s: out of memory; try a smaller --size", output->path);
}

static uint32_t canvases_wanted(const frame_output *output, uint64_t pixels)
{
    const uint64_t threads = output->run->api->context->threads(output->run->context);
    const uint64_t affordable =
        1 + (output->format == OUTPUT_EXR ? SPARE_EXR_PIXELS : SPARE_PIXELS) / pixels;
    uint64_t count = output->is_numbered ? MOST_CANVASES : output_is_film(output) ? 2 : 1;
    count = count < threads ? count : threads;
    return (uint32_t)(count < affordable ? count : affordable);
}

static media_host host_of(const frame_output *output)
{
    return (media_host){output->run->api->context, output->run->context};
}

/* A refusal must come before the first frame is replaced. */
static bool claim_frames(const frame_output *output)
{
    session *run = output->run;
    bool claimed = true;
    for (uint32_t frame = 0; claimed && frame < output->frame_count; frame++) {
        fln_blob *path = NULL;
        claimed = run->api->files->frame_path(run->context, output->path, frame, &path,
                                              &run->error) == FLN_OK &&
                  session_claim(run, run->api->context->blob_data(path), FLN_OUTPUT_PREVIEW);
        run->api->context->blob_release(path);
    }
    return claimed;
}

bool output_begin(frame_output *output, uint32_t width, uint32_t height, uint32_t frame_count,
                  double fps)
{
    output->frame_count = frame_count;
    bool opened = !output->is_numbered || claim_frames(output);
    while (opened && output->canvas_count < canvases_wanted(output, (uint64_t)width * height)) {
        opened = add_canvas(output, width, height);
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

static void write_still(canvas *buffer, const char *path)
{
    const media_host host = host_of(buffer->output);
    const fln_image *image = &buffer->image;
    if (buffer->output->format == OUTPUT_PNG) {
        media_write_png(&host, path, image->width, image->height, buffer->planes[0].pixels,
                        &buffer->error);
        return;
    }
    media_channel channels[MOST_OUTPUT_PLANES * MOST_LAYER_CHANNELS];
    size_t count = 0;
    for (int layer = 0; layer < MOST_OUTPUT_PLANES; layer++) {
        const char *values = buffer->planes[layer].pixels;
        for (size_t channel = 0; channel < layers[layer].count; channel++) {
            channels[count++] =
                (media_channel){layers[layer].channels[channel], values + channel * VALUE_BYTES,
                                layers[layer].count, layers[layer].stored_as};
        }
    }
    media_write_exr(&host, path, image->width, image->height, channels, count, &buffer->error);
}

static void write_numbered(canvas *buffer)
{
    const session *run = buffer->output->run;
    fln_blob *path = NULL;
    if (run->api->files->frame_path(run->context, buffer->output->path, buffer->frame, &path,
                                    &buffer->error) == FLN_OK) {
        write_still(buffer, run->api->context->blob_data(path));
    }
    run->api->context->blob_release(path);
}

/* A film has no alpha, so its frames are laid over black. */
static void flatten(const canvas *buffer)
{
    uint8_t *pixel = buffer->planes[0].pixels;
    for (const uint8_t *end = pixel + buffer->planes[0].byte_count; pixel < end; pixel += 4) {
        const float share = pixel[3] < UINT8_MAX ? powf((float)pixel[3] / UINT8_MAX, 1 / 2.2F) : 1;
        for (int channel = 0; share < 1 && channel < 3; channel++) {
            pixel[channel] = (uint8_t)((float)pixel[channel] * share + 0.5F);
        }
        pixel[3] = UINT8_MAX;
    }
}

static void *write_canvas(void *data)
{
    canvas *buffer = data;
    if (buffer->output->film) {
        flatten(buffer);
        media_film_add(buffer->output->film, buffer->planes[0].pixels, &buffer->error);
    } else if (buffer->output->is_numbered) {
        write_numbered(buffer);
    } else {
        write_still(buffer, buffer->output->path);
    }
    return NULL;
}

/* Returns whether its frame was written. The first failure is the one reported. */
static bool wait_for(canvas *buffer)
{
    if (buffer->writer) {
        g_thread_join(g_steal_pointer(&buffer->writer));
    }
    fln_error *reported = &buffer->output->run->error;
    if (buffer->error.code != FLN_OK && reported->code == FLN_OK) {
        *reported = buffer->error;
    }
    return buffer->error.code == FLN_OK;
}

static bool wait_for_all(frame_output *output)
{
    bool written = true;
    for (uint32_t index = 0; index < output->canvas_count; index++) {
        written &= wait_for(&output->canvases[index]);
    }
    return written;
}

const fln_image *output_image(frame_output *output, uint32_t frame)
{
    canvas *buffer = &output->canvases[frame % output->canvas_count];
    return wait_for(buffer) ? &buffer->image : NULL;
}

bool output_add(frame_output *output, uint32_t frame)
{
    /* A film takes its frames in order. */
    if (output->film && !wait_for_all(output)) {
        return false;
    }
    canvas *buffer = &output->canvases[frame % output->canvas_count];
    buffer->frame = frame;
    buffer->writer =
        output->canvas_count > 1 ? g_thread_try_new(NULL, write_canvas, buffer, NULL) : NULL;
    if (!buffer->writer) {
        write_canvas(buffer);
    }
    return true;
}

bool output_finish(frame_output *output)
{
    session *run = output->run;
    return wait_for_all(output) &&
           (!output->film || media_film_finish(output->film, &run->error)) &&
           (!output->is_numbered ||
            run->api->files->remove_later_frames(run->context, output->path, output->frame_count,
                                                 FLN_OUTPUT_PREVIEW, &run->error) == FLN_OK);
}

void output_close(frame_output *output)
{
    wait_for_all(output);
    media_film_free(output->film);
    for (const canvas *buffer = output->canvases; buffer < output->canvases + output->canvas_count;
         buffer++) {
        for (uint32_t plane = 0; plane < buffer->image.plane_count; plane++) {
            free(buffer->planes[plane].pixels);
        }
    }
}
