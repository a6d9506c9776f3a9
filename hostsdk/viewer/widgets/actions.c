#include "viewer/widgets/actions.h"

#include "viewer/widgets/action.h"
#include "viewer/widgets/parts.h"

#include <string.h>

static const action *find_action(const char *name)
{
    const action *entry = action_table;
    while (entry->name && strcmp(entry->name, name) != 0) {
        entry++;
    }
    g_assert(entry->name);
    return entry;
}

static bool is_enabled(const window *view, const action *entry)
{
    return !entry->is_enabled || entry->is_enabled(&view->editor, entry->which);
}

static void run(window *view, const action *entry)
{
    if (is_enabled(view, entry)) {
        entry->run(view, entry->which);
        window_wake(view);
    }
}

static void on_activate(GAction *activated, GVariant *parameter G_GNUC_UNUSED, window *view)
{
    run(view, find_action(g_action_get_name(activated)));
}

static const action *action_for_key(GdkEvent *event)
{
    for (const action *entry = action_table; entry->name; entry++) {
        guint key = 0;
        GdkModifierType modifiers = 0;
        if (entry->keys && gtk_accelerator_parse(entry->keys, &key, &modifiers) &&
            gdk_key_event_matches(event, key, modifiers) != GDK_KEY_MATCH_NONE) {
            return entry;
        }
    }
    return NULL;
}

/* Keys work wherever the focus is, but for what a menu or a line of text needs for itself. */
static gboolean on_key(GtkEventController *keys, guint key G_GNUC_UNUSED, guint code G_GNUC_UNUSED,
                       GdkModifierType modifiers, window *view)
{
    const action *entry = action_for_key(gtk_event_controller_get_current_event(keys));
    GtkWidget *focus = gtk_window_get_focus(view->frame);
    const bool in_menu = focus && gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER);
    const bool typing = GTK_IS_EDITABLE(focus);
    if (!entry || in_menu || view->is_asking || (typing && !(modifiers & GDK_CONTROL_MASK))) {
        return false;
    }
    if (typing) {
        gtk_widget_grab_focus(view->viewport);
    }
    run(view, entry);
    return true;
}

static void refresh(window *view, void *pane G_GNUC_UNUSED)
{
    for (const action *entry = action_table; entry->name; entry++) {
        GSimpleAction *shown =
            G_SIMPLE_ACTION(g_action_map_lookup_action(view->actions, entry->name));
        g_simple_action_set_enabled(shown, is_enabled(view, entry));
        if (entry->is_on) {
            const bool on = entry->is_on(&view->editor, entry->which);
            g_simple_action_set_state(shown, g_variant_new_boolean(on));
        }
    }
}

void actions_attach(window *view)
{
    view->actions = G_ACTION_MAP(g_simple_action_group_new());
    for (const action *entry = action_table; entry->name; entry++) {
        g_autoptr(GSimpleAction) made = g_simple_action_new_stateful(
            entry->name, NULL, entry->is_on ? g_variant_new_boolean(false) : NULL);
        g_signal_connect(made, "activate", G_CALLBACK(on_activate), view);
        g_action_map_add_action(view->actions, G_ACTION(made));
    }
    GtkWidget *frame = GTK_WIDGET(view->frame);
    gtk_widget_insert_action_group(frame, "view", G_ACTION_GROUP(view->actions));
    GtkEventController *keys = add_controller(frame, gtk_event_controller_key_new());
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect(keys, "key-pressed", G_CALLBACK(on_key), view);
    window_add_pane(view, refresh, NULL, NULL);
}

static const char *face_property(const char *face)
{
    return g_str_has_suffix(face, "-symbolic") ? "icon-name" : "label";
}

GtkWidget *action_button(const char *name, const char *face)
{
    const action *entry = find_action(name);
    g_autofree char *detailed = g_strconcat("view.", name, NULL);
    g_autofree char *keys = entry->keys ? keys_label(entry->keys) : NULL;
    g_autofree char *tip = g_strconcat(entry->title, keys ? "  (" : NULL, keys, ")", NULL);
    return g_object_new(entry->is_on ? GTK_TYPE_TOGGLE_BUTTON : GTK_TYPE_BUTTON,
                        face_property(face), face, "action-name", detailed, "tooltip-text", tip,
                        "name", name, "focus-on-click", false, "valign", GTK_ALIGN_CENTER, NULL);
}

static void append_item(GMenu *section, const action *entry)
{
    g_autofree char *detailed = g_strconcat("view.", entry->name, NULL);
    g_autoptr(GMenuItem) item = g_menu_item_new(entry->title, detailed);
    if (entry->keys) {
        g_menu_item_set_attribute(item, "accel", "s", entry->keys);
    }
    g_menu_append_item(section, item);
}

GtkWidget *action_menu(const char *face, const char *const *names)
{
    g_autoptr(GMenu) menu = g_menu_new();
    while (*names) {
        g_autoptr(GMenu) section = g_menu_new();
        for (; *names && **names; names++) {
            append_item(section, find_action(*names));
        }
        names += *names != NULL;
        g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
    }
    return g_object_new(GTK_TYPE_MENU_BUTTON, face_property(face), face, "menu-model", menu, "name",
                        face, "focus-on-click", false, "valign", GTK_ALIGN_CENTER, NULL);
}
