#include "cli/arguments.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORD = 64 };

static int least(int a, int b)
{
    return a < b ? a : b;
}

void nearest_word_offer(nearest_word *nearest, const char *word)
{
    const int length = (int)strnlen(word, MAX_WORD);
    int costs[MAX_WORD + 1];
    for (int i = 0; i <= length; i++) {
        costs[i] = i;
    }
    for (const char *typed = nearest->typed; *typed; typed++) {
        int diagonal = costs[0]++;
        for (int i = 1; i <= length; i++) {
            const int replaced = diagonal + (*typed != word[i - 1]);
            diagonal = costs[i];
            costs[i] = least(replaced, least(costs[i], costs[i - 1]) + 1);
        }
    }
    if (costs[length] <= 2 && (!nearest->best || costs[length] < nearest->distance)) {
        nearest->best = word;
        nearest->distance = costs[length];
    }
}

static bool refuse(fln_error *error, const char *word, const char *problem)
{
    error->code = FLN_ERROR_ARGUMENT;
    snprintf(error->message, sizeof error->message, "%s %s", word, problem);
    return false;
}

static const option *find_option(const option *const *lists, const char *name, fln_error *error)
{
    nearest_word nearest = {name};
    for (; *lists; lists++) {
        for (const option *known = *lists; known->name; known++) {
            if (strcmp(name, known->name) == 0 ||
                (known->alias && strcmp(name, known->alias) == 0)) {
                return known;
            }
            nearest_word_offer(&nearest, known->name);
        }
    }
    char problem[128] = "is not an option of this command";
    if (nearest.best) {
        snprintf(problem, sizeof problem, "is not an option; did you mean %s?", nearest.best);
    }
    refuse(error, name, problem);
    return NULL;
}

/* Reads "--name", "--name value" or "--name=value", and moves `at` to the last word it used. */
static bool parse_option(int count, const char *const *words, int *at, const option *const *lists,
                         arguments *parsed, fln_error *error)
{
    const char *word = words[*at];
    const char *equals = strchr(word, '=');
    char name[MAX_WORD];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const option *known = find_option(lists, name, error);
    if (!known) {
        return false;
    }
    if (known->value && !known->repeats && arguments_count(parsed, known->name) > 0) {
        return refuse(error, name, "can be given only once");
    }
    if (!known->value && equals) {
        return refuse(error, name, "takes no value");
    }
    if (known->value && !equals && *at + 1 == count) {
        return refuse(error, name, "needs a value");
    }
    const char *value = !known->value ? "" : equals ? equals + 1 : words[++*at];
    parsed->items[parsed->count++] = (argument){known, value};
    return true;
}

bool arguments_parse(int count, const char *const *words, const option *const *lists,
                     arguments *parsed, fln_error *error)
{
    *parsed = (arguments){.items = calloc((size_t)count + 1, sizeof(argument))};
    if (!parsed->items) {
        return refuse(error, "flounce", "is out of memory");
    }
    bool options_ended = false;
    for (int at = 0; at < count; at++) {
        const char *word = words[at];
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            parsed->items[parsed->count++] = (argument){NULL, word};
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!parse_option(count, words, &at, lists, parsed, error)) {
            return false;
        }
    }
    return true;
}

void arguments_free(arguments *parsed)
{
    free(parsed->items);
    *parsed = (arguments){0};
}

static bool is_named(const argument *item, const char *name)
{
    return item->option && name ? strcmp(item->option->name, name) == 0 : !item->option && !name;
}

int arguments_count(const arguments *parsed, const char *name)
{
    int count = 0;
    for (int i = 0; i < parsed->count; i++) {
        count += is_named(&parsed->items[i], name);
    }
    return count;
}

const char *arguments_value(const arguments *parsed, const char *name, int index)
{
    for (int i = 0; i < parsed->count; i++) {
        if (is_named(&parsed->items[i], name) && index-- == 0) {
            return parsed->items[i].value;
        }
    }
    return NULL;
}
