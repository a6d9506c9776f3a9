/* Progress and messages, on cards over the window. */
#include "cli/terminal.h"
#include "viewer/state/task.h"
#include "viewer/widgets/panes.h"
#include "viewer/widgets/parts.h"

#include <string.h>

enum { CARD_WIDTH = 480, CARD_TOP = 48, CARD_LINES = 5, NOTE_SECONDS = 4, WARNING_SECONDS = 12 };
static const double SECONDS_BEFORE_PROGRESS = 0.15;

typedef struct cards {
    window *view;
    GtkWidget *progress_card;
    GtkWidget *stage;
    GtkWidget *bar;
    GtkWidget *message_card;
    GtkWidget *message;
    guint told; /* how many notices have been shown */
    guint hider;
    guint64 revision; /* when the message came */
} cards;

static void hide_message(cards *shown)
{
    g_clear_handle_id(&shown->hider, g_source_remove);
    gtk_widget_set_visible(shown->message_card, false);
    window_wake(shown->view);
}

static gboolean on_time_up(void *data)
{
    cards *shown = data;
    shown->hider = 0;
    hide_message(shown);
    return G_SOURCE_REMOVE;
}

static char *first_lines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", CARD_LINES + 1);
    if (g_strv_length(lines) > CARD_LINES) {
        g_free(lines[CARD_LINES]);
        lines[CARD_LINES] = g_strdup("… the rest is under Messages.");
    }
    return g_strjoinv("\n", lines);
}

/* Returns the most severe of the new notices. */
static const notice *take_new_notices(const GArray *notices, cards *shown)
{
    const notice *gravest = NULL;
    for (; shown->told < notices->len; shown->told++) {
        const notice *each = &g_array_index(notices, notice, shown->told);
        gravest = !gravest || each->severity >= gravest->severity ? each : gravest;
        if (each->severity != SEVERITY_NOTE) {
            print_plain(stderr, "flounce: %s\n", each->text);
        }
    }
    return gravest;
}

/* An error stays until it is dismissed or the work goes on. */
static void show_message(const window *view, cards *shown)
{
    const notice *latest = take_new_notices(view->editor.notices, shown);
    const bool shows_error = gtk_widget_get_visible(shown->message_card) && !shown->hider;
    if (shows_error && shown->revision != window_revision(view)) {
        hide_message(shown);
    } else if (shows_error && latest && latest->severity == SEVERITY_WARNING) {
        return;
    }
    if (!latest) {
        return;
    }
    g_autofree char *text = first_lines(latest->text);
    set_text(shown->message, text);
    set_style(shown->message_card, "warning", latest->severity == SEVERITY_WARNING);
    set_style(shown->message_card, "error", latest->severity == SEVERITY_ERROR);
    gtk_widget_set_visible(shown->message_card, true);
    shown->revision = window_revision(view);
    g_clear_handle_id(&shown->hider, g_source_remove);
    if (latest->severity != SEVERITY_ERROR) {
        const bool is_brief = latest->severity == SEVERITY_NOTE && !strchr(text, '\n');
        shown->hider =
            g_timeout_add_seconds(is_brief ? NOTE_SECONDS : WARNING_SECONDS, on_time_up, shown);
    }
}

static void show_progress(const editor *state, const cards *shown)
{
    const job_status status = state->task ? job_poll(state->task->job) : (job_status){0};
    gtk_widget_set_visible(shown->progress_card, status.seconds > SECONDS_BEFORE_PROGRESS);
    if (state->task) {
        g_autofree char *stage = g_utf8_make_valid(status.stage, -1);
        const char *title = state->task->kind->title;
        const bool says_more = *stage && g_ascii_strcasecmp(stage, title) != 0;
        g_autofree char *text = g_strconcat(title, says_more ? ": " : NULL, stage, NULL);
        set_text(shown->stage, text);
        gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(shown->bar), CLAMP(status.fraction, 0, 1));
    }
}

static void refresh(window *view, void *pane)
{
    show_progress(&view->editor, pane);
    show_message(view, pane);
}

static void free_cards(void *data)
{
    g_clear_handle_id(&((cards *)data)->hider, g_source_remove);
    g_free(data);
}

static GtkWidget *add_card(GtkWidget *stack, GtkWidget *content, GtkWidget *button)
{
    GtkWidget *card = append(stack, styled(row_new(10), "card"));
    gtk_widget_set_size_request(card, CARD_WIDTH, -1);
    gtk_widget_set_visible(card, false);
    gtk_widget_set_valign(append(card, expanding(content)), GTK_ALIGN_CENTER);
    gtk_widget_set_valign(append(card, button), GTK_ALIGN_START);
    gtk_widget_set_focus_on_click(button, false);
    return card;
}

void notices_attach(window *view, GtkOverlay *overlay)
{
    cards *shown = g_new0(cards, 1);
    shown->view = view;
    window_add_pane(view, refresh, shown, free_cards);
    GtkWidget *stack = column_new(6);
    g_object_set(stack, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_START, "margin-top",
                 CARD_TOP, NULL);
    gtk_overlay_add_overlay(overlay, stack);

    GtkWidget *progress = column_new(6);
    shown->stage = append(progress, named(label_new(""), "progress"));
    shown->bar = append(progress, gtk_progress_bar_new());
    GtkWidget *cancel = named(gtk_button_new_with_label("Cancel"), "cancel");
    g_signal_connect_swapped(cancel, "clicked", G_CALLBACK(task_cancel), &view->editor);
    shown->progress_card = add_card(stack, progress, cancel);

    shown->message = named(paragraph_new(""), "message");
    g_object_set(shown->message, "width-chars", 60, "max-width-chars", 60, NULL);
    GtkWidget *dismiss = styled(gtk_button_new_from_icon_name("window-close-symbolic"), "flat");
    g_signal_connect_swapped(dismiss, "clicked", G_CALLBACK(hide_message), shown);
    shown->message_card = add_card(stack, shown->message, named(dismiss, "dismiss"));
}

static void fill_log(GtkMenuButton *button, void *data)
{
    const GArray *notices = ((window *)data)->editor.notices;
    g_autoptr(GString) text = g_string_new(notices->len ? "" : "No messages yet.");
    for (guint i = notices->len; i-- > 0;) {
        g_string_append_printf(text, "%s%s", g_array_index(notices, notice, i).text,
                               i ? "\n\n" : "");
    }
    GtkWidget *log = g_object_new(GTK_TYPE_TEXT_VIEW, "editable", false, "cursor-visible", false,
                                  "wrap-mode", GTK_WRAP_WORD_CHAR, NULL);
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(GTK_TEXT_VIEW(log)), text->str, -1);
    GtkWidget *scroller = scroller_new(log);
    gtk_widget_set_size_request(scroller, CARD_WIDTH, CARD_WIDTH * 2 / 3);
    gtk_menu_button_set_popover(button, g_object_new(GTK_TYPE_POPOVER, "child", scroller, NULL));
}

GtkWidget *notices_button_new(window *view)
{
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "label", "Messages", "name", "Messages",
                                     "valign", GTK_ALIGN_CENTER, "focus-on-click", false, NULL);
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(button), fill_log, view, NULL);
    return styled(button, "flat");
}
