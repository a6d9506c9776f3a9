#include "viewer/widgets/field.h"

#include "viewer/state/commands.h"
#include "viewer/state/keying.h"
#include "viewer/state/variations.h"
#include "viewer/widgets/parts.h"

#include <string.h>

enum { LABEL_WIDTH = 150, INDENT = 10 };

bool field_is_live(const field *line)
{
    return !line->is_showing && line->view->frame &&
           line->selection_revision == line->view->editor.selection.revision;
}

void field_set(field *line, json_t *value)
{
    if (!field_is_live(line)) {
        json_decref(value);
        return;
    }
    (value ? keying_set : command_set)(&line->view->editor, line->line->key, value);
    window_wake(line->view);
}

static void on_reset(field *line)
{
    field_set(line, NULL);
}

static void on_fold(field *line)
{
    if (!g_hash_table_remove(line->open, line->line->key)) {
        g_hash_table_add(line->open, g_strdup(line->line->key));
    }
    window_wake(line->view);
}

/* A list gains an item, and a group that is off comes on. */
static void on_add(field *line)
{
    const editor *state = &line->view->editor;
    const char *key = line->line->key;
    g_autofree char *bone = state->selection.bone == FLN_NONE
                                ? NULL
                                : character_bone_reference(state->character, state->selection.bone);
    json_t *value = form_new_item(line->line->row, bone);
    g_hash_table_add(line->open, g_strdup(key));
    if (line->line->kind == LINE_LIST) {
        json_t *list = json_deep_copy(form_given(state, key));
        list = list ? list : json_deep_copy(form_value(state, key));
        g_hash_table_add(line->open, g_strdup_printf("%s/%zu", key, json_array_size(list)));
        json_array_append_new(list, value);
        value = list;
    }
    field_set(line, value);
}

static GtkWidget *add_icon_button(field *line, GtkWidget *row, const char *icon, const char *use,
                                  void (*clicked)(field *))
{
    g_autofree char *name = g_strconcat(use, ":", line->line->key, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", use,
                                     "name", name, "focusable", false, NULL);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), line);
    return append(row, styled(button, "flat"));
}

static void build_heading(field *line, GtkWidget *row)
{
    const form_line *plan = line->line;
    GtkWidget *face = row_new(4);
    append(face,
           gtk_image_new_from_icon_name(plan->is_open ? "pan-down-symbolic" : "pan-end-symbolic"));
    append(face, line->label);
    line->controls[0] = append(face, styled(gtk_label_new(""), "dim"));
    GtkWidget *fold = g_object_new(GTK_TYPE_BUTTON, "child", face, "name", plan->key,
                                   "focus-on-click", false, NULL);
    g_signal_connect_swapped(append(row, styled(fold, "flat")), "clicked", G_CALLBACK(on_fold),
                             line);
    line->controls[1] = add_icon_button(line, row, "list-add-symbolic", "Add", on_add);
}

static void show_heading(field *line, const json_t *value)
{
    const editor *state = &line->view->editor;
    const bool is_list = line->line->kind == LINE_LIST;
    const bool is_given = form_given(state, line->line->key);
    const bool lists_colliders = strcmp(line->line->key, "/colliders") == 0;
    g_autofree char *count = g_strdup_printf("%zu", json_array_size(value));
    const size_t ignored = json_array_size(form_given(state, "/ignore_colliders"));
    const char *all = ignored > 0 ? "all but the ignored" : "all";
    set_text(line->controls[0], lists_colliders && !is_given ? all : is_list ? count : "");
    gtk_widget_set_visible(line->controls[1], is_list ? !lists_colliders : !is_given);
}

static void on_key_switch(field *line)
{
    if (field_is_live(line)) {
        keying_toggle(&line->view->editor, line->line->key);
        window_wake(line->view);
    }
}

static void add_key_switch(field *line, GtkWidget *row)
{
    g_autofree char *name = g_strconcat("Key:", line->line->key, NULL);
    line->key_switch =
        g_object_new(GTK_TYPE_BUTTON, "name", name, "tooltip-text",
                     "Add a key at this frame, or remove it", "focusable", false, NULL);
    g_signal_connect_swapped(line->key_switch, "clicked", G_CALLBACK(on_key_switch), line);
    append(row, styled(styled(line->key_switch, "flat"), "key-switch"));
}

static void show_key_switch(const field *line)
{
    GtkButton *button = GTK_BUTTON(line->key_switch);
    const char *face = keying_has_key(&line->view->editor, line->line->key) ? "◆" : "◇";
    if (g_strcmp0(gtk_button_get_label(button), face) != 0) {
        gtk_button_set_label(button, face);
    }
    set_style(line->key_switch, "keyed", line->is_keyed);
}

static void on_name(field *line)
{
    variations_toggle(&line->view->editor, line->line->key, line->line->row);
    window_wake(line->view);
}

static void offer_variations(field *line)
{
    g_autofree char *name = g_strconcat("Vary:", line->line->key, NULL);
    gtk_widget_set_tooltip_text(named(line->label, name), "Click for three variations");
    gtk_widget_set_cursor_from_name(line->label, "pointer");
    g_signal_connect_swapped(add_controller(line->label, gtk_gesture_click_new()), "released",
                             G_CALLBACK(on_name), line);
}

field *field_new(window *view, const form_line *plan, const field_kind *kind, GHashTable *open)
{
    static const field_kind heading = {"heading", build_heading, show_heading};
    const bool is_heading = plan->kind == LINE_GROUP || plan->kind == LINE_LIST;
    field *line = g_new(field, 1);
    *line = (field){.view = view,
                    .line = plan,
                    .open = open,
                    .selection_revision = view->editor.selection.revision,
                    .kind = is_heading ? &heading : kind,
                    .whole = column_new(3),
                    .label = styled(label_new(""), "key")};
    const char *unit = member_text(plan->row, "x-unit");
    g_autofree char *markup =
        g_markup_printf_escaped("%s <span size='small' alpha='60%%'>%s</span>", plan->label,
                                !unit                          ? ""
                                : strcmp(unit, "degrees") == 0 ? "°"
                                                               : unit);
    gtk_label_set_markup(GTK_LABEL(line->label), markup);
    GtkWidget *row = append(line->whole, row_new(3));
    gtk_widget_set_margin_start(row, INDENT * plan->depth);
    if (!is_heading) {
        gtk_widget_set_size_request(append(row, line->label), LABEL_WIDTH - INDENT * plan->depth,
                                    -1);
        gtk_widget_set_hexpand(line->label, false);
    }
    line->kind->build(line, row);
    if (plan->kind == LINE_VALUE && json_is_true(json_object_get(plan->row, "x-keyed"))) {
        add_key_switch(line, row);
    }
    if (plan->kind == LINE_VALUE && variations_suit(plan->row)) {
        offer_variations(line);
    }
    line->reset = plan->is_item
                      ? add_icon_button(line, row, "list-remove-symbolic", "Remove", on_reset)
                      : add_icon_button(line, row, "edit-undo-symbolic", "Reset", on_reset);
    return line;
}

void field_show(field *line)
{
    const editor *state = &line->view->editor;
    const form_line *plan = line->line;
    const bool is_given = plan->kind != LINE_COLLIDER && form_given(state, plan->key);
    const bool can_reset = plan->is_item || (is_given && !plan->is_required);
    line->is_keyed = line->key_switch && time_keys_of(form_value(state, plan->key));
    json_auto_t *now = line->is_keyed ? keying_shown(state, plan->key) : NULL;
    line->is_showing = true;
    line->kind->show(line, now ? now : form_value(state, plan->key));
    line->is_showing = false;
    if (line->key_switch) {
        show_key_switch(line);
    }
    set_style(line->label, "varied", g_strcmp0(state->variations.key, plan->key) == 0);
    set_style(line->label, "given", is_given);
    set_style(line->label, "mixed", form_is_mixed(state, plan->key));
    gtk_widget_set_opacity(line->reset, can_reset);
    gtk_widget_set_can_target(line->reset, can_reset);
}
