/* The system calls of the command line and the viewer that GLib does not cover. Each operating
 * system has one file behind this header. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#if defined(G_OS_WIN32)
#define OS_PROGRAM_EXTENSION ".exe"
#else
#define OS_PROGRAM_EXTENSION ""
#endif

/* Call this first. Returns the program's arguments, which last until it ends; on Windows they are
 * UTF-8. A write past a file size limit then fails, where it would have killed the program. */
char **os_start(int *count, char **words);

/* All zero if there is no such file. Links are followed. */
typedef struct os_file {
    bool exists;
    bool is_regular;
    bool is_folder;
    guint64 device; /* with `index`, the same for every name of one file */
    guint64 index;
    guint64 size;
    guint64 modified; /* nanoseconds */
} os_file;

os_file os_file_at(const char *path);
bool os_is_link(const char *path);
/* These take paths of any length, which GLib's own do not on Windows. */
FILE *os_open_to_read(const char *path);
/* In any order, without "." and "..", and none if it cannot be read. Free them with g_strfreev. */
char **os_names_in_folder(const char *path);
bool os_enter_folder(const char *path);

/* Free the results of these with g_free. */
/* Absolute, with slashes and with every link resolved; NULL if there is no such file. */
char *os_real_path(const char *path);
/* The same text for paths that the system takes as equal: Windows ignores case. */
char *os_path_key(const char *path);
/* One word for the system's shell, which on Windows is PowerShell. */
char *os_quote(const char *word);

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

/* After this the first Ctrl-C or request to end is only recorded, and the second kills. */
void os_catch_interrupts(void);
/* The signal that was recorded, or 0. */
int os_interrupt_signal(void);
/* Ends the program as that signal would have. */
void os_end_as_interrupted(void);
/* For a program with a main loop, which then calls `handler` on each of those two signals. */
void os_on_interrupt(GSourceFunc handler, void *data);
