/* H.264 in MP4, encoded by ffmpeg. */
#include "encoder.h"
#include "writer.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct mp4_film {
    media_film base;
    encoder *ffmpeg;
} mp4_film;

static bool start_encoder(mp4_film *mp4, fln_error *error)
{
    const media_film_desc *desc = &mp4->base.desc;
    char size[32];
    char rate[32];
    snprintf(size, sizeof size, "%ux%u", desc->width, desc->height);
    snprintf(rate, sizeof rate, "%ld/1000", lround(desc->fps * 1000));
    const char *filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,"
                          "format=yuv420p,setparams=color_primaries=bt709:color_trc=iec61966-2-1";
    /* clang-format off */
    const char *arguments[] = {
        "ffmpeg", "-loglevel", "error", "-xerror", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate,
        "-i", "pipe:0",
        "-vf", filters,
        "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
        "-crf", "17", "-preset", "fast", "-movflags", "+faststart",
        "-f", "mp4", NULL};
    /* clang-format on */
    const int code = encoder_start(arguments, &mp4->ffmpeg);
    if (code == ENOENT) {
        return media_fail(error, FLN_ERROR_UNSUPPORTED, desc->path,
                          "MP4 needs ffmpeg, which is not on PATH; install it, or write a .gif "
                          "or frames_####.png");
    }
    return code == 0 ||
           media_fail(error, FLN_ERROR_IO, desc->path, "cannot start ffmpeg: %s", strerror(code));
}

static bool fail_encoding(const mp4_film *mp4, fln_error *error)
{
    char line[300] = "";
    encoder_messages(mp4->ffmpeg, line, sizeof line);
    line[strcspn(line, "\r\n")] = '\0';
    return media_fail(error, FLN_ERROR_IO, mp4->base.desc.path, "ffmpeg failed: %s",
                      line[0] ? line : "it gave no reason");
}

static bool add_frame(media_film *film, const uint8_t *pixels, fln_error *error)
{
    const mp4_film *mp4 = (mp4_film *)film;
    if (encoder_send(mp4->ffmpeg, pixels, (size_t)film->desc.width * film->desc.height * 4)) {
        return true;
    }
    encoder_finish(mp4->ffmpeg);
    return fail_encoding(mp4, error);
}

static bool finish(media_film *film, fln_error *error)
{
    const mp4_film *mp4 = (mp4_film *)film;
    size_t size = 0;
    const void *bytes = encoder_finish(mp4->ffmpeg) ? encoder_film(mp4->ffmpeg, &size) : NULL;
    if (!bytes) {
        return size == 0 ? fail_encoding(mp4, error) : media_fail_memory(error, film->desc.path);
    }
    return media_save(&film->host, film->desc.path, bytes, size, error);
}

static void free_film(media_film *film)
{
    encoder_free(((mp4_film *)film)->ffmpeg);
    free(film);
}

media_film *media_open_mp4(const media_host *host, const media_film_desc *desc, fln_error *error)
{
    mp4_film *mp4 = calloc(1, sizeof *mp4);
    if (!mp4) {
        media_fail_memory(error, desc->path);
        return NULL;
    }
    mp4->base = (media_film){*host, *desc, add_frame, finish, free_film};
    if (!start_encoder(mp4, error)) {
        free_film(&mp4->base);
        return NULL;
    }
    return &mp4->base;
}
