#include "fitting/fit_report.h"

#include "recipe/pointer.h"

#include <math.h>

/* Sums of squares over markers. */
typedef struct error_sums {
    double markers;
    double swing;
    double before;
    double baked;
    double draft;
} error_sums;

static void add_part(error_sums *sums, const fitted_part *part)
{
    const double markers = part->is_animated ? part->markers.count : 0;
    sums->markers += markers;
    sums->swing += markers * part->swing * part->swing;
    sums->before += markers * part->first_error * part->first_error;
    sums->baked += markers * part->errors.baked * part->errors.baked;
    sums->draft += markers * part->errors.draft * part->errors.draft;
}

static double share_of_swing(const error_sums *sums, double squares)
{
    return sums->swing > 0 ? round(sqrt(squares / sums->swing) * 1e4) / 1e4 : 0;
}

static double swing_of(const error_sums *sums)
{
    return sums->markers > 0 ? round_to_digits(sqrt(sums->swing / sums->markers), 3) : 0;
}

static json_t *figures(const error_sums *sums)
{
    return json_pack("{sf sf sf sf}", "swing", swing_of(sums), "error",
                     share_of_swing(sums, sums->baked), "draft_error",
                     share_of_swing(sums, sums->draft), "error_before",
                     share_of_swing(sums, sums->before));
}

static json_t *changed_settings(const fitted_part *part)
{
    json_auto_t *changed = json_object();
    return changed && dials_write(&part->set, &part->values, part->first_owner->in_force, changed)
               ? json_incref(changed)
               : NULL;
}

/* A part that starts at a variant is called by its root. */
static const char *name_of(const fitted_part *part)
{
    return pointer_item_name(part->first_owner->given);
}

static json_t *entries_of(const part_list *parts, uint32_t part)
{
    json_auto_t *entries = json_array();
    int64_t last = -1;
    for (uint32_t index = 0; index < parts->owners.count; index++) {
        if (parts->owner_parts[index] == part && parts->owners.items[index].entry != last) {
            last = parts->owners.items[index].entry;
            if (json_array_append_new(entries, json_integer(last)) != 0) {
                return NULL;
            }
        }
    }
    return json_incref(entries);
}

static json_t *describe_part(const part_list *parts, uint32_t index)
{
    const fitted_part *part = &parts->items[index];
    error_sums sums = {0};
    add_part(&sums, part);
    json_auto_t *described =
        json_pack("{ss so sb so}", "name", name_of(part), "entries", entries_of(parts, index),
                  "animated", part->is_animated, "settings", changed_settings(part));
    return json_object_update_new(described, figures(&sums)) == 0 ? json_incref(described) : NULL;
}

static double percent(const json_t *figures, const char *key)
{
    return 100 * json_number_value(json_object_get(figures, key));
}

static void tell_error(buffer *text, const json_t *figures)
{
    const double error = percent(figures, "error");
    const double draft = percent(figures, "draft_error");
    buffer_format(text, "error %.1f%% of a swing of %.3g cm (was %.0f%%", error,
                  percent(figures, "swing"), percent(figures, "error_before"));
    if (draft < 0.8 * error - 0.1) {
        buffer_format(text, "; %.1f%% as a draft", draft);
    }
    buffer_text(text, ")");
}

static void tell_part(buffer *text, const json_t *part)
{
    const size_t others = json_array_size(json_object_get(part, "entries")) - 1;
    buffer_format(text, "%s", json_string_value(json_object_get(part, "name")));
    if (others > 0) {
        buffer_format(text, " and %zu more", others);
    }
    buffer_text(text, ": ");
    if (json_is_true(json_object_get(part, "animated"))) {
        tell_error(text, part);
        buffer_text(text,
                    percent(part, "error") > 90 ? "; the body does not cause this motion" : "");
    } else {
        buffer_text(text, "not animated, so left as it was");
    }
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (json_object_get(part, "settings"), key, value) {
        buffer_format(text, "\n  %s: ", key);
        json_write(text, value, JSON_ONE_LINE);
    }
    buffer_text(text, "\n");
}

static json_t *tell(const json_t *report, const fln_context *context)
{
    SCRATCH_BUFFER(text, context);
    size_t index = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(report, "chains"), index, item) {
        tell_part(&text, item);
    }
    json_array_foreach (json_object_get(report, "clips"), index, item) {
        buffer_format(&text, "%s%s", index ? ", " : "Fitted to ", json_string_value(item));
    }
    buffer_text(&text, json_is_true(json_object_get(report, "posed"))
                           ? ", about the chains' mean pose: "
                           : ": ");
    tell_error(&text, report);
    return text.failed ? NULL : json_string(text.data);
}

json_t *fit_report(const part_list *parts, const shot_list *shots)
{
    error_sums sums = {0};
    json_auto_t *lists = json_pack("{sb s[] s[]}", "posed", shots->is_posed, "clips", "chains");
    bool is_whole = true;
    for (uint32_t index = 0; is_whole && index < shots->count; index++) {
        is_whole = json_array_append_new(json_object_get(lists, "clips"),
                                         json_string(shots->items[index].given->name)) == 0;
    }
    for (uint32_t index = 0; is_whole && index < parts->count; index++) {
        add_part(&sums, &parts->items[index]);
        is_whole = json_array_append_new(json_object_get(lists, "chains"),
                                         describe_part(parts, index)) == 0;
    }
    json_auto_t *report = figures(&sums);
    is_whole = is_whole && json_object_update(report, lists) == 0 &&
               json_object_set_new(report, "text", tell(report, parts->recipe->base.context)) == 0;
    return is_whole ? json_incref(report) : NULL;
}
