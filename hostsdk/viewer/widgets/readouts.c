/* The text over the viewport: what the mouse would do, and the stage timers. */
#include "viewer/state/form.h"
#include "viewer/widgets/panes.h"
#include "viewer/widgets/parts.h"

enum { TIMER_MICROSECONDS = 500000 };

typedef struct readouts {
    GtkWidget *hint;
    GtkWidget *timers;
    gint64 counted_since;
    unsigned counted_from; /* the picture's revision then */
} readouts;

static char *hint_for(const editor *state)
{
    const target aim = state->hovered;
    if (state->gesture.kind == GESTURE_HANDLE || aim.kind == TARGET_HANDLE) {
        return g_strdup("Drag to edit · Ctrl snaps · Escape cancels");
    }
    if (aim.kind == TARGET_BONE) {
        return g_strdup(state->character->bones.names[aim.index]);
    }
    const json_t *colliders = value_at(state->document.given, "/colliders");
    if (aim.kind == TARGET_COLLIDER) {
        return form_item_name(json_array_get(colliders, (size_t)aim.index));
    }
    if (state->shows[LAYER_INPUT] && !state->shows[LAYER_COMPARE]) {
        return g_strdup("Before: the clip as it was animated");
    }
    return g_strdup(
        state->character->asset
            ? "Drag the character to shake it · drag beside it to orbit · right drag pans"
            : "Open a character with Ctrl+O, or drop one here");
}

static void show_timers(const window *view, readouts *shown)
{
    const editor *state = &view->editor;
    const fln_context_api *contexts = state->host->api->context;
    const gint64 now = g_get_monotonic_time();
    const bool was_hidden = !gtk_widget_get_visible(shown->timers);
    const bool plays = state->player.head.playing;
    if (now - shown->counted_since < TIMER_MICROSECONDS && plays && !was_hidden) {
        return;
    }
    const double rate = (state->picture.revision - shown->counted_from) * (double)G_USEC_PER_SEC /
                        (double)(now - shown->counted_since);
    shown->counted_since = now;
    shown->counted_from = state->picture.revision;
    g_autofree char *pace = g_strdup_printf("%.0f frames/s", rate);
    g_autofree char *table = host_timer_table(state->host);
    g_autofree char *text =
        g_strdup_printf("%s, %u×%u, %s × %u\n%s", plays ? pace : "paused", state->picture.width,
                        state->picture.height, contexts->isa(state->host->context),
                        contexts->threads(state->host->context), table);
    set_text(shown->timers, text);
}

static void refresh(window *view, void *pane)
{
    readouts *shown = pane;
    g_autofree char *hint = hint_for(&view->editor);
    set_text(shown->hint, hint);
    if (view->editor.shows[LAYER_TIMERS]) {
        show_timers(view, shown);
    }
    gtk_widget_set_visible(shown->timers, view->editor.shows[LAYER_TIMERS]);
}

static GtkWidget *add_readout(GtkOverlay *overlay, const char *name, GtkAlign place)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "name", name, "halign", GTK_ALIGN_START,
                                    "valign", place, "can-target", false, NULL);
    gtk_overlay_add_overlay(overlay, styled(label, "readout"));
    gtk_overlay_set_clip_overlay(overlay, label, true);
    return label;
}

void readouts_attach(window *view, GtkOverlay *overlay)
{
    readouts *shown = g_new(readouts, 1);
    *shown = (readouts){
        .hint = add_readout(overlay, "hint", GTK_ALIGN_END),
        .timers = styled(add_readout(overlay, "timer-table", GTK_ALIGN_START), "timers"),
        .counted_since = g_get_monotonic_time(),
    };
    window_add_pane(view, refresh, shown, g_free);
}
