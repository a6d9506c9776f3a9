/* Messages and the progress bar. Names from files pass through here as plain text. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct terminal {
    FILE *stream;
    bool quiet;       /* only warnings */
    bool interactive; /* whether to draw progress */
    bool bar_shown;
    double next_draw;
    json_t *warned; /* the set of warnings already printed */
    GMutex lock;
} terminal;

void terminal_open(terminal *screen, FILE *stream, bool quiet);
void terminal_close(terminal *screen);

/* As fprintf, but every control character other than a newline is shown as an escape. */
void print_plain(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A name on one line: newlines are escaped too. Returns about how many columns it took. */
int print_name(FILE *stream, const char *name);

/* Each prints a line, from any thread. A warning is printed once, however often it comes. */
void terminal_note(terminal *screen, const char *format, ...) __attribute__((format(printf, 2, 3)));
void terminal_warn(terminal *screen, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For an fln_context_desc and an fln_progress whose `user` is the terminal. */
void terminal_log(void *user, int32_t level, const char *message);
int32_t terminal_progress(void *user, const char *stage, double fraction);
void terminal_clear_progress(terminal *screen);
