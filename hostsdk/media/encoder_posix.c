/* Frames go to ffmpeg through a socket, which unlike a pipe can fail without a signal. The film
 * comes back in memory, because ffmpeg can exit with 0 after a write to a full disk. */
#include "encoder.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration) */

struct encoder {
    pid_t process; /* 0 when none runs */
    int frames;    /* -1 when closed */
    int encoded;
    FILE *messages;
    void *film;
    size_t film_size;
};

static int spawn(encoder *self, const char *const *arguments, int input)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *arguments; arguments++) {
        g_strv_builder_add(builder, *arguments);
    }
    g_strv_builder_add(builder, "file:/proc/self/fd/1");
    g_auto(GStrv) words = g_strv_builder_end(builder);
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code != 0) {
        return code;
    }
    const int sources[] = {input, self->encoded, fileno(self->messages)};
    for (int descriptor = 0; code == 0 && descriptor < 3; descriptor++) {
        code = posix_spawn_file_actions_adddup2(&actions, sources[descriptor], descriptor);
    }
    pid_t process = 0;
    if (code == 0) {
        code = posix_spawnp(&process, words[0], &actions, NULL, words, environ);
    }
    self->process = code == 0 ? process : 0;
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

int encoder_start(const char *const *arguments, encoder **started)
{
    encoder *self = *started = g_new(encoder, 1);
    *self = (encoder){
        .frames = -1, .encoded = memfd_create("film", MFD_CLOEXEC), .messages = tmpfile()};
    int ends[2];
    if (self->encoded < 0 || !self->messages ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return errno;
    }
    self->frames = ends[0];
    const int code = spawn(self, arguments, ends[1]);
    close(ends[1]);
    return code;
}

bool encoder_send(encoder *self, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent =
            send(self->frames, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool encoder_finish(encoder *self)
{
    if (self->frames >= 0) {
        close(self->frames);
        self->frames = -1;
    }
    int status = -1;
    while (self->process && waitpid(self->process, &status, 0) < 0 && errno == EINTR) {
    }
    self->process = 0;
    return status == 0;
}

const void *encoder_film(encoder *self, size_t *size)
{
    struct stat status;
    *size = self->film_size = fstat(self->encoded, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, *size, PROT_READ, MAP_SHARED, self->encoded, 0);
    self->film = bytes == MAP_FAILED ? NULL : bytes;
    return self->film;
}

void encoder_messages(encoder *self, char *text, size_t size)
{
    rewind(self->messages);
    text[fread(text, 1, size - 1, self->messages)] = '\0';
}

void encoder_free(encoder *self)
{
    if (self->process) {
        kill(self->process, SIGKILL);
    }
    encoder_finish(self);
    if (self->film) {
        munmap(self->film, self->film_size);
    }
    if (self->messages) {
        fclose(self->messages);
    }
    if (self->encoded >= 0) {
        close(self->encoded);
    }
    g_free(self);
}
