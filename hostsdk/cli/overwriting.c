#include "cli/overwriting.h"

#include "cli/references.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct search {
    const char *output;
    bool found;
} search;

bool paths_are_one_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return strcmp(first, second) == 0 || (stat(first, &a) == 0 && stat(second, &b) == 0 &&
                                          a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

static void compare(void *user, const char *path)
{
    search *wanted = user;
    wanted->found |= paths_are_one_file(wanted->output, path);
}

bool output_is_read(const char *output, const char *input, const char *quoted_key)
{
    struct stat status;
    if (stat(output, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    search wanted = {output, paths_are_one_file(output, input)};
    const whole_file file = read_whole(input);
    visit_references(input, file, quoted_key, compare, &wanted);
    free(file.bytes);
    return wanted.found;
}

bool session_spares(session *run, const char *input, const char *quoted_key)
{
    static const char *const options[] = {"--output", "--report"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const char *output = arguments_value(run->arguments, options[i], 0);
        if (output && output_is_read(output, input, quoted_key)) {
            return session_misused(
                run, "%s would overwrite %s, which this command reads; give it a name of its own",
                options[i], output);
        }
    }
    return true;
}
