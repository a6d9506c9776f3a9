/* Frames go to ffmpeg through a socket, which unlike a pipe can fail without a signal. The film
 * comes back in memory, because ffmpeg can exit with 0 after a write to a full disk. */
#include "writer.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration) */

typedef struct mp4_film {
    media_film base;
    pid_t encoder; /* 0 when none runs */
    int frames;    /* -1 when closed */
    int encoded;
    FILE *messages;
} mp4_film;

static int spawn_encoder(mp4_film *mp4, int input)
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
        "-f", "mp4", "file:/proc/self/fd/1", NULL};
    /* clang-format on */
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code != 0) {
        return code;
    }
    const int sources[] = {input, mp4->encoded, fileno(mp4->messages)};
    for (int descriptor = 0; code == 0 && descriptor < 3; descriptor++) {
        code = posix_spawn_file_actions_adddup2(&actions, sources[descriptor], descriptor);
    }
    pid_t encoder = 0;
    if (code == 0) {
        code = posix_spawnp(&encoder, "ffmpeg", &actions, NULL, (char *const *)arguments, environ);
    }
    mp4->encoder = code == 0 ? encoder : 0;
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static bool start_encoder(mp4_film *mp4, fln_error *error)
{
    const char *path = mp4->base.desc.path;
    int ends[2];
    mp4->encoded = memfd_create("film", MFD_CLOEXEC);
    mp4->messages = tmpfile();
    if (mp4->encoded < 0 || !mp4->messages ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return media_fail(error, FLN_ERROR_IO, path, "cannot start ffmpeg: %s", strerror(errno));
    }
    mp4->frames = ends[0];
    const int code = spawn_encoder(mp4, ends[1]);
    close(ends[1]);
    if (code == ENOENT) {
        return media_fail(error, FLN_ERROR_UNSUPPORTED, path,
                          "MP4 needs ffmpeg, which is not on PATH; install it, or write a .gif "
                          "or frames_####.png");
    }
    return code == 0 ||
           media_fail(error, FLN_ERROR_IO, path, "cannot start ffmpeg: %s", strerror(code));
}

/* Whether ffmpeg exited with 0. */
static bool wait_for_encoder(mp4_film *mp4)
{
    if (mp4->frames >= 0) {
        close(mp4->frames);
        mp4->frames = -1;
    }
    int status = -1;
    while (mp4->encoder && waitpid(mp4->encoder, &status, 0) < 0 && errno == EINTR) {
    }
    mp4->encoder = 0;
    return status == 0;
}

static bool fail_encoding(const mp4_film *mp4, fln_error *error)
{
    char line[300] = "";
    const bool has_message =
        fseek(mp4->messages, 0, SEEK_SET) == 0 && fgets(line, sizeof line, mp4->messages) != NULL;
    line[strcspn(line, "\r\n")] = '\0';
    return media_fail(error, FLN_ERROR_IO, mp4->base.desc.path, "ffmpeg failed: %s",
                      has_message ? line : "it gave no reason");
}

static bool add_frame(media_film *film, const uint8_t *pixels, fln_error *error)
{
    mp4_film *mp4 = (mp4_film *)film;
    size_t left = (size_t)film->desc.width * film->desc.height * 4;
    while (left > 0) {
        const ssize_t sent = send(mp4->frames, pixels, left, MSG_NOSIGNAL);
        if (sent >= 0) {
            pixels += sent;
            left -= (size_t)sent;
        } else if (errno != EINTR) {
            wait_for_encoder(mp4);
            return fail_encoding(mp4, error);
        }
    }
    return true;
}

static bool finish(media_film *film, fln_error *error)
{
    mp4_film *mp4 = (mp4_film *)film;
    if (!wait_for_encoder(mp4)) {
        return fail_encoding(mp4, error);
    }
    struct stat status;
    const size_t size = fstat(mp4->encoded, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, mp4->encoded, 0);
    if (bytes == MAP_FAILED) {
        return size == 0 ? fail_encoding(mp4, error) : media_fail_memory(error, film->desc.path);
    }
    const bool saved = media_save(&film->host, film->desc.path, bytes, size, error);
    munmap(bytes, size);
    return saved;
}

static void free_film(media_film *film)
{
    mp4_film *mp4 = (mp4_film *)film;
    if (mp4->encoder) {
        kill(mp4->encoder, SIGKILL);
    }
    wait_for_encoder(mp4);
    if (mp4->messages) {
        fclose(mp4->messages);
    }
    if (mp4->encoded >= 0) {
        close(mp4->encoded);
    }
    free(mp4);
}

media_film *media_open_mp4(const media_host *host, const media_film_desc *desc, fln_error *error)
{
    mp4_film *mp4 = calloc(1, sizeof *mp4);
    if (!mp4) {
        media_fail_memory(error, desc->path);
        return NULL;
    }
    mp4->base = (media_film){*host, *desc, add_frame, finish, free_film};
    mp4->frames = -1;
    if (!start_encoder(mp4, error)) {
        free_film(&mp4->base);
        return NULL;
    }
    return &mp4->base;
}
