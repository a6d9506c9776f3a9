#include "cli/os.h"

#include <glib-unix.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_int caught_signal;

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows sets it */
char **os_start(int *count, char **words)
{
    (void)count;
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    return words;
}

os_file os_file_at(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return (os_file){0};
    }
    return (os_file){.exists = true,
                     .is_regular = S_ISREG(status.st_mode),
                     .is_folder = S_ISDIR(status.st_mode),
                     .device = status.st_dev,
                     .index = status.st_ino,
                     .size = (guint64)status.st_size,
                     .modified = (guint64)status.st_mtim.tv_sec * 1000000000 +
                                 (guint64)status.st_mtim.tv_nsec};
}

bool os_is_link(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

FILE *os_open_to_read(const char *path)
{
    return fopen(path, "rb");
}

char **os_names_in_folder(const char *path)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

bool os_enter_folder(const char *path)
{
    return chdir(path) == 0;
}

char *os_real_path(const char *path)
{
    return realpath(path, NULL);
}

char *os_path_key(const char *path)
{
    return g_strdup(path);
}

char *os_quote(const char *word)
{
    return g_shell_quote(word);
}

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool os_text_stream_open(os_text_stream *memory)
{
    memory->stream = open_memstream(&memory->text, &memory->size);
    return memory->stream != NULL;
}

char *os_text_stream_close(os_text_stream *memory)
{
    fclose(memory->stream);
    return memory->text;
}

char *os_program_path(void)
{
    return g_file_read_link("/proc/self/exe", NULL);
}

void os_exec(const char *const *words)
{
    execv(words[0], (char *const *)words);
}

static void note_signal(int number)
{
    caught_signal = number;
}

void os_catch_interrupts(void)
{
    const struct sigaction action = {.sa_handler = note_signal,
                                     .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

int os_interrupt_signal(void)
{
    return caught_signal;
}

void os_end_as_interrupted(void)
{
    raise(caught_signal);
}

void os_on_interrupt(GSourceFunc handler, void *data)
{
    g_unix_signal_add(SIGINT, handler, data);
    g_unix_signal_add(SIGTERM, handler, data);
}
