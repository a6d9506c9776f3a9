#include "viewer/widgets/text_box.h"

#include "viewer/widgets/parts.h"

#include <string.h>

typedef struct text_box {
    window *view;
    text_changed changed;
    void *owner;
    GtkEditable *entry;
    char *shown;
} text_box;

static text_box *box_of(GtkWidget *entry)
{
    return g_object_get_data(G_OBJECT(entry), "text");
}

static void free_box(void *data)
{
    g_free(((text_box *)data)->shown);
    g_free(data);
}

/* The old text goes back, and stays if the new one is refused. */
static void on_leave(text_box *box)
{
    g_autofree char *typed = g_strdup(gtk_editable_get_text(box->entry));
    gtk_editable_select_region(box->entry, 0, 0);
    if (strcmp(typed, box->shown) != 0) {
        gtk_editable_set_text(box->entry, box->shown);
        box->changed(box->owner, typed);
    }
}

static void stop_typing(text_box *box)
{
    on_leave(box);
    gtk_widget_grab_focus(box->view->viewport);
}

static gboolean on_key(text_box *box, guint key)
{
    if (key == GDK_KEY_Escape) {
        gtk_editable_set_text(box->entry, box->shown);
        stop_typing(box);
    }
    return key == GDK_KEY_Escape;
}

GtkWidget *text_box_new(window *view, text_changed changed, void *owner)
{
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "width-chars", 1, "max-width-chars", 1, "hexpand", true, NULL);
    text_box *box = g_new(text_box, 1);
    *box = (text_box){view, changed, owner, GTK_EDITABLE(entry), g_strdup("")};
    g_object_set_data_full(G_OBJECT(entry), "text", box, free_box);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(stop_typing), box);
    g_signal_connect_swapped(add_controller(entry, gtk_event_controller_focus_new()), "leave",
                             G_CALLBACK(on_leave), box);
    g_signal_connect_swapped(add_controller(entry, gtk_event_controller_key_new()), "key-pressed",
                             G_CALLBACK(on_key), box);
    return entry;
}

bool text_box_is_typed_in(GtkWidget *entry)
{
    GtkWindow *frame = box_of(entry)->view->frame;
    GtkWidget *focus = frame ? gtk_window_get_focus(frame) : NULL;
    return focus && gtk_widget_is_ancestor(focus, entry);
}

void text_box_show(GtkWidget *entry, const char *text)
{
    text_box *box = box_of(entry);
    if (strcmp(text, box->shown) == 0) {
        return;
    }
    if (strcmp(gtk_editable_get_text(box->entry), box->shown) == 0) {
        gtk_editable_set_text(box->entry, text);
    }
    g_free(box->shown);
    box->shown = g_strdup(text);
}

static gboolean matches_bone(GtkEntryCompletion *completion, const char *typed, GtkTreeIter *row,
                             void *data G_GNUC_UNUSED)
{
    g_autofree char *key = NULL;
    g_autofree char *wanted = search_key(typed);
    gtk_tree_model_get(gtk_entry_completion_get_model(completion), row, 1, &key, -1);
    return strstr(key, wanted) != NULL;
}

/* Only once the box is entered, since a panel may have many and a rig thousands of bones. */
static void list_bones(text_box *box)
{
    const character *model = box->view->editor.character;
    if (gtk_entry_get_completion(GTK_ENTRY(box->entry))) {
        return;
    }
    g_autoptr(GtkListStore) bones = gtk_list_store_new(2, G_TYPE_STRING, G_TYPE_STRING);
    for (int32_t bone = 0; bone < (int32_t)model->bones.bone_count; bone++) {
        g_autofree char *reference = character_bone_reference(model, bone);
        gtk_list_store_insert_with_values(bones, NULL, -1, 0, reference, 1,
                                          model->search_keys[bone], -1);
    }
    g_autoptr(GtkEntryCompletion) completion = gtk_entry_completion_new();
    gtk_entry_completion_set_model(completion, GTK_TREE_MODEL(bones));
    gtk_entry_completion_set_text_column(completion, 0);
    gtk_entry_completion_set_match_func(completion, matches_bone, NULL, NULL);
    gtk_entry_completion_set_popup_single_match(completion, true);
    gtk_entry_set_completion(GTK_ENTRY(box->entry), completion);
}

/* A bone's name is replaced, not edited, so the first click selects it whole. */
static void select_on_entering(GtkGesture *click, int count G_GNUC_UNUSED, double x G_GNUC_UNUSED,
                               double y G_GNUC_UNUSED, GtkWidget *entry)
{
    if (!text_box_is_typed_in(entry)) {
        gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
        gtk_widget_grab_focus(entry);
    }
}

void text_box_complete_bones(GtkWidget *entry)
{
    GtkEventController *click = add_controller(entry, gtk_gesture_click_new());
    gtk_event_controller_set_propagation_phase(click, GTK_PHASE_CAPTURE);
    g_signal_connect(click, "pressed", G_CALLBACK(select_on_entering), entry);
    g_signal_connect_swapped(add_controller(entry, gtk_event_controller_focus_new()), "enter",
                             G_CALLBACK(list_bones), box_of(entry));
}
