#include "cli/terminal.h"

#include "cli/os.h"

#include <flounce/context.h>

#include <stdarg.h>

static const double SECONDS_BEFORE_BAR = 0.3;
static const double SECONDS_BETWEEN_DRAWS = 0.1;

static double seconds_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

void terminal_open(terminal *screen, FILE *stream, bool quiet)
{
    *screen = (terminal){
        .stream = stream,
        .quiet = quiet,
        .interactive = !quiet && os_is_terminal(stream),
        .next_draw = seconds_now() + SECONDS_BEFORE_BAR,
        .warned = json_object(),
    };
    g_mutex_init(&screen->lock);
}

void terminal_close(terminal *screen)
{
    terminal_clear_progress(screen);
    json_decref(screen->warned);
    g_mutex_clear(&screen->lock);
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

void print_plain(FILE *stream, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    print_escaped(stream, text ? text : "(out of memory)\n", true);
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
    g_mutex_lock(&screen->lock);
    if (warning ? !json_object_get(screen->warned, message) : !screen->quiet) {
        erase_bar(screen);
        print_plain(screen->stream, "%s%s\n", warning ? "warning: " : "", message);
    }
    if (warning) {
        json_object_set_new_nocheck(screen->warned, message, json_true());
    }
    g_mutex_unlock(&screen->lock);
}

__attribute__((format(printf, 3, 0))) static void log_formatted(terminal *screen, int32_t level,
                                                                const char *format, va_list values)
{
    g_autofree char *text = g_strdup_vprintf(format, values);
    terminal_log(screen, level, text ? text : "(out of memory)");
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
    g_mutex_lock(&screen->lock);
    if (screen->interactive && seconds_now() >= screen->next_draw) {
        draw_bar(screen, stage, fraction);
        screen->next_draw = seconds_now() + SECONDS_BETWEEN_DRAWS;
    }
    g_mutex_unlock(&screen->lock);
    return os_interrupt_signal();
}

void terminal_clear_progress(terminal *screen)
{
    g_mutex_lock(&screen->lock);
    erase_bar(screen);
    g_mutex_unlock(&screen->lock);
}
