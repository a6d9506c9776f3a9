/* The system calls of the command line and the viewer that GLib does not cover. Each operating
 * system has one file behind this header. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* All zero if there is no such file. Links are followed. */
typedef struct os_file {
    bool exists;
    bool is_regular;
    guint64 device; /* with `index`, the same for every name of one file */
    guint64 index;
    guint64 size;
    guint64 modified; /* nanoseconds */
} os_file;

os_file os_file_at(const char *path);
/* Absolute, with every link resolved; NULL if there is no such file. Free it with g_free. */
char *os_real_path(const char *path);
/* A shell pattern, in any case. Only a dot matches a leading dot. With `has_lists`, @(a|b) too. */
bool os_name_matches(const char *pattern, const char *name, bool has_lists);

bool os_is_terminal(FILE *stream);

/* A stream into memory. It must stay where it is while it is open. */
typedef struct os_text_stream {
    FILE *stream;
    char *text;
    size_t size;
} os_text_stream;

bool os_text_stream_open(os_text_stream *memory);
/* Returns what was written. Free it with g_free. */
char *os_text_stream_close(os_text_stream *memory);

/* NULL if it is not known. Free it with g_free. */
char *os_program_path(void);
/* Runs `words[0]` in place of this program. Returns only after a failure, with errno set. */
void os_exec(const char *const *words);

/* Makes a write past a file size limit fail, where it would kill the program. */
void os_survive_size_limit(void);
/* After this the first Ctrl-C or request to end is only recorded, and the second kills. */
void os_catch_interrupts(void);
/* The signal that was recorded, or 0. */
int os_interrupt_signal(void);
/* For a program with a main loop, which then calls `handler` on each of those two signals. */
void os_on_interrupt(GSourceFunc handler, void *data);
