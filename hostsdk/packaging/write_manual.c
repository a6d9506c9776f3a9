/* Writes the man page from the table of commands, so that it says what --help does. */
#include "cli/program/command_list.h"

#include <string.h>

static void write_text(FILE *page, const char *text, size_t length)
{
    fputs("\\&", page);
    for (size_t i = 0; i < length; i++) {
        const char *escaped = text[i] == '-'    ? "\\-"
                              : text[i] == '\\' ? "\\e"
                              : text[i] == '\'' ? "\\(aq"
                              : text[i] == '`'  ? "\\(ga"
                                                : (char[]){text[i], '\0'};
        fputs(escaped, page);
    }
}

static void write_line(FILE *page, const char *const *parts)
{
    for (; *parts; parts++) {
        write_text(page, *parts, strlen(*parts));
    }
    fputc('\n', page);
}

#define LINE(page, ...) write_line(page, (const char *[]){__VA_ARGS__, NULL})

/* Paragraphs are filled again; an indented line is an example, and is kept as it is. */
static void write_details(FILE *page, const char *details)
{
    while (*details) {
        const size_t length = strcspn(details, "\n");
        const bool example = *details == ' ';
        fputs(length == 0 ? ".PP\n" : example ? ".nf\n" : "", page);
        if (length > 0) {
            write_text(page, details, length);
            fputs(example ? "\n.fi\n" : "\n", page);
        }
        details += length + (details[length] != '\0');
    }
}

static void write_options(FILE *page, const option *options)
{
    for (; options->name; options++) {
        fputs(".TP\n.B ", page);
        LINE(page, options->alias ? options->alias : "", options->alias ? ", " : "", options->name,
             " ", options->value ? options->value : "");
        LINE(page, options->help, options->repeats ? " (may be repeated)" : "");
    }
}

static void write_command(FILE *page, const command *each)
{
    fprintf(page, ".SS %s: %s\n.B ", each->name, each->summary);
    LINE(page, "flounce ", each->name, " ", each->usage);
    if (each->details) {
        fputs(".PP\n", page);
        write_details(page, each->details);
    }
    write_options(page, each->options);
}

int main(int count, char **words)
{
    FILE *page = count == 2 ? fopen(words[1], "w") : NULL;
    if (!page) {
        fputs("Usage: flounce_write_manual OUTPUT, where OUTPUT can be written\n", stderr);
        return EXIT_USAGE;
    }
    fputs(".TH FLOUNCE 1 \"\" \"Flounce " FLOUNCE_VERSION "\"\n"
          ".SH NAME\nflounce \\- add jiggle bones and particles to finished animation\n"
          ".SH SYNOPSIS\n.B flounce\n.I COMMAND\n.RI [ OPTIONS ]\n"
          ".SH COMMANDS\n",
          page);
    for (const command *const *each = commands; *each; each++) {
        write_command(page, *each);
    }
    fputs(".SH COMMON OPTIONS\n", page);
    write_options(page, common_options);
    fputs(".SH EXIT STATUS\n0 done, 1 failed, 2 wrong usage, 3 the \\-\\-strict check failed.\n"
          ".SH ENVIRONMENT\n.TP\n.B FLOUNCE_PLUGIN\nThe libflounce.so to load.\n"
          ".SH SEE ALSO\nThe manual, in share/doc/flounce under the install prefix.\n",
          page);
    return fclose(page) == 0 ? EXIT_DONE : EXIT_FAILED;
}
