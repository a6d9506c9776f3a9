#include "cli/terminal.h"

#include <flounce/context.h>

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const double SECONDS_BEFORE_BAR = 0.3;
static const double SECONDS_BETWEEN_DRAWS = 0.1;

static atomic_int caught_signal;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void terminal_open(terminal *screen, FILE *stream, bool quiet)
{
    *screen = (terminal){
        .stream = stream,
        .quiet = quiet,
        .interactive = !quiet && isatty(fileno(stream)),
        .next_draw = seconds_now() + SECONDS_BEFORE_BAR,
        .warned = json_object(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
}

void terminal_close(terminal *screen)
{
    terminal_clear_progress(screen);
    json_decref(screen->warned);
}

static int print_escaped(FILE *stream, const char *text, bool keep_newlines)
{
    int columns = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        /* U+0080 to U+009F are control characters too. */
        const bool high_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0x9F;
        at += high_control;
        if (high_control || *at == 0x7F || (*at < ' ' && !(keep_newlines && *at == '\n'))) {
            columns += fprintf(stream, "\\x%02x", *at);
        } else {
            fputc(*at, stream);
            /* Lead bytes from 0xE3 start the wide East Asian scripts. */
            columns += *at >= 0xE3 ? 2 : (*at & 0xC0) != 0x80;
        }
    }
    return columns;
}

int print_name(FILE *stream, const char *name)
{
    return print_escaped(stream, name, false);
}

__attribute__((format(printf, 1, 0))) static char *formatted(const char *format, va_list values)
{
    char *text = NULL;
    return vasprintf(&text, format, values) < 0 ? NULL : text;
}

void print_plain(FILE *stream, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = formatted(format, values);
    va_end(values);
    print_escaped(stream, text ? text : "(out of memory)\n", true);
    free(text);
}

static void erase_bar(terminal *screen)
{
    if (screen->bar_shown) {
        fputs("\r\033[K", screen->stream);
        screen->bar_shown = false;
    }
}

void terminal_log(void *user, int32_t level, const char *message)
{
    terminal *screen = user;
    const bool warning = level == FLN_LOG_WARNING;
    pthread_mutex_lock(&screen->lock);
    if (warning ? !json_object_get(screen->warned, message) : !screen->quiet) {
        erase_bar(screen);
        print_plain(screen->stream, "%s%s\n", warning ? "warning: " : "", message);
    }
    if (warning) {
        json_object_set_new_nocheck(screen->warned, message, json_true());
    }
    pthread_mutex_unlock(&screen->lock);
}

__attribute__((format(printf, 3, 0))) static void log_formatted(terminal *screen, int32_t level,
                                                                const char *format, va_list values)
{
    char *text = formatted(format, values);
    terminal_log(screen, level, text ? text : "(out of memory)");
    free(text);
}

void terminal_note(terminal *screen, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    log_formatted(screen, FLN_LOG_NOTE, format, values);
    va_end(values);
}

void terminal_warn(terminal *screen, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    log_formatted(screen, FLN_LOG_WARNING, format, values);
    va_end(values);
}

static void draw_bar(terminal *screen, const char *stage, double fraction)
{
    static const char full[] = "########################";
    const int width = (int)sizeof full - 1;
    fraction = fraction > 0 ? (fraction < 1 ? fraction : 1) : 0;
    fprintf(screen->stream, "\r\033[K[%-*.*s] %3.0f%% ", width, (int)(fraction * width), full,
            100 * fraction);
    print_name(screen->stream, stage);
    fflush(screen->stream);
    screen->bar_shown = true;
}

int32_t terminal_progress(void *user, const char *stage, double fraction)
{
    terminal *screen = user;
    pthread_mutex_lock(&screen->lock);
    if (screen->interactive && seconds_now() >= screen->next_draw) {
        draw_bar(screen, stage, fraction);
        screen->next_draw = seconds_now() + SECONDS_BETWEEN_DRAWS;
    }
    pthread_mutex_unlock(&screen->lock);
    return interrupt_signal();
}

void terminal_clear_progress(terminal *screen)
{
    pthread_mutex_lock(&screen->lock);
    erase_bar(screen);
    pthread_mutex_unlock(&screen->lock);
}

static void note_signal(int number)
{
    caught_signal = number;
}

void catch_interrupts(void)
{
    const struct sigaction action = {.sa_handler = note_signal,
                                     .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

int interrupt_signal(void)
{
    return caught_signal;
}
