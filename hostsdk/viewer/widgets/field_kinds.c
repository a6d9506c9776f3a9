/* The controls for each kind of plain value. */
#include "viewer/state/commands.h"
#include "viewer/state/keying.h"
#include "viewer/widgets/field.h"
#include "viewer/widgets/number_box.h"
#include "viewer/widgets/parts.h"
#include "viewer/widgets/text_box.h"

#include <string.h>

/* Where an unset vector of lengths starts from, as a share of the character's size. */
static const float USUAL_LENGTH = 0.1F;

static GtkWidget *add_control(field *line, GtkWidget *row, GtkWidget *control)
{
    line->controls[0] = append(row, expanding(named(control, line->line->key)));
    return control;
}

static void on_number(void *line, GtkWidget *box G_GNUC_UNUSED, json_t *value)
{
    field_set(line, value);
}

static void build_number(field *line, GtkWidget *row)
{
    add_control(line, row, number_box_new(line->view, line->line->row, on_number, line));
}

static void show_number(field *line, const json_t *value)
{
    number_box_show(line->controls[0], value);
}

static void on_component(void *data, GtkWidget *box, json_t *value)
{
    field *line = data;
    const editor *state = &line->view->editor;
    json_auto_t *old = keying_shown(state, line->line->key);
    const float size = state->character->size;
    const bool is_size = form_drag_range(line->line->row, 0, size).minimum >= 0;
    json_t *vector = json_is_array(old)
                         ? json_deep_copy(old)
                         : vector_to_json(glms_vec3_broadcast(is_size ? USUAL_LENGTH * size : 0),
                                          step_for(size, 3));
    const size_t axis = box == line->controls[0] ? 0 : box == line->controls[1] ? 1 : 2;
    json_array_set_new(vector, axis, value ? value : json_integer(0));
    field_set(line, vector);
}

static void build_vector(field *line, GtkWidget *row)
{
    for (int axis = 0; axis < 3; axis++) {
        g_autofree char *name = g_strdup_printf("%s/%d", line->line->key, axis);
        GtkWidget *box = number_box_new(line->view, line->line->row, on_component, line);
        line->controls[axis] = append(row, styled(named(box, name), "component"));
    }
}

static void show_vector(field *line, const json_t *value)
{
    for (size_t axis = 0; axis < 3; axis++) {
        number_box_show(line->controls[axis], json_array_get(value, axis));
    }
}

static void on_toggled(GtkCheckButton *check, field *line)
{
    const form_line *plan = line->line;
    const bool on = gtk_check_button_get_active(check);
    if (plan->kind != LINE_COLLIDER) {
        field_set(line, json_boolean(on));
    } else if (field_is_live(line)) {
        json_auto_t *settings = form_meeting_settings(&line->view->editor, plan->label, on);
        command_set_keys(&line->view->editor, settings, "Change Colliders");
        window_wake(line->view);
    }
}

static void build_check(field *line, GtkWidget *row)
{
    GtkWidget *check = add_control(line, row, gtk_check_button_new());
    gtk_widget_set_focus_on_click(check, false);
    g_signal_connect(check, "toggled", G_CALLBACK(on_toggled), line);
}

static void show_check(field *line, const json_t *value)
{
    const form_line *plan = line->line;
    gtk_check_button_set_active(GTK_CHECK_BUTTON(line->controls[0]),
                                plan->kind == LINE_COLLIDER
                                    ? form_meets_collider(&line->view->editor, plan->label)
                                    : json_is_true(value));
}

static const json_t *choices_of(const field *line)
{
    return json_object_get(form_item(line->line->row), "enum");
}

static void on_chosen(field *line)
{
    const guint place = gtk_drop_down_get_selected(GTK_DROP_DOWN(line->controls[0]));
    json_t *choice = json_array_get(choices_of(line), place);
    if (!choice || !field_is_live(line)) {
        return;
    }
    if (strcmp(line->line->key, "/preset") == 0) {
        command_apply_preset(&line->view->editor, line->line->row, json_string_value(choice));
        window_wake(line->view);
    } else {
        field_set(line, json_incref(choice));
    }
}

static void build_choice(field *line, GtkWidget *row)
{
    GtkStringList *names = gtk_string_list_new(NULL);
    for (size_t i = 0; i < json_array_size(choices_of(line)); i++) {
        gtk_string_list_append(names, json_string_value(json_array_get(choices_of(line), i)));
    }
    GtkWidget *menu = add_control(line, row, gtk_drop_down_new(G_LIST_MODEL(names), NULL));
    g_signal_connect_swapped(menu, "notify::selected", G_CALLBACK(on_chosen), line);
}

static void show_choice(field *line, const json_t *value)
{
    gtk_drop_down_set_selected(GTK_DROP_DOWN(line->controls[0]),
                               (guint)list_find(choices_of(line), json_string_value(value)));
}

static void on_text(void *line, const char *text)
{
    field_set(line, *text ? json_string(text) : NULL);
}

static void build_text(field *line, GtkWidget *row)
{
    add_control(line, row, text_box_new(line->view, on_text, line));
}

static void build_bone(field *line, GtkWidget *row)
{
    build_text(line, row);
    text_box_complete_bones(line->controls[0]);
}

static void show_text(field *line, const json_t *value)
{
    text_box_show(line->controls[0], json_is_string(value) ? json_string_value(value) : "");
}

/* Text that is not JSON goes to the plugin as a string, whose error then says what is expected. */
static void on_json(void *line, const char *text)
{
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    field_set(line, value ? value : json_string(text));
}

static void build_json(field *line, GtkWidget *row)
{
    add_control(line, row, text_box_new(line->view, on_json, line));
}

static void show_json(field *line, const json_t *value)
{
    g_autofree char *text = value_to_text(value);
    text_box_show(line->controls[0], text);
}

static void on_colour(GtkColorChooser *button, field *line)
{
    GdkRGBA colour;
    gtk_color_chooser_get_rgba(button, &colour);
    const float parts[] = {colour.red, colour.green, colour.blue, colour.alpha};
    g_autoptr(GString) text = g_string_new("#");
    for (size_t i = 0; i < (colour.alpha < 1 ? 4U : 3U); i++) {
        g_string_append_printf(text, "%02lx", lroundf(255 * parts[i]));
    }
    field_set(line, json_string(text->str));
}

static void build_colour(field *line, GtkWidget *row)
{
    GtkWidget *button = add_control(line, row, gtk_color_button_new());
    g_object_set(button, "use-alpha", true, "show-editor", true, "modal", true, NULL);
    g_signal_connect(button, "color-set", G_CALLBACK(on_colour), line);
}

static void show_colour(field *line, const json_t *value)
{
    /* A list of numbers is linear light. */
    const vec3s light = glms_vec3_clamp(vector_from_json(value), 0, 1);
    GdkRGBA colour = {powf(light.x, 1 / 2.2F), powf(light.y, 1 / 2.2F), powf(light.z, 1 / 2.2F), 1};
    if (json_is_string(value)) {
        gdk_rgba_parse(&colour, json_string_value(value));
    }
    gtk_color_chooser_set_rgba(GTK_COLOR_CHOOSER(line->controls[0]), &colour);
}

const field_kind *field_kind_for(const form_line *line)
{
    static const field_kind check = {"boolean", build_check, show_check};
    static const field_kind plain[] = {
        {"integer", build_number, show_number}, {"number", build_number, show_number},
        {"vector", build_vector, show_vector},  {"choice", build_choice, show_choice},
        {"text", build_text, show_text},        {"bone", build_bone, show_text},
        {"color", build_colour, show_colour},
    };
    /* Also for a kind that a newer plugin brings. */
    static const field_kind raw = {"edits", build_json, show_json};
    if (line->kind == LINE_COLLIDER || member_is(line->row, "x-kind", check.name)) {
        return &check;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++) {
        if (member_is(line->row, "x-kind", plain[i].name)) {
            return &plain[i];
        }
    }
    return member_is(line->row, "x-kind", curved_field.name)  ? &curved_field
           : member_is(line->row, "x-kind", keyed_field.name) ? &keyed_field
                                                              : &raw;
}
