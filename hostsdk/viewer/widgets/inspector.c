/* The settings panel: the selection's fields, and the help of the one under the pointer. */
#include "viewer/widgets/field.h"
#include "viewer/widgets/panes.h"
#include "viewer/widgets/parts.h"

#include <string.h>

enum { PANEL_WIDTH = 380, HELP_HEIGHT = 92 };

static const char first_steps[] =
    "Click a chain or a collider, in the view or in the list, to tune it while the clip plays.\n\n"
    "To add one, pick a bone under Bones. Automatic Set-up finds hair, skirts and tails by "
    "itself.\n\n"
    "Red frames on the timeline fail the quality check. F1 lists the mouse and keys.";

typedef struct inspector {
    window *view;
    GtkWidget *title;
    GtkWidget *subtitle;
    GtkWidget *guide; /* stands in for the fields */
    GtkWidget *form;
    GtkWidget *help;
    GArray *plan;
    GPtrArray *fields;
    GHashTable *open;
    unsigned selection_revision;
    /* What the fields last showed. A refused value changes only the number of notices. */
    guint64 revision;
    bool was_in_gesture;
    int frame;
    guint varied; /* a hash of the key whose variations are shown */
} inspector;

static const json_t *section_row(const window *view)
{
    return json_object_get(json_object_get(view->schema, "properties"),
                           view->editor.selection.section);
}

static void show_section_help(inspector *panel)
{
    const char *help = member_text(section_row(panel->view), "description");
    const bool has_fields = panel->plan->len > 0;
    set_text(panel->help, help && has_fields ? help : "");
    set_text(panel->guide, help ? help : first_steps);
    gtk_widget_set_visible(panel->guide, !has_fields);
}

static void on_point(field *line, double x G_GNUC_UNUSED, double y G_GNUC_UNUSED)
{
    const inspector *panel = g_object_get_data(G_OBJECT(line->whole), "inspector");
    g_autofree char *help = form_help(&line->view->editor, line->line->row, line->line->key);
    set_text(panel->help, help);
}

static void remove_fields(inspector *panel)
{
    for (guint i = 0; i < panel->fields->len; i++) {
        field *line = panel->fields->pdata[i];
        line->is_showing = true;
        gtk_box_remove(GTK_BOX(panel->form), line->whole);
    }
    g_ptr_array_set_size(panel->fields, 0);
}

static void rebuild(inspector *panel, GArray *plan)
{
    window *view = panel->view;
    GtkWidget *focus = gtk_window_get_focus(view->frame);
    if (focus && gtk_widget_is_ancestor(focus, panel->form)) {
        gtk_widget_grab_focus(view->viewport);
    }
    remove_fields(panel);
    g_array_unref(panel->plan);
    panel->plan = g_array_ref(plan);
    for (guint i = 0; i < plan->len; i++) {
        const form_line *planned = &g_array_index(plan, form_line, i);
        field *line = field_new(view, planned, field_kind_for(planned), panel->open);
        g_ptr_array_add(panel->fields, line);
        g_object_set_data(G_OBJECT(append(panel->form, line->whole)), "inspector", panel);
        g_signal_connect_swapped(add_controller(line->whole, gtk_event_controller_motion_new()),
                                 "motion", G_CALLBACK(on_point), line);
    }
    show_section_help(panel);
}

static void show_heading(const inspector *panel, const editor *state)
{
    const selection *chosen = &state->selection;
    const guint count = chosen->items->len;
    const bool is_bare_bone = !*chosen->section && chosen->bone != FLN_NONE;
    g_autofree char *section = form_label(chosen->section);
    g_autofree char *title = count > 1      ? g_strdup_printf("%u %s", count, chosen->section)
                             : count == 1   ? form_item_name(form_given(state, ""))
                             : is_bare_bone ? g_strdup(state->character->bones.names[chosen->bone])
                                            : g_strdup(*section ? section : "Nothing selected");
    const bool is_overridden = panel->plan->len > 0 && form_is_overridden(state);
    set_text(panel->title, title);
    set_text(panel->subtitle, is_overridden  ? "This clip overrides some of these settings"
                              : count > 1    ? "Changes apply to all of them"
                              : count == 1   ? section
                              : is_bare_bone ? "A bone that does not swing"
                                             : "");
    set_style(panel->subtitle, "caution", is_overridden);
}

static void follow_playhead(inspector *panel, int frame)
{
    for (guint i = 0; panel->frame != frame && i < panel->fields->len; i++) {
        field *line = panel->fields->pdata[i];
        if (line->is_keyed) {
            field_show(line);
        }
    }
    panel->frame = frame;
}

static void refresh(window *view, void *pane)
{
    inspector *panel = pane;
    const editor *state = &view->editor;
    const guint64 revision = window_revision(view) + state->notices->len +
                             ((guint64)g_hash_table_size(panel->open) << 52) +
                             ((guint64)(state->player.clip + 1) << 28);
    const guint varied = state->variations.key ? g_str_hash(state->variations.key) : 0;
    if (panel->revision == revision && panel->was_in_gesture == state->document.in_gesture &&
        panel->varied == varied) {
        follow_playhead(panel, playhead_frame(&state->player.head));
        return;
    }
    panel->revision = revision;
    panel->varied = varied;
    panel->frame = playhead_frame(&state->player.head);
    panel->was_in_gesture = state->document.in_gesture;
    g_autoptr(GArray) plan = form_plan(state, view->schema, panel->open);
    if (!form_plans_equal(plan, panel->plan) ||
        panel->selection_revision != state->selection.revision) {
        panel->selection_revision = state->selection.revision;
        rebuild(panel, plan);
    }
    show_heading(panel, state);
    for (guint i = 0; i < panel->fields->len; i++) {
        field_show(panel->fields->pdata[i]);
    }
}

static void free_inspector(void *data)
{
    inspector *panel = data;
    g_ptr_array_unref(panel->fields);
    g_array_unref(panel->plan);
    g_hash_table_unref(panel->open);
    g_free(panel);
}

GtkWidget *inspector_new(window *view)
{
    inspector *panel = g_new(inspector, 1);
    *panel = (inspector){
        .view = view,
        .title = named(styled(label_new(""), "heading-text"), "selection"),
        .subtitle = styled(label_new(""), "dim"),
        .guide = styled(styled(paragraph_new(""), "dim"), "panel-heading"),
        .form = styled(column_new(3), "form"),
        .help = named(paragraph_new(""), "help-text"),
        .plan = g_array_new(false, false, sizeof(form_line)),
        .fields = g_ptr_array_new_with_free_func(g_free),
        .open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    window_add_pane(view, refresh, panel, free_inspector);
    GtkWidget *whole = column_new(0);
    g_object_set(whole, "width-request", PANEL_WIDTH, "hexpand", false, NULL);
    GtkWidget *heading = append(whole, styled(column_new(2), "panel-heading"));
    append(heading, panel->title);
    append(heading, panel->subtitle);
    append(whole, panel->guide);
    append(whole, scroller_new(panel->form));
    g_object_set(append(whole, scroller_new(styled(panel->help, "help"))), "vexpand", false,
                 "height-request", HELP_HEIGHT, NULL);
    return whole;
}
