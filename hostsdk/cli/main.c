/* `flounce`: the reference host. It reaches the plugin through dlopen only. */
#include "cli/cli.h"
#include "cli/heap.h"

#include <errno.h>
#include <signal.h>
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
    nearest_word nearest = {name};
    for (const command *const *each = commands; *each; each++) {
        if (strcmp(name, (*each)->name) == 0) {
            return *each;
        }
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

static int run_in_plugin(const command *chosen, const arguments *given, fln_error *error)
{
    fln_api api;
    if (fln_api_open(arguments_value(given, "--plugin", 0), &api, error) != FLN_OK) {
        return EXIT_FAILED;
    }
    catch_interrupts();
    const int status = session_run(&api, chosen, given, stderr, error);
    fln_api_close(&api);
    return status;
}

static int run_command(const command *chosen, int count, const char *const *words)
{
    const option *const lists[] = {chosen->options, common_options, NULL};
    arguments given;
    fln_error error = {0};
    int status = EXIT_USAGE;
    const bool parsed = arguments_parse(count, words, lists, &given, &error);
    if (arguments_count(&given, "--help") > 0) {
        print_help(chosen);
        status = EXIT_DONE;
    } else if (parsed && check_operands(chosen, &given, &error)) {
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

/* How many words a common option takes up, with its value; 0 for any other word. */
static int common_option_length(const char *word)
{
    const size_t length = strcspn(word, "=");
    for (const option *known = common_options; known->name; known++) {
        if ((strlen(known->name) == length && strncmp(word, known->name, length) == 0) ||
            (known->alias && strcmp(word, known->alias) == 0)) {
            return known->value && !word[length] ? 2 : 1;
        }
    }
    return 0;
}

/* Common options may come before the command. */
static void put_command_first(int count, char **words)
{
    int place = 0;
    while (place < count && common_option_length(words[place]) > 0) {
        place += common_option_length(words[place]);
    }
    if (place < count) {
        char *name = words[place];
        memmove(words + 1, words, (size_t)place * sizeof *words);
        words[0] = name;
    }
}

static int dispatch(int count, const char *const *words)
{
    if (count == 0) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("flounce " FLOUNCE_VERSION);
        return EXIT_DONE;
    }
    const bool wants_help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
                            strcmp(words[0], "help") == 0;
    if (wants_help && count == 1) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    const command *chosen = find_command(words[wants_help]);
    if (chosen && wants_help) {
        print_help(chosen);
        return EXIT_DONE;
    }
    return chosen ? run_command(chosen, count - 1, words + 1) : EXIT_USAGE;
}

int main(int count, char **words)
{
    /* Past a file size limit, a write should fail with a message, not kill. */
    signal(SIGXFSZ, SIG_IGN);
    heap_prepare();
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    put_command_first(count - 1, words + 1);
    int status = dispatch(count - 1, (const char *const *)words + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_DONE) {
        fprintf(stderr, "flounce: cannot write to standard output: %s\n", strerror(errno));
        status = EXIT_FAILED;
    }
    /* A shell stops its loop only if the program died of the signal. */
    if (status != EXIT_DONE && interrupt_signal()) {
        raise(interrupt_signal());
    }
    return status;
}
