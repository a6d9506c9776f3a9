#include "cli/arguments.h"

#include <getopt.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WORD = 64, MAX_OPTIONS = 128 };

/* What getopt_long returns for an operand, and for the first row of its table. */
enum { OPERAND_CODE = 1, FIRST_LONG_CODE = 256 };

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
            const int shifted = MIN(costs[i], costs[i - 1]) + 1;
            diagonal = costs[i];
            costs[i] = MIN(replaced, shifted);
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

/* Our options, and the same in getopt's two forms. */
typedef struct option_table {
    int count;
    const option *known[MAX_OPTIONS];
    struct option long_forms[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
} option_table;

/* `order` is getopt's: '-' returns operands in their place, and '+' stops at the first. */
static void fill_table(option_table *table, const option *const *lists, char order)
{
    *table = (option_table){.letters = {order, ':'}};
    char *letter = table->letters + 2;
    for (; *lists; lists++) {
        for (const option *known = *lists; known->name && table->count < MAX_OPTIONS; known++) {
            table->long_forms[table->count] =
                (struct option){known->name + 2, known->value ? required_argument : no_argument,
                                NULL, FIRST_LONG_CODE + table->count};
            table->known[table->count++] = known;
            if (known->alias) {
                letter += snprintf(letter, 3, "%c%s", known->alias[1], known->value ? ":" : "");
            }
        }
    }
}

/* NULL if the code is that of no option. */
static const option *option_for(const option_table *table, int code)
{
    for (int i = 0; i < table->count; i++) {
        const option *known = table->known[i];
        if (code == FIRST_LONG_CODE + i || (known->alias && code == known->alias[1])) {
            return known;
        }
    }
    return NULL;
}

/* `begun` is the option that the word is the start of, or NULL. */
static bool refuse_unknown(const option_table *table, const char *name, const option *begun,
                           fln_error *error)
{
    nearest_word nearest = {name, begun ? begun->name : NULL};
    for (int i = 0; i < table->count && !begun; i++) {
        nearest_word_offer(&nearest, table->known[i]->name);
    }
    char problem[128] = "is not an option here; --help lists them";
    if (nearest.best) {
        snprintf(problem, sizeof problem, "is not an option; did you mean %s?", nearest.best);
    }
    return refuse(error, name, problem);
}

/* Takes what getopt_long returned for `word`. */
static bool add_option(const option_table *table, int code, const char *word, arguments *parsed,
                       fln_error *error)
{
    const option *known = option_for(table, code == '?' || code == ':' ? optopt : code);
    const bool is_long = word[1] == '-';
    char name[MAX_WORD];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    /* An abbreviation would stop working when a release adds an option like it. */
    if (!known || (is_long && strcmp(name, known->name) != 0)) {
        return refuse_unknown(table, name, known, error);
    }
    const char *typed = is_long ? known->name : known->alias;
    if (code == '?' || code == ':') {
        return refuse(error, typed, known->value ? "needs a value" : "takes no value");
    }
    if (known->value && !known->repeats && arguments_count(parsed, known->name) > 0) {
        return refuse(error, typed, "can be given only once");
    }
    /* "-o=x" means what "--output=x" does. */
    const bool has_equals = !is_long && word[2] == '=' && optarg == word + 2;
    parsed->items[parsed->count++] = (argument){known, known->value ? optarg + has_equals : ""};
    return true;
}

/* `line` starts with the program's name. Sets `used` to the number of the other words read. */
static bool run_getopt(int count, char *const *line, const option_table *table, arguments *parsed,
                       int *used, fln_error *error)
{
    /* getopt keeps its state in globals, and a batch parses on many threads. */
    static GMutex lock;
    g_mutex_lock(&lock);
    optind = 0;
    bool read = true;
    for (int at = 1, code = 0;
         read && (code = getopt_long(count, line, table->letters, table->long_forms, NULL)) != -1;
         at = optind) {
        if (code == OPERAND_CODE) {
            parsed->items[parsed->count++] = (argument){NULL, optarg};
        } else {
            read = add_option(table, code, line[at], parsed, error);
        }
    }
    *used = optind - 1;
    g_mutex_unlock(&lock);
    return read;
}

static bool parse(int count, const char *const *words, const option_table *table, arguments *parsed,
                  int *used, fln_error *error)
{
    /* Flags may share a word, as in -qh. */
    size_t most_items = 1;
    for (int i = 0; i < count; i++) {
        most_items += words[i][0] == '-' && words[i][1] != '-' ? strlen(words[i]) : 1;
    }
    *parsed = (arguments){.items = g_new0(argument, most_items)};
    g_autofree const char **line = g_new0(const char *, (size_t)count + 2);
    line[0] = "flounce";
    for (int i = 0; i < count; i++) {
        line[i + 1] = words[i];
    }
    return run_getopt(count + 1, (char *const *)line, table, parsed, used, error);
}

bool arguments_parse(int count, const char *const *words, const option *const *lists,
                     arguments *parsed, fln_error *error)
{
    option_table table;
    fill_table(&table, lists, '-');
    int used = 0;
    const bool read = parse(count, words, &table, parsed, &used, error);
    /* Those after "--". */
    while (read && used < count) {
        parsed->items[parsed->count++] = (argument){NULL, words[used++]};
    }
    return read;
}

bool arguments_parse_leading(int count, const char *const *words, const option *const *lists,
                             arguments *parsed, int *used, fln_error *error)
{
    option_table table;
    fill_table(&table, lists, '+');
    return parse(count, words, &table, parsed, used, error);
}

void arguments_free(arguments *parsed)
{
    g_free(parsed->items);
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

const char **arguments_values(const arguments *parsed, const char *name)
{
    const int count = arguments_count(parsed, name);
    const char **values = g_new0(const char *, (size_t)count + 1);
    for (int i = 0; i < count; i++) {
        values[i] = arguments_value(parsed, name, i);
    }
    return values;
}
