#include "viewer/widgets/row_list.h"

#include "viewer/widgets/parts.h"

enum { INDENT = 10, DEEPEST_INDENT = 12 };

typedef struct row_list {
    window *view;
    const row_list_kind *kind;
    GtkWidget *search;
    GtkWidget *list_view;
    GtkStringList *places; /* as many empty strings as there are rows */
    GtkSelectionModel *selection;
    GArray *rows;
    GHashTable *toggled;
    guint64 revision; /* 0 when the rows must be listed again */
    unsigned character_revision;
    int32_t clip;
    bool is_refreshing;
} row_list;

static listed_row *row_at(const GArray *rows, guint place)
{
    return &g_array_index(rows, listed_row, place);
}

static void relist(row_list *list)
{
    list->revision = 0;
    window_wake(list->view);
}

static void on_fold(GtkGesture *click, int count G_GNUC_UNUSED, double x G_GNUC_UNUSED,
                    double y G_GNUC_UNUSED, GtkListItem *item)
{
    row_list *list = g_object_get_data(G_OBJECT(item), "list");
    const listed_row *row = row_at(list->rows, gtk_list_item_get_position(item));
    if (row->fold != FOLD_NONE) {
        gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
        if (!g_hash_table_remove(list->toggled, row->id)) {
            g_hash_table_add(list->toggled, g_strdup(row->id));
        }
        relist(list);
    }
}

static void set_up_item(row_list *list, GtkListItem *item)
{
    GtkWidget *line = styled(row_new(3), "listed");
    GtkWidget *arrow = append(line, styled(gtk_image_new(), "fold"));
    g_signal_connect(add_controller(arrow, gtk_gesture_click_new()), "pressed", G_CALLBACK(on_fold),
                     item);
    gtk_widget_set_valign(append(line, row_new(0)), GTK_ALIGN_CENTER);
    append(line, label_new(""));
    append(line, styled(styled(gtk_label_new(""), "dim"), "small"));
    g_object_set_data(G_OBJECT(item), "list", list);
    gtk_list_item_set_child(item, line);
}

static void bind_item(row_list *list, GtkListItem *item)
{
    static const char *const arrows[] = {NULL, "pan-end-symbolic", "pan-down-symbolic"};
    static const char *const badges[] = {NULL,       NULL,    "chain",  "swings", "excluded",
                                         "collider", "other", "passed", "failed"};
    const listed_row *row = row_at(list->rows, gtk_list_item_get_position(item));
    GtkWidget *line = gtk_list_item_get_child(item);
    GtkWidget *arrow = gtk_widget_get_first_child(line);
    GtkWidget *dot = gtk_widget_get_next_sibling(arrow);
    GtkWidget *text = gtk_widget_get_next_sibling(dot);
    g_autofree char *name = g_strdup_printf("%s:%s", list->kind->name, row->text);
    gtk_widget_set_margin_start(named(line, name), INDENT * MIN(row->depth, DEEPEST_INDENT));
    gtk_image_set_from_icon_name(GTK_IMAGE(arrow), arrows[row->fold]);
    gtk_widget_set_visible(dot, badges[row->badge] != NULL);
    gtk_widget_set_css_classes(dot, (const char *[]){"badge", badges[row->badge], NULL});
    set_text(text, row->text);
    set_style(text, "strong", row->badge == BADGE_HEADING);
    set_text(gtk_widget_get_last_child(line), row->detail ? row->detail : "");
}

static void on_selection(row_list *list)
{
    if (list->is_refreshing) {
        return;
    }
    const listed_row *leading = NULL;
    bool leading_is_new = false;
    for (guint i = 0; i < list->rows->len; i++) {
        listed_row *row = row_at(list->rows, i);
        const bool was_selected = row->selected;
        row->selected = gtk_selection_model_is_selected(list->selection, i);
        if (row->selected && !leading_is_new) {
            leading = row;
            leading_is_new = !was_selected;
        }
    }
    if (leading) {
        list->kind->select(&list->view->editor, list->rows, leading);
    }
    relist(list);
}

static bool look_alike(const listed_row *a, const listed_row *b)
{
    return a->depth == b->depth && a->fold == b->fold && a->badge == b->badge &&
           g_strcmp0(a->text, b->text) == 0 && g_strcmp0(a->detail, b->detail) == 0;
}

static void scroll_to(const row_list *list, guint place)
{
    if (gtk_widget_get_mapped(list->list_view)) {
        gtk_widget_activate_action(list->list_view, "list.scroll-to-item", "u", place);
    }
}

/* Replaces only the rows that differ, so that the list stays where it was scrolled to. */
static void replace_rows(row_list *list, GArray *rows)
{
    g_autoptr(GArray) old = list->rows;
    const guint shorter = MIN(old->len, rows->len);
    guint head = 0;
    guint tail = 0;
    while (head < shorter && look_alike(row_at(old, head), row_at(rows, head))) {
        head++;
    }
    while (head + tail < shorter &&
           look_alike(row_at(old, old->len - 1 - tail), row_at(rows, rows->len - 1 - tail))) {
        tail++;
    }
    list->rows = rows;
    GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(list->list_view));
    const bool was_at_top = gtk_adjustment_get_value(scroll) == 0;
    const guint added = rows->len - head - tail;
    g_autofree const char **texts = g_new0(const char *, added + 1);
    for (guint i = 0; i < added; i++) {
        texts[i] = "";
    }
    if (added > 0 || old->len > head + tail) {
        gtk_string_list_splice(list->places, head, old->len - head - tail, texts);
        if (was_at_top && rows->len > 0) {
            scroll_to(list, 0);
        }
    }
}

static void show_selection(row_list *list)
{
    g_autoptr(GtkBitset) wanted = gtk_bitset_new_empty();
    for (guint i = 0; i < list->rows->len; i++) {
        if (row_at(list->rows, i)->selected) {
            gtk_bitset_add(wanted, i);
        }
    }
    g_autoptr(GtkBitset) shown = gtk_selection_model_get_selection(list->selection);
    if (gtk_bitset_equals(wanted, shown)) {
        return;
    }
    const guint first = gtk_bitset_get_minimum(wanted);
    if (list->kind->selects_many) {
        g_autoptr(GtkBitset) all = gtk_bitset_new_range(0, list->rows->len);
        gtk_selection_model_set_selection(list->selection, wanted, all);
    } else {
        gtk_single_selection_set_selected(GTK_SINGLE_SELECTION(list->selection), first);
    }
    if (!gtk_bitset_is_empty(wanted)) {
        scroll_to(list, first);
    }
}

static const char *search_text(const row_list *list)
{
    return list->search ? gtk_editable_get_text(GTK_EDITABLE(list->search)) : "";
}

static void refresh(window *view, void *pane)
{
    row_list *list = pane;
    const editor *state = &view->editor;
    const guint64 revision = window_revision(view) + state->verdict_revision;
    /* A drag changes no name, so the list is not rebuilt during one. */
    if ((list->revision == revision && list->clip == state->player.clip) ||
        state->document.in_gesture) {
        return;
    }
    if (list->character_revision != state->character_revision) {
        g_hash_table_remove_all(list->toggled);
    }
    list->revision = revision;
    list->character_revision = state->character_revision;
    list->clip = state->player.clip;
    list->is_refreshing = true;
    replace_rows(list, list->kind->list(view, search_text(list), list->toggled));
    show_selection(list);
    list->is_refreshing = false;
}

/* What was selected while its page was hidden must be in sight. */
static void on_shown(row_list *list)
{
    list->is_refreshing = true;
    gtk_selection_model_unselect_all(list->selection);
    list->is_refreshing = false;
    relist(list);
}

static void end_search(row_list *list)
{
    gtk_editable_set_text(GTK_EDITABLE(list->search), "");
    gtk_widget_grab_focus(list->view->viewport);
}

static void take_first_match(row_list *list)
{
    refresh(list->view, list);
    if (list->rows->len > 0) {
        gtk_selection_model_select_item(list->selection, 0, true);
        gtk_widget_grab_focus(list->view->viewport);
    }
}

static void free_list(void *data)
{
    row_list *list = data;
    g_array_unref(list->rows);
    g_hash_table_unref(list->toggled);
    g_free(list);
}

static GtkSelectionModel *selection_new(const row_list *list)
{
    GListModel *places = G_LIST_MODEL(list->places);
    if (list->kind->selects_many) {
        return GTK_SELECTION_MODEL(gtk_multi_selection_new(places));
    }
    GtkSingleSelection *single = gtk_single_selection_new(places);
    g_object_set(single, "autoselect", false, "can-unselect", true, NULL);
    return GTK_SELECTION_MODEL(single);
}

GtkWidget *row_list_new(window *view, const row_list_kind *kind, GtkWidget *search)
{
    row_list *list = g_new(row_list, 1);
    *list = (row_list){view,
                       kind,
                       search,
                       .places = gtk_string_list_new(NULL),
                       .rows = g_array_new(false, false, sizeof(listed_row)),
                       .toggled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    window_add_pane(view, refresh, list, free_list);
    list->selection = selection_new(list);
    g_signal_connect_swapped(list->selection, "selection-changed", G_CALLBACK(on_selection), list);
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_item), list);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_item), list);
    list->list_view = gtk_list_view_new(list->selection, factory);
    g_signal_connect_swapped(list->list_view, "map", G_CALLBACK(on_shown), list);
    if (search) {
        g_signal_connect_swapped(search, "changed", G_CALLBACK(relist), list);
        g_signal_connect_swapped(search, "activate", G_CALLBACK(take_first_match), list);
        g_signal_connect_swapped(search, "stop-search", G_CALLBACK(end_search), list);
    }
    return scroller_new(list->list_view);
}
