/* Where a preview's frames go: a still, numbered stills or a film. */
#pragma once

#include "cli/cli.h"
#include "media/media.h"

typedef enum output_format { OUTPUT_PNG, OUTPUT_EXR, OUTPUT_GIF, OUTPUT_MP4 } output_format;

enum { MOST_OUTPUT_PLANES = 9, MOST_CANVASES = 8 };

/* A frame's buffers. Encoding takes as long as drawing, so it runs while later frames are drawn. */
typedef struct canvas {
    const struct frame_output *output;
    fln_plane planes[MOST_OUTPUT_PLANES];
    fln_image image;
    uint32_t frame;
    GThread *writer; /* NULL unless it is being written */
    fln_error error;
} canvas;

/* Start one zeroed, and close it even after a failure. */
typedef struct frame_output {
    session *run;
    const char *path;
    output_format format;
    bool is_numbered;
    uint32_t frame_count;
    media_film *film;
    uint32_t canvas_count;
    canvas canvases[MOST_CANVASES];
} frame_output;

/* Checks the name that -o gives. */
bool output_choose(session *run, frame_output *output);

static inline bool output_is_film(const frame_output *output)
{
    return output->format == OUTPUT_GIF || output->format == OUTPUT_MP4;
}

bool output_begin(frame_output *output, uint32_t width, uint32_t height, uint32_t frame_count,
                  double fps);
/* What to draw a frame into, before adding it. NULL if an earlier frame failed. */
const fln_image *output_image(frame_output *output, uint32_t frame);
bool output_add(frame_output *output, uint32_t frame);
/* Also removes the later frames of an earlier, longer sequence. */
bool output_finish(frame_output *output);
void output_close(frame_output *output);
