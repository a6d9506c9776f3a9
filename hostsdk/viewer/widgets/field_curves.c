/* The two kinds of number that can vary: a value times a curve along the chain or over a particle's
 * life, and keys over the clip's time. */
#include "viewer/state/commands.h"
#include "viewer/state/keying.h"
#include "viewer/widgets/curve_editor.h"
#include "viewer/widgets/field.h"
#include "viewer/widgets/number_box.h"
#include "viewer/widgets/parts.h"

enum { NUMBER, SWITCH, GRAPH };

static const json_t *value_of(const field *line)
{
    return form_value(&line->view->editor, line->line->key);
}

static void build(field *line, GtkWidget *row, number_changed on_number, void (*on_switch)(field *),
                  curve_changed on_points)
{
    const char *key = line->line->key;
    g_autofree char *switch_name = g_strconcat("Curve:", key, NULL);
    g_autofree char *graph_name = g_strconcat("Graph:", key, NULL);
    line->controls[NUMBER] =
        append(row, named(number_box_new(line->view, line->line->row, on_number, line), key));
    GtkWidget *toggle =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", "∿", "name", switch_name, "tooltip-text",
                     "Vary it with a curve", "focusable", false, NULL);
    line->controls[SWITCH] = append(row, styled(styled(toggle, "flat"), "curve-switch"));
    g_signal_connect_swapped(toggle, "toggled", G_CALLBACK(on_switch), line);
    line->controls[GRAPH] =
        append(line->whole,
               styled(named(curve_editor_new(line->view, on_points, line), graph_name), "graph"));
}

static void show_switch(const field *line, bool on)
{
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(line->controls[SWITCH]), on);
    gtk_widget_set_visible(line->controls[GRAPH], on);
}

/* NULL for a default that follows the rig's size. */
static json_t *base_of(const json_t *value)
{
    const json_t *base = json_is_object(value) ? json_object_get(value, "value") : value;
    return json_is_null(base) ? NULL : json_deep_copy(base);
}

static json_t *curve_of(const json_t *value)
{
    return json_deep_copy(json_object_get(value, "curve"));
}

/* Takes both, which may be NULL. */
static json_t *curved_value(json_t *base, json_t *points)
{
    return points ? json_pack("{so* so}", "value", base, "curve", points) : base;
}

static void on_base(void *line, GtkWidget *box G_GNUC_UNUSED, json_t *base)
{
    field_set(line, curved_value(base, curve_of(value_of(line))));
}

static void on_curve(void *line, json_t *points)
{
    field_set(line, curved_value(base_of(value_of(line)), points));
}

static void on_curve_switch(field *line)
{
    const bool on = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(line->controls[SWITCH]));
    on_curve(line, on ? json_pack("[[ii][ii]]", 0, 1, 1, 1) : NULL);
}

static void build_curved(field *line, GtkWidget *row)
{
    build(line, row, on_base, on_curve_switch, on_curve);
}

static void show_curved(field *line, const json_t *value)
{
    json_auto_t *base = base_of(value);
    const json_t *points = json_object_get(value, "curve");
    number_box_show(line->controls[NUMBER], base);
    show_switch(line, points);
    if (points) {
        curve_box box = curve_box_around(points, (curve_box){1, 0, 1});
        /* Room above the highest point, so that each drag can take it farther. */
        box.y_high = 2 * floor(box.y_high / 2 + 1);
        const bool over_life = selection_has(&line->view->editor.selection, "effects", -1);
        curve_editor_show(line->controls[GRAPH], points, box, over_life ? "birth" : "root",
                          over_life ? "death" : "tip");
    }
}

static double timeline_length(const field *line)
{
    const double duration = line->view->editor.player.head.duration;
    return duration > 0 ? duration : 1;
}

static void on_keys(void *line, json_t *points)
{
    field_set(line, points);
}

static void on_constant(void *line, GtkWidget *box G_GNUC_UNUSED, json_t *value)
{
    field_set(line, value);
}

static void on_keys_switch(field *line)
{
    json_t *value = (json_t *)value_of(line);
    if (!json_is_array(value)) {
        field_set(line, json_pack("[[iO][oO]]", 0, value,
                                  number_to_json(timeline_length(line), 0.01), value));
    } else if (field_is_live(line)) {
        command_set(&line->view->editor, line->line->key, json_deep_copy(value_at(value, "/0/1")));
        window_wake(line->view);
    }
}

static void build_keyed(field *line, GtkWidget *row)
{
    build(line, row, on_constant, on_keys_switch, on_keys);
}

static void show_keyed(field *line, const json_t *now)
{
    json_auto_t *value = setting_in_seconds(value_of(line), keying_clock(&line->view->editor));
    const bool has_keys = json_is_array(value);
    number_box_show(line->controls[NUMBER], now);
    show_switch(line, has_keys);
    if (has_keys) {
        const curve_box used = curve_box_around(value, (curve_box){timeline_length(line)});
        const drag_range range = form_drag_range(line->line->row, fmax(used.y_high, -used.y_low),
                                                 line->view->editor.character->size);
        g_autofree char *end = g_strdup_printf("%.3g s", used.x_end);
        curve_editor_show(line->controls[GRAPH], value,
                          (curve_box){used.x_end, range.low, range.high}, "0 s", end);
    }
}

const field_kind curved_field = {"curved", build_curved, show_curved};
const field_kind keyed_field = {"keys", build_keyed, show_keyed};
