/* `flounce`: the reference host. It reaches the plugin through dlopen only. */
#include "cli/json_memory.h"
#include "cli/path_template.h"
#include "cli/program/command_list.h"
#include "cli/wildcards.h"

#include <errno.h>
#include <string.h>

static void print_options(FILE *stream, const char *title, const option *options)
{
    if (options->name) {
        fprintf(stream, "\n%s:\n", title);
    }
    for (; options->name; options++) {
        char form[64];
        snprintf(form, sizeof form, "%s%s%s %s", options->alias ? options->alias : "",
                 options->alias ? ", " : "", options->name, options->value ? options->value : "");
        fprintf(stream, "  %-22s %s%s\n", form, options->help,
                options->repeats ? " (may be repeated)" : "");
    }
}

static void print_overview(FILE *stream)
{
    fputs("Flounce adds jiggle bones and particles to finished animation.\n\n"
          "Usage: flounce COMMAND [OPTIONS]\n"
          "       flounce COMMAND --help\n"
          "       flounce --version\n\nCommands:\n",
          stream);
    for (const command *const *each = commands; *each; each++) {
        fprintf(stream, "  %-10s %s\n", (*each)->name, (*each)->summary);
    }
    print_options(stream, "Common options", common_options);
    fputs("\nExit status: 0 done, 1 failed, 2 wrong usage, 3 the --strict quality check failed.\n",
          stream);
}

static void print_help(const command *chosen)
{
    printf("flounce %s: %s\n\nUsage: flounce %s %s\n", chosen->name, chosen->summary, chosen->name,
           chosen->usage);
    if (chosen->details) {
        printf("\n%s", chosen->details);
    }
    print_options(stdout, "Options", chosen->options);
    print_options(stdout, "Common options", common_options);
}

static const command *find_command(const char *name)
{
    if (command_named(name)) {
        return command_named(name);
    }
    nearest_word nearest = {name};
    for (const command *const *each = commands; *each; each++) {
        nearest_word_offer(&nearest, (*each)->name);
    }
    if (nearest.best) {
        print_plain(stderr, "flounce: no command \"%s\"; did you mean %s?\n", name, nearest.best);
    } else {
        print_plain(stderr, "flounce: no command \"%s\"; `flounce --help` lists them\n", name);
    }
    return NULL;
}

static bool check_operands(const command *chosen, const arguments *given, fln_error *error)
{
    if (arguments_count(given, NULL) < chosen->fewest_operands) {
        snprintf(error->message, sizeof error->message, "name the file to read");
        return false;
    }
    const char *extra = arguments_value(given, NULL, chosen->most_operands);
    if (extra) {
        snprintf(error->message, sizeof error->message, "\"%s\" is one argument too many", extra);
    }
    return !extra;
}

/* The shells of Windows leave patterns to the program. `match` holds the name that is put in. */
static bool expand_operand(arguments *given, path_text *match, fln_error *error)
{
    for (argument *item = given->items; item < given->items + given->count; item++) {
        if (item->option || !is_file_pattern(item->value)) {
            continue;
        }
        g_autoptr(GPtrArray) paths = wildcards_expand(item->value, false).paths;
        if (paths->len > 1) {
            snprintf(error->message, sizeof error->message,
                     "\"%s\" matches %u files; name one, or list them for `flounce batch`",
                     item->value, paths->len);
            return false;
        }
        *match = path_format("%s", (const char *)paths->pdata[0]);
        item->value = match->text;
    }
    return true;
}

static int run_in_plugin(const command *chosen, const arguments *given, fln_error *error)
{
    fln_api api;
    if (fln_api_open(arguments_value(given, "--plugin", 0), &api, error) != FLN_OK) {
        return EXIT_FAILED;
    }
    os_catch_interrupts();
    const int status = session_run(&api, chosen, given, stderr, error);
    fln_api_close(&api);
    return status;
}

static int run_command(const command *chosen, bool wants_help, int count, const char *const *words)
{
    const option *const lists[] = {chosen->options, common_options, NULL};
    arguments given;
    fln_error error = {0};
    path_text match;
    int status = EXIT_USAGE;
    const bool parsed = arguments_parse(count, words, lists, &given, &error);
    if (parsed && (wants_help || arguments_count(&given, "--help") > 0)) {
        print_help(chosen);
        status = EXIT_DONE;
    } else if (parsed && check_operands(chosen, &given, &error) &&
               expand_operand(&given, &match, &error)) {
        status = run_in_plugin(chosen, &given, &error);
    }
    arguments_free(&given);
    if (status != EXIT_DONE) {
        print_plain(stderr, "flounce: %s\n", error.message);
    }
    if (status == EXIT_USAGE) {
        fprintf(stderr, "Usage: flounce %s %s\n", chosen->name, chosen->usage);
    }
    return status;
}

/* Takes the word at `place` out of the line, which then starts one word later. */
static const char *take_word(const char **words, int place)
{
    const char *word = words[place];
    memmove(words + 1, words, (size_t)place * sizeof *words);
    return word;
}

/* Common options may come before the command, and `help` stands for --help. */
static int dispatch(int count, const char **words)
{
    static const option own_options[] = {{"--version", NULL, "print the version"}, {0}};
    const option *const lists[] = {own_options, common_options, NULL};
    const bool says_help = count > 0 && strcmp(words[0], "help") == 0;
    count -= says_help;
    words += says_help;
    arguments leading;
    fln_error error = {0};
    int place = 0;
    const bool parsed = arguments_parse_leading(count, words, lists, &leading, &place, &error);
    const bool wants_version = arguments_count(&leading, "--version") > 0;
    const bool wants_help = says_help || arguments_count(&leading, "--help") > 0;
    arguments_free(&leading);
    if (!parsed) {
        print_plain(stderr, "flounce: %s\nUsage: flounce COMMAND [OPTIONS]\n", error.message);
        return EXIT_USAGE;
    }
    if (wants_version) {
        puts("flounce " FLOUNCE_VERSION);
        return EXIT_DONE;
    }
    if (place == count) {
        print_overview(wants_help ? stdout : stderr);
        return wants_help ? EXIT_DONE : EXIT_USAGE;
    }
    const command *chosen = find_command(take_word(words, place));
    return chosen ? run_command(chosen, wants_help, count - 1, words + 1) : EXIT_USAGE;
}

int main(int count, char **words)
{
    words = os_start(&count, words);
    exit_when_json_memory_fails();
    int status = dispatch(count - 1, (const char **)words + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_DONE) {
        fprintf(stderr, "flounce: cannot write to standard output: %s\n", strerror(errno));
        status = EXIT_FAILED;
    }
    /* A shell stops its loop only if the program died of the signal. */
    if (status != EXIT_DONE && os_interrupt_signal()) {
        os_end_as_interrupted();
    }
    return status;
}
