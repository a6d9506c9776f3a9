#include "cli/cli.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const option common_options[] = {
    {"--recipe", "FILE", "the settings, as JSON"},
    {"--set", "/POINTER=VALUE", "change one setting, as in /chains/hair/damping=0.2",
     .repeats = true},
    {"--search", "FOLDER", "let models read textures and buffers here too", .repeats = true},
    {"--threads", "N", "threads to use (default: one per core)"},
    {"--isa", "NAME", "scalar, sse2, avx2, avx512 or neon (default: the best here)"},
    {"--plugin", "PATH", "the libflounce.so to load"},
    {"--stats", NULL, "print the calls and time of each stage"},
    {"--quiet", NULL, "print only warnings and errors", "-q"},
    {"--help", NULL, "show this help", "-h"},
    {0},
};

__attribute__((format(printf, 2, 0))) static void set_error(session *run, const char *format,
                                                            va_list values)
{
    /* The old message may be one of the values. */
    fln_error error = {.code = FLN_ERROR_ARGUMENT};
    vsnprintf(error.message, sizeof error.message, format, values);
    run->error = error;
}

bool session_fail(session *run, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    set_error(run, format, values);
    va_end(values);
    return false;
}

bool session_misused(session *run, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    set_error(run, format, values);
    va_end(values);
    run->failure = EXIT_USAGE;
    return false;
}

static bool read_number(session *run, const char *name, double minimum, double maximum, bool whole,
                        double *number)
{
    const char *text = arguments_value(run->arguments, name, 0);
    if (!text) {
        return true;
    }
    char *end = NULL;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= minimum && value <= maximum) ||
        (whole && value != floor(value))) {
        return session_misused(run, "%s takes a %snumber from %.10g to %.10g, not \"%s\"", name,
                               whole ? "whole " : "", minimum, maximum, text);
    }
    *number = value;
    return true;
}

bool session_number(session *run, const char *name, double minimum, double maximum, double *number)
{
    return read_number(run, name, minimum, maximum, false, number);
}

bool session_integer(session *run, const char *name, uint32_t minimum, uint32_t maximum,
                     uint32_t *number)
{
    double value = *number;
    const bool read = read_number(run, name, minimum, maximum, true, &value);
    *number = (uint32_t)value;
    return read;
}

bool session_choice(session *run, const char *name, const char *const *choices, uint32_t *index)
{
    const char *text = arguments_value(run->arguments, name, 0);
    if (!text) {
        return true;
    }
    char list[256] = "";
    for (uint32_t i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            *index = i;
            return true;
        }
        const size_t length = strlen(list);
        const char *joint = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        snprintf(list + length, sizeof list - length, "%s%s", joint, choices[i]);
    }
    return session_misused(run, "%s takes %s, not \"%s\"", name, list, text);
}

const char *session_output(session *run)
{
    const char *path = arguments_value(run->arguments, "--output", 0);
    if (!path || !*path) {
        session_misused(run, "name the output with -o");
        return NULL;
    }
    return path;
}

bool session_claim(session *run, const char *path, uint32_t kind)
{
    const bool claimed = file_guard_check(&run->files, path, kind, &run->error);
    if (!claimed && run->error.code == FLN_ERROR_ARGUMENT) {
        run->failure = EXIT_USAGE;
    }
    return claimed;
}

fln_recipe *session_edit(session *run, fln_recipe *recipe, const char *pointer, const char *value)
{
    fln_recipe *result = NULL;
    if (pointer && value) {
        run->api->recipe->edit(recipe, pointer, value, &result, &run->error);
    }
    run->api->recipe->release(recipe);
    return result;
}

static void log_message(void *user, int32_t level, const char *message)
{
    terminal_log(&((session *)user)->terminal, level, message);
}

static fln_status watch_file(void *user, const fln_file *file, fln_error *error)
{
    session *run = user;
    return file_guard_watch(&run->files, file, run->writes, error);
}

static bool create_context(session *run)
{
    static const char *const isas[] = {"scalar", "sse2", "avx2", "avx512", "neon", NULL};
    uint32_t isa = sizeof isas / sizeof *isas - 1;
    fln_context_desc desc = {
        .size = sizeof desc,
        .user = run,
        .log = log_message,
        .watch_file = watch_file,
        .flags = arguments_count(run->arguments, "--stats") ? FLN_CONTEXT_TIMERS : 0,
    };
    if (!session_integer(run, "--threads", 0, 4096, &desc.threads) ||
        !session_choice(run, "--isa", isas, &isa)) {
        return false;
    }
    desc.isa = isas[isa];
    return run->api->context->create(&desc, &run->context, &run->error) == FLN_OK;
}

static void print_timers(const session *run)
{
    const fln_context_api *contexts = run->api->context;
    FILE *stream = run->terminal.stream;
    const uint32_t threads = contexts->threads(run->context);
    bool has_heading = false;
    for (uint32_t i = 0; contexts->timer_name(i); i++) {
        uint64_t calls = 0;
        double seconds = 0;
        contexts->timer_read(run->context, contexts->timer_name(i), &calls, &seconds, NULL);
        if (calls > 0 && !has_heading) {
            fprintf(stream, "%-20s %10s %12s   (%s, %u thread%s)\n", "stage", "calls", "ms",
                    contexts->isa(run->context), threads, threads == 1 ? "" : "s");
            has_heading = true;
        }
        if (calls > 0) {
            fprintf(stream, "%-20s %10llu %12.3f\n", contexts->timer_name(i),
                    (unsigned long long)calls, 1000 * seconds);
        }
    }
}

bool session_open(session *run, const fln_api *api, const arguments *given, FILE *messages)
{
    *run = (session){.api = api, .arguments = given, .failure = EXIT_FAILED};
    terminal_open(&run->terminal, messages, arguments_count(given, "--quiet") > 0);
    run->progress = (fln_progress){terminal_progress, &run->terminal};
    file_guard_open(&run->files, api->files);
    const bool created = create_context(run);
    run->files.context = run->context;
    return created;
}

void session_close(session *run, bool done)
{
    terminal_clear_progress(&run->terminal);
    if (done && arguments_count(run->arguments, "--stats")) {
        print_timers(run);
    }
    run->api->context->release(run->context);
    file_guard_close(&run->files);
    terminal_close(&run->terminal);
}

int session_run(const fln_api *api, const command *chosen, const arguments *given, FILE *messages,
                fln_error *error)
{
    session run;
    const bool opened = session_open(&run, api, given, messages);
    run.writes = chosen->writes;
    run.files.is_forced = chosen->writes && arguments_count(given, "--force") > 0;
    run.files.force_advice = "replace it with --force";
    const bool done = opened && chosen->run(&run);
    session_close(&run, done);
    *error = run.error;
    return done ? EXIT_DONE : run.failure;
}
