/* The lists on the left: the recipe's outline, the bones and the clips. */
#include "viewer/state/commands.h"
#include "viewer/widgets/actions.h"
#include "viewer/widgets/panes.h"
#include "viewer/widgets/parts.h"
#include "viewer/widgets/row_list.h"

enum { SIDEBAR_WIDTH = 270, CLIPS_HEIGHT = 190 };

static GArray *list_outline(const window *view, const char *search G_GNUC_UNUSED,
                            GHashTable *toggled)
{
    return listing_outline(&view->editor, view->schema, toggled);
}

static GArray *list_bones(const window *view, const char *search, GHashTable *toggled)
{
    return listing_bones(&view->editor, search, toggled);
}

static GArray *list_clips(const window *view, const char *search, GHashTable *toggled G_GNUC_UNUSED)
{
    return listing_clips(&view->editor, search);
}

static void select_bone(editor *state, const GArray *rows G_GNUC_UNUSED, const listed_row *leading)
{
    command_select_bone(state, leading->index);
}

static void select_clip(editor *state, const GArray *rows G_GNUC_UNUSED, const listed_row *leading)
{
    editor_set_clip(state, leading->index);
}

static GtkWidget *add_search(GtkWidget *page, const char *name, const char *prompt)
{
    return append(append(page, styled(row_new(6), "bar")),
                  g_object_new(GTK_TYPE_SEARCH_ENTRY, "name", name, "placeholder-text", prompt,
                               "hexpand", true, NULL));
}

static GtkWidget *outline_page(window *view)
{
    static const row_list_kind kind = {"outline", true, list_outline, listing_select_outline};
    static const char *const additions[] = {"add-chain",
                                            "link",
                                            "link-bones",
                                            "",
                                            "add-sphere",
                                            "add-capsule",
                                            "add-box",
                                            "add-plane",
                                            "",
                                            "add-prop",
                                            "add-partner",
                                            "",
                                            "add-confetti",
                                            "add-spheres",
                                            "add-dissolve",
                                            "",
                                            "add-override",
                                            NULL};
    GtkWidget *page = column_new(0);
    gtk_widget_set_margin_top(append(page, row_list_new(view, &kind, NULL)), 4);
    GtkWidget *buttons = append(page, styled(row_new(6), "bar"));
    append(buttons, action_menu("Add", additions));
    append(buttons, action_button("remove", "Remove"));
    return page;
}

static GtkWidget *bone_page(window *view)
{
    static const row_list_kind kind = {"bone", false, list_bones, select_bone};
    static const char *const shapes[] = {"add-sphere", "add-capsule", "add-box", "add-plane", NULL};
    GtkWidget *page = column_new(0);
    view->bone_search = add_search(page, "bone-search", "Find a bone");
    append(page, row_list_new(view, &kind, view->bone_search));
    GtkWidget *buttons = append(page, styled(row_new(6), "bar"));
    append(buttons, action_button("add-chain", "Chain Root"));
    append(buttons, action_button("exclude", "Exclude"));
    append(buttons, action_menu("Collider", shapes));
    return page;
}

static GtkWidget *clip_page(window *view)
{
    static const row_list_kind kind = {"clip", false, list_clips, select_clip};
    GtkWidget *page = column_new(0);
    GtkWidget *search = add_search(page, "clip-search", "Find a clip");
    append(gtk_widget_get_parent(search), action_button("check", "Check All"));
    append(page, row_list_new(view, &kind, search));
    gtk_widget_set_size_request(page, SIDEBAR_WIDTH, CLIPS_HEIGHT);
    return page;
}

static void add_page(window *view, GtkWidget *page, const char *title)
{
    GtkNotebook *pages = GTK_NOTEBOOK(view->side_pages);
    gtk_notebook_append_page(pages, page, named(gtk_label_new(title), title));
    g_object_set(gtk_notebook_get_page(pages, page), "tab-expand", true, NULL);
}

GtkWidget *sidebar_new(window *view)
{
    view->side_pages = g_object_new(GTK_TYPE_NOTEBOOK, "show-border", false, NULL);
    g_signal_connect_swapped(view->side_pages, "switch-page", G_CALLBACK(window_wake), view);
    add_page(view, outline_page(view), "Recipe");
    add_page(view, bone_page(view), "Bones");
    GtkWidget *whole = split_new(view->side_pages, clip_page(view), true);
    g_object_set(whole, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", false, NULL);
    return whole;
}
