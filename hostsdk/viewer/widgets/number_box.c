#include "viewer/widgets/number_box.h"

#include "viewer/widgets/parts.h"
#include "viewer/widgets/text_box.h"

static const double SWEEP_PIXELS = 260;
static const double CLICK_REACH = 3;
static const double FINE_SHARE = 0.1;

typedef struct number_box {
    window *view;
    const json_t *row;
    number_changed changed;
    void *owner;
    GtkWidget *entry;
    double value;
    bool is_held;
    bool is_dragged;
    drag_range drag_range; /* fixed during a drag */
    double dragged_value;
    double dragged_pixels;
} number_box;

static void on_typed(void *data, const char *text)
{
    const number_box *box = data;
    g_autofree char *plain = g_strstrip(g_strdelimit(search_key(text), ",", '.'));
    char *end = NULL;
    const double number = g_ascii_strtod(plain, &end);
    json_t *value = NULL;
    if (*plain && (*end || !isfinite(number))) {
        value = json_string(text);
    } else if (*plain) {
        value = number == floor(number) ? number_to_json(number, 1) : json_real(number);
    }
    box->changed(box->owner, box->entry, value);
}

static void on_press(GtkGesture *drag, double x G_GNUC_UNUSED, double y G_GNUC_UNUSED,
                     number_box *box)
{
    box->is_held = !text_box_is_typed_in(box->entry);
    gtk_gesture_set_state(drag,
                          box->is_held ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
    box->dragged_value = box->value;
    box->dragged_pixels = 0;
}

static void on_drag(GtkEventController *drag, double x, double y G_GNUC_UNUSED, number_box *box)
{
    if (!box->is_held || (!box->is_dragged && fabs(x) < CLICK_REACH)) {
        return;
    }
    if (!box->is_dragged) {
        box->is_dragged = true;
        document_begin_gesture(&box->view->editor.document);
    }
    if (!box->view->editor.document.in_gesture) {
        return;
    }
    const drag_range *range = &box->drag_range;
    const bool fine = gtk_event_controller_get_current_event_state(drag) & GDK_SHIFT_MASK;
    const double rate = (range->high - range->low) / SWEEP_PIXELS * (fine ? FINE_SHARE : 1);
    box->dragged_value += rate * (x - box->dragged_pixels);
    box->dragged_value = CLAMP(box->dragged_value, range->minimum, range->maximum);
    box->dragged_pixels = x;
    json_t *value = number_to_json(box->dragged_value, range->step);
    if (json_number_value(value) < range->minimum) {
        json_decref(value);
        value = json_real(range->minimum);
    }
    box->changed(box->owner, box->entry, value);
}

static void on_release(number_box *box)
{
    if (box->is_dragged) {
        document_end_gesture(&box->view->editor.document);
    } else if (box->is_held) {
        gtk_widget_grab_focus(box->entry);
    }
    box->is_held = false;
    box->is_dragged = false;
    window_wake(box->view);
}

static void choose_cursor(GtkWidget *entry)
{
    gtk_widget_set_cursor_from_name(GTK_WIDGET(gtk_editable_get_delegate(GTK_EDITABLE(entry))),
                                    text_box_is_typed_in(entry) ? "text" : "ew-resize");
}

GtkWidget *number_box_new(window *view, const json_t *row, number_changed changed, void *owner)
{
    number_box *box = g_new(number_box, 1);
    *box = (number_box){view, row, changed, owner, text_box_new(view, on_typed, box)};
    g_object_set_data_full(G_OBJECT(box->entry), "number", box, g_free);
    g_object_set(box->entry, "xalign", 0.5, "placeholder-text", "auto", NULL);
    g_signal_connect_swapped(add_controller(box->entry, gtk_event_controller_motion_new()),
                             "motion", G_CALLBACK(choose_cursor), box->entry);
    GtkEventController *drag = add_controller(box->entry, gtk_gesture_drag_new());
    gtk_event_controller_set_propagation_phase(drag, GTK_PHASE_CAPTURE);
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_press), box);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag), box);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_release), box);
    return box->entry;
}

void number_box_show(GtkWidget *entry, const json_t *value)
{
    number_box *box = g_object_get_data(G_OBJECT(entry), "number");
    box->value = json_number_value(value);
    if (!box->is_dragged) {
        box->drag_range = form_drag_range(box->row, box->value, box->view->editor.character->size);
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (json_is_number(value)) {
        g_ascii_formatd(text, sizeof text, json_is_integer(value) ? "%.0f" : "%.6g", box->value);
    }
    text_box_show(entry, text);
    const bool has_bar = box->drag_range.low >= 0 && box->drag_range.high > 0;
    const double share = has_bar ? fmin(box->value / box->drag_range.high, 1) : 0;
    gtk_entry_set_progress_fraction(GTK_ENTRY(entry), share);
}
