/* A lane below the ruler for each keyed setting, whose keys can be clicked and dragged. */
#include "viewer/state/keying.h"
#include "viewer/widgets/panes.h"
#include "viewer/widgets/parts.h"
#include "viewer/widgets/ruler_scale.h"

enum { LANE_HEIGHT = 26, KEY_HEIGHT = 19, KEY_RADIUS = 5, REACH = 7, MOST_LANES_IN_VIEW = 5 };

typedef struct key_lanes {
    window *view;
    GtkWidget *scroller;
    GtkWidget *area;
    GArray *tracks;
    guint64 revision;
    guint held_track;
    int held_key; /* or -1 */
} key_lanes;

static double place_of(const key_lanes *lanes, const key_track *track, size_t index)
{
    const editor *state = &lanes->view->editor;
    const playhead *head = &state->player.head;
    return ruler_place(lanes->area, head,
                       head->fps * time_keys_seconds(track->keys, index, keying_clock(state)));
}

/* A line joins two keys between which the value changes. */
static void draw_keys(const key_lanes *lanes, cairo_t *canvas, const key_track *track, double y)
{
    for (size_t i = 0; i < json_array_size(track->keys); i++) {
        const double x = place_of(lanes, track, i);
        if (i > 0 && !json_equal(json_array_get(json_array_get(track->keys, i), 1),
                                 json_array_get(json_array_get(track->keys, i - 1), 1))) {
            cairo_rectangle(canvas, x, y - 1, place_of(lanes, track, i - 1) - x, 2);
            cairo_fill(canvas);
        }
        cairo_move_to(canvas, x - KEY_RADIUS, y);
        cairo_line_to(canvas, x, y - KEY_RADIUS);
        cairo_line_to(canvas, x + KEY_RADIUS, y);
        cairo_line_to(canvas, x, y + KEY_RADIUS);
        cairo_fill(canvas);
    }
}

static void draw(GtkDrawingArea *area, cairo_t *canvas, int width, int height, void *data)
{
    const key_lanes *lanes = data;
    const editor *state = &lanes->view->editor;
    const playhead *head = &state->player.head;
    set_colour(canvas, COLOUR_WELL, 1);
    cairo_paint(canvas);
    const double now = fmin(head->time * head->fps, playhead_last_frame(head));
    set_colour(canvas, COLOUR_ACCENT, 0.6);
    cairo_rectangle(canvas, floor(ruler_place(lanes->area, head, now)) - 1, 0, 2, height);
    cairo_fill(canvas);
    for (guint i = 0; i < lanes->tracks->len; i++) {
        const key_track *track = &g_array_index(lanes->tracks, key_track, i);
        const bool is_selected = selection_has(&state->selection, track->section, track->item);
        const double top = (double)i * LANE_HEIGHT;
        set_colour(canvas, 0xFFFFFF, 0.08);
        cairo_rectangle(canvas, 0, top, width, 1);
        cairo_fill(canvas);
        set_colour(canvas, is_selected ? COLOUR_ACCENT : 0xB4BAC6, 1);
        draw_text(GTK_WIDGET(area), canvas, track->label, RULER_MARGIN + KEY_RADIUS, top + 1, 0);
        cairo_new_path(canvas);
        draw_keys(lanes, canvas, track, top + KEY_HEIGHT);
    }
}

static void follow_document(key_lanes *lanes)
{
    const window *view = lanes->view;
    const player *show = &view->editor.player;
    const guint64 revision = ((guint64)view->editor.character_revision << 48) +
                             ((guint64)(show->clip + 1) << 28) + show->document_revision;
    if (lanes->revision != revision) {
        lanes->revision = revision;
        g_array_unref(lanes->tracks);
        lanes->tracks = keying_tracks(&view->editor, view->schema);
        gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(lanes->area),
                                            (int)lanes->tracks->len * LANE_HEIGHT);
        gtk_scrolled_window_set_min_content_height(
            GTK_SCROLLED_WINDOW(lanes->scroller),
            (int)MIN(lanes->tracks->len, MOST_LANES_IN_VIEW) * LANE_HEIGHT);
        gtk_widget_set_visible(lanes->scroller, lanes->tracks->len > 0);
    }
}

static void refresh(window *view G_GNUC_UNUSED, void *pane)
{
    key_lanes *lanes = pane;
    follow_document(lanes);
    gtk_widget_queue_draw(lanes->area);
}

static int key_near(const key_lanes *lanes, const key_track *track, double x)
{
    int nearest = -1;
    double least = REACH;
    for (size_t i = 0; i < json_array_size(track->keys); i++) {
        /* Of the two keys of a step, the one on the side of the pointer. */
        const double away = x - place_of(lanes, track, i);
        if (fabs(away) < least || (away > 0 && away == least)) {
            least = fabs(away);
            nearest = (int)i;
        }
    }
    return nearest;
}

static void on_press(key_lanes *lanes, double x, double y)
{
    editor *state = &lanes->view->editor;
    playhead *head = &state->player.head;
    lanes->held_track = MIN((guint)fmax(y / LANE_HEIGHT, 0), lanes->tracks->len - 1);
    const key_track *track = &g_array_index(lanes->tracks, key_track, lanes->held_track);
    lanes->held_key = key_near(lanes, track, x);
    if (!selection_has(&state->selection, track->section, track->item)) {
        selection_set(&state->selection, track->section, track->item);
    }
    if (lanes->held_key >= 0) {
        x = place_of(lanes, track, (size_t)lanes->held_key);
        document_begin_gesture(&state->document);
    }
    playhead_seek(head, ruler_frame(lanes->area, head, x));
    window_wake(lanes->view);
}

static void on_drag(GtkGestureDrag *drag, double moved, double y G_GNUC_UNUSED, key_lanes *lanes)
{
    editor *state = &lanes->view->editor;
    playhead *head = &state->player.head;
    double start = 0;
    gtk_gesture_drag_get_start_point(drag, &start, NULL);
    const int frame = ruler_frame(lanes->area, head, start + moved);
    if (frame == playhead_frame(head) || fabs(moved) < 2) {
        return;
    }
    playhead_seek(head, frame);
    if (lanes->held_key >= 0 && state->document.in_gesture &&
        lanes->held_track < lanes->tracks->len) {
        fln_error error;
        editor_check(state, player_update(&state->player, 0, &error), &error);
        follow_document(lanes);
        keying_move(state, &g_array_index(lanes->tracks, key_track, lanes->held_track),
                    (size_t)lanes->held_key, head->time);
    }
    window_wake(lanes->view);
}

static void on_release(key_lanes *lanes)
{
    document_end_gesture(&lanes->view->editor.document);
    window_wake(lanes->view);
}

static void free_lanes(void *data)
{
    g_array_unref(((key_lanes *)data)->tracks);
    g_free(data);
}

GtkWidget *key_lanes_new(window *view)
{
    key_lanes *lanes = g_new(key_lanes, 1);
    GtkWidget *area = styled(named(gtk_drawing_area_new(), "keys"), "small");
    *lanes =
        (key_lanes){view, scroller_new(area), area, g_array_new(false, false, sizeof(key_track))};
    window_add_pane(view, refresh, lanes, free_lanes);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, lanes, NULL);
    GtkEventController *drag = add_controller(area, gtk_gesture_drag_new());
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_press), lanes);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag), lanes);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_release), lanes);
    g_object_set(lanes->scroller, "vexpand", false, "visible", false, NULL);
    return lanes->scroller;
}
