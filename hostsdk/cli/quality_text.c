#include "cli/quality_text.h"

#include "cli/terminal.h"

#include <glib.h>
#include <string.h>

enum { WIDEST_NAME = 40, MOST_RUNS = 3 };

const quality_column quality_columns[QUALITY_COLUMN_COUNT] = {
    {"clipping", "clipping", "cm", 100, 1},
    {"penetration", "penetration", "mm", 1000, 2},
    {"penetration_between", "between", "mm", 1000, 1},
    {"seam_angle", "seam", "deg", 1, 3},
    {"seam_kick", "kick", "x", 1, 2},
    {"jitter", "jitter", "deg", 1, 2},
    {"flip", "flip", "deg", 1, 1},
    {"stretch", "stretch", "%", 100, 2},
};

static double number_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool has_failed(const json_t *object)
{
    return json_is_false(json_object_get(object, "passed"));
}

quality_words quality_value(const json_t *clip, const quality_column *column)
{
    const json_t *finding = json_object_get(clip, column->key);
    quality_words words = {"-"};
    if (json_is_object(finding)) {
        snprintf(words.text, sizeof words.text, "%.*f", column->decimals,
                 column->scale * number_in(finding, "value"));
    }
    return words;
}

/* Adds nothing if the finding has no such name. */
static void append_name(quality_words *words, const char *lead, const json_t *finding,
                        const char *key)
{
    const char *name = json_string_value(json_object_get(finding, key));
    const size_t length = strlen(words->text);
    if (name && *name) {
        snprintf(words->text + length, sizeof words->text - length, "%s\"%s\"", lead, name);
    }
}

/* Adds nothing if only one frame fails. */
static void append_frames(quality_words *words, const json_t *clip, const char *check)
{
    g_autoptr(GString) runs = g_string_new("");
    const json_t *failures = json_object_get(clip, "failures");
    double frames = 0;
    for (size_t index = 0, count = 0; index < json_array_size(failures); index++) {
        const json_t *run = json_array_get(failures, index);
        const double first = number_in(run, "first_frame");
        const double last = number_in(run, "last_frame");
        if (g_strcmp0(json_string_value(json_object_get(run, "check")), check) != 0) {
            continue;
        }
        frames += last - first + 1;
        if (++count <= MOST_RUNS) {
            g_string_append_printf(runs, last > first ? "%s%.0f-%.0f" : "%s%.0f",
                                   count > 1 ? ", " : "; frames ", first, last);
        } else if (count == MOST_RUNS + 1) {
            g_string_append(runs, " and more");
        }
    }
    g_strlcat(words->text, frames > 1 ? runs->str : "", sizeof words->text);
}

quality_words quality_fault(const json_t *clip, const quality_column *column)
{
    const json_t *finding = json_object_get(clip, column->key);
    quality_words words = {""};
    if (!has_failed(finding)) {
        return words;
    }
    snprintf(words.text, sizeof words.text, "%s %.*f %s (limit %.3g) at frame %.0f", column->title,
             column->decimals, column->scale * number_in(finding, "value"), column->unit,
             column->scale * number_in(finding, "limit"), number_in(finding, "frame"));
    append_name(&words, " on ", finding, "bone");
    append_name(&words, ", through ", finding, "other_bone");
    if (g_strcmp0(json_string_value(json_object_get(finding, "with")), "floor") == 0) {
        g_strlcat(words.text, ", through the floor", sizeof words.text);
    }
    append_name(&words, ", linked to ", finding, "linked_bone");
    const size_t length = strlen(words.text);
    if (json_object_get(finding, "collider")) {
        snprintf(words.text + length, sizeof words.text - length, ", in /colliders/%.0f",
                 number_in(finding, "collider"));
    }
    append_name(&words, " ", finding, "collider_name");
    append_frames(&words, clip, column->key);
    if (json_is_true(json_object_get(finding, "too_few_bones"))) {
        g_strlcat(words.text, "; the garment has too few bones there to bend", sizeof words.text);
    }
    return words;
}

const char *quality_loop(const json_t *clip)
{
    const json_t *loop = json_object_get(clip, "loop");
    if (!json_is_object(loop)) {
        return "no";
    }
    const bool closes = json_is_true(json_object_get(loop, "closing_frame"));
    if (json_is_true(json_object_get(loop, "travels"))) {
        return closes ? "travels" : "travels+1";
    }
    return closes ? "yes" : "yes+1";
}

static const char *name_of(const json_t *clip)
{
    return json_string_value(json_object_get(clip, "name"));
}

static int column_width(const quality_column *column)
{
    const int title = (int)strlen(column->title);
    return 2 + (title > 6 ? title : 6);
}

static void print_heading(FILE *stream, int name_width)
{
    fprintf(stream, "%-*s  frames  loop       cuts", name_width, "clip");
    for (int index = 0; index < QUALITY_COLUMN_COUNT; index++) {
        fprintf(stream, "%*s", column_width(&quality_columns[index]), quality_columns[index].title);
    }
    fprintf(stream, "\n%*s", name_width + 25, "");
    for (int index = 0; index < QUALITY_COLUMN_COUNT; index++) {
        fprintf(stream, "%*s", column_width(&quality_columns[index]), quality_columns[index].unit);
    }
    fputc('\n', stream);
}

static void print_clip(FILE *stream, const json_t *clip, int name_width)
{
    const char *partner = json_string_value(json_object_get(clip, "partner"));
    const int printed = partner ? fprintf(stream, "+ ") + print_name(stream, partner)
                                : print_name(stream, name_of(clip));
    fprintf(stream, "%*s  %6.0f  %-9s  %4zu", printed < name_width ? name_width - printed : 0, "",
            number_in(clip, "frames"), quality_loop(clip),
            json_array_size(json_object_get(clip, "cuts")));
    for (int index = 0; index < QUALITY_COLUMN_COUNT; index++) {
        const quality_column *column = &quality_columns[index];
        fprintf(stream, "%*s", column_width(column), quality_value(clip, column).text);
    }
    fputs(has_failed(clip) ? "  FAILS\n" : "  ok\n", stream);
    for (int index = 0; index < QUALITY_COLUMN_COUNT; index++) {
        const quality_words fault = quality_fault(clip, &quality_columns[index]);
        if (fault.text[0]) {
            fputs("    ", stream);
            print_name(stream, fault.text);
            fputc('\n', stream);
        }
    }
}

void quality_print_table(FILE *stream, const json_t *report)
{
    const json_t *clips = json_object_get(report, "clips");
    int name_width = (int)strlen("clip");
    for (size_t index = 0; index < json_array_size(clips); index++) {
        const int length = (int)strnlen(name_of(json_array_get(clips, index)), WIDEST_NAME);
        name_width = length > name_width ? length : name_width;
        const json_t *partners = json_object_get(json_array_get(clips, index), "partners");
        for (size_t partner = 0; partner < json_array_size(partners); partner++) {
            const json_t *name = json_object_get(json_array_get(partners, partner), "partner");
            name_width = MAX(name_width, 2 + (int)MIN(json_string_length(name), WIDEST_NAME));
        }
    }
    print_heading(stream, name_width);
    for (size_t index = 0; index < json_array_size(clips); index++) {
        const json_t *partners = json_object_get(json_array_get(clips, index), "partners");
        print_clip(stream, json_array_get(clips, index), name_width);
        for (size_t partner = 0; partner < json_array_size(partners); partner++) {
            print_clip(stream, json_array_get(partners, partner), name_width);
        }
    }
}
