/* The transport buttons, the ruler with its failing frames, and the quality verdict. */
#include "cli/quality_text.h"
#include "viewer/state/holds.h"
#include "viewer/state/task.h"
#include "viewer/widgets/actions.h"
#include "viewer/widgets/panes.h"
#include "viewer/widgets/parts.h"
#include "viewer/widgets/ruler_scale.h"

enum { RULER_HEIGHT = 38, LABEL_SPACING = 56, MARK_HEIGHT = 9 };
static const double speeds[] = {1, 0.5, 0.25, 0.1};

typedef struct timeline {
    window *view;
    GtkWidget *play;
    GtkWidget *speed;
    GtkWidget *counter;
    GtkWidget *verdict;
    GtkWidget *ruler;
    bool shows_pause;
    /* What a drag with Shift or Ctrl does to the frames that it covers; otherwise NULL. */
    void (*hold)(editor *state, int one_frame, int other_frame);
    int hold_frame; /* where it began */
} timeline;

/* 1, 2, 5, 10 and so on. */
static int round_interval(double least)
{
    const double power = step_for(fmax(least, 1), 0);
    return (int)(power * (least <= power       ? 1
                          : least <= 2 * power ? 2
                          : least <= 5 * power ? 5
                                               : 10));
}

static void draw_scale(GtkWidget *ruler, cairo_t *canvas, const playhead *head)
{
    const int last = playhead_last_frame(head);
    const int labelled = round_interval(LABEL_SPACING * last / ruler_span(ruler));
    const int ticked = labelled % 5 == 0 ? labelled / 5 : 1;
    for (int frame = 0; frame <= last; frame += ticked) {
        const double x = floor(ruler_place(ruler, head, frame));
        const int height = frame % labelled == 0 ? 16 : 6;
        set_colour(canvas, 0xFFFFFF, 0.22);
        cairo_rectangle(canvas, x, RULER_HEIGHT - height, 1, height);
        cairo_fill(canvas);
        if (frame % labelled == 0) {
            g_autofree char *text = g_strdup_printf("%d", frame);
            set_colour(canvas, 0xFFFFFF, 0.55);
            draw_text(ruler, canvas, text, x, 5, 0.5);
        }
    }
}

static void draw_failures(GtkWidget *ruler, cairo_t *canvas, const player *show)
{
    size_t index = 0;
    json_t *run = NULL;
    json_array_foreach (value_at(player_quality(show), "/failures"), index, run) {
        const double first = json_number_value(json_object_get(run, "first_frame"));
        const double last = json_number_value(json_object_get(run, "last_frame"));
        const double left = floor(ruler_place(ruler, &show->head, first - 0.5));
        const double right = ceil(ruler_place(ruler, &show->head, last + 0.5));
        cairo_rectangle(canvas, left, RULER_HEIGHT - MARK_HEIGHT, fmax(right - left, 3),
                        MARK_HEIGHT);
    }
    set_colour(canvas, COLOUR_FAILURE, 1);
    cairo_fill(canvas);
}

static void draw_hold(const timeline *line, cairo_t *canvas, const playhead *head)
{
    const double start = ruler_place(line->ruler, head, line->hold_frame);
    set_colour(canvas, COLOUR_ACCENT, 0.3);
    cairo_rectangle(canvas, start, 0, ruler_place(line->ruler, head, playhead_frame(head)) - start,
                    RULER_HEIGHT);
    cairo_fill(canvas);
}

static void draw_ruler(GtkDrawingArea *area, cairo_t *canvas, int width G_GNUC_UNUSED, int height,
                       void *data)
{
    GtkWidget *ruler = GTK_WIDGET(area);
    const timeline *line = data;
    const player *show = &line->view->editor.player;
    const playhead *head = &show->head;
    set_colour(canvas, COLOUR_WELL, 1);
    cairo_paint(canvas);
    if (line->hold) {
        draw_hold(line, canvas, head);
    }
    draw_failures(ruler, canvas, show);
    draw_scale(ruler, canvas, head);
    const double x =
        floor(ruler_place(ruler, head, fmin(head->time * head->fps, playhead_last_frame(head))));
    g_autofree char *text = g_strdup_printf("%d", playhead_frame(head));
    set_colour(canvas, COLOUR_ACCENT, 1);
    cairo_rectangle(canvas, x - 1, 3, 2, height);
    cairo_rectangle(canvas, x - RULER_MARGIN, 3, 2 * RULER_MARGIN, 16);
    cairo_fill(canvas);
    set_colour(canvas, COLOUR_WELL, 1);
    draw_text(ruler, canvas, text, x, 5, 0.5);
}

static char *describe_faults(const json_t *quality)
{
    GString *text = g_string_new(NULL);
    for (int column = 0; column < QUALITY_COLUMN_COUNT; column++) {
        const quality_words fault = quality_fault(quality, &quality_columns[column]);
        if (*fault.text) {
            g_autofree char *valid = g_utf8_make_valid(fault.text, -1);
            g_string_append_printf(text, "%s%s", text->len ? "; " : "Fails: ", valid);
        }
    }
    return g_string_free(text, false);
}

static void show_verdict(const timeline *line, const editor *state)
{
    const player *show = &state->player;
    const json_t *quality = player_quality(show);
    const bool is_baked = quality && baker_is_current(&show->baker, &state->document, show->clip);
    const bool passes = json_is_true(value_at(quality, "/passed"));
    g_autofree char *faults = is_baked && !passes ? describe_faults(quality) : NULL;
    const bool loops = json_is_object(value_at(quality, "/loop"));
    const char *text = show->clip == FLN_NONE ? ""
                       : faults               ? faults
                       : !is_baked            ? (baker_is_busy(&show->baker) ? "Checking…" : "")
                       : loops                ? "Quality passes; it loops"
                                              : "Quality passes";
    if (g_strcmp0(text, gtk_label_get_text(GTK_LABEL(line->verdict))) != 0) {
        set_text(line->verdict, text);
        gtk_widget_set_tooltip_text(line->verdict, faults);
    }
    set_style(line->verdict, "passes", is_baked && passes);
    set_style(line->verdict, "fails", faults);
}

/* Drawn, since a label that changes on every frame would lay the window out each time. */
static void draw_counter(GtkDrawingArea *area, cairo_t *canvas, int width G_GNUC_UNUSED, int height,
                         void *data)
{
    const player *show = &((timeline *)data)->view->editor.player;
    g_autofree char *text =
        g_strdup_printf("%.2f s  %s", fmin(show->head.time, show->head.duration),
                        show->live_share > 0   ? "live"
                        : player_quality(show) ? "baked"
                                               : "draft");
    set_colour(canvas, show->live_share > 0 ? COLOUR_ACCENT : 0xB4BAC6, 1);
    draw_text(GTK_WIDGET(area), canvas, text, 0, (int)(height / 2) - 7, 0);
}

static void refresh(window *view, void *pane)
{
    timeline *line = pane;
    playhead *head = &view->editor.player.head;
    head->speed = speeds[gtk_drop_down_get_selected(GTK_DROP_DOWN(line->speed))];
    if (line->shows_pause != head->playing) {
        line->shows_pause = head->playing;
        gtk_button_set_icon_name(GTK_BUTTON(line->play), head->playing
                                                             ? "media-playback-pause-symbolic"
                                                             : "media-playback-start-symbolic");
    }
    show_verdict(line, &view->editor);
    gtk_widget_queue_draw(line->ruler);
    gtk_widget_queue_draw(line->counter);
}

static void on_scrub(GtkGestureDrag *drag, double x G_GNUC_UNUSED, double y G_GNUC_UNUSED,
                     timeline *line)
{
    playhead *head = &line->view->editor.player.head;
    double start = 0;
    double moved = 0;
    gtk_gesture_drag_get_start_point(drag, &start, NULL);
    gtk_gesture_drag_get_offset(drag, &moved, NULL);
    playhead_seek(head, ruler_frame(line->ruler, head, start + moved));
    window_wake(line->view);
}

static void on_press(GtkGestureDrag *drag, double x, double y, timeline *line)
{
    const GdkModifierType held =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(drag));
    on_scrub(drag, x, y, line);
    line->hold = held & GDK_CONTROL_MASK ? holds_pin : held & GDK_SHIFT_MASK ? holds_freeze : NULL;
    line->hold_frame = playhead_frame(&line->view->editor.player.head);
}

static void on_release(timeline *line)
{
    editor *state = &line->view->editor;
    const int frame = playhead_frame(&state->player.head);
    if (line->hold && frame != line->hold_frame && !task_holds_recipe(state)) {
        line->hold(state, line->hold_frame, frame);
    }
    line->hold = NULL;
    window_wake(line->view);
}

static GtkWidget *drawing_new(timeline *line, const char *name, int width, int height,
                              GtkDrawingAreaDrawFunc draw)
{
    GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "name", name, "content-width", width,
                                   "content-height", height, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, line, NULL);
    return area;
}

GtkWidget *timeline_new(window *view)
{
    timeline *line = g_new0(timeline, 1);
    line->view = view;
    window_add_pane(view, refresh, line, g_free);
    GtkWidget *whole = styled(column_new(0), "timeline");
    GtkWidget *controls = append(whole, styled(row_new(8), "bar"));
    GtkWidget *transport = append(controls, styled(row_new(0), "linked"));
    append(transport, action_button("first", "media-skip-backward-symbolic"));
    append(transport, action_button("previous", "go-previous-symbolic"));
    line->play = append(transport, action_button("play", "media-playback-start-symbolic"));
    append(transport, action_button("next", "go-next-symbolic"));
    append(transport, action_button("last", "media-skip-forward-symbolic"));
    append(controls, action_button("repeat", "media-playlist-repeat-symbolic"));
    line->speed = append(controls, gtk_drop_down_new_from_strings(
                                       (const char *[]){"1×", "0.5×", "0.25×", "0.1×", NULL}));
    gtk_widget_set_tooltip_text(line->speed, "Playing speed");
    line->counter = append(controls, drawing_new(line, "counter", 104, 0, draw_counter));
    line->verdict = append(controls, named(label_new(""), "verdict"));
    gtk_label_set_xalign(GTK_LABEL(line->verdict), 1);
    append(controls, action_button("next-failure", "go-jump-symbolic"));

    line->ruler =
        append(whole, styled(drawing_new(line, "ruler", 0, RULER_HEIGHT, draw_ruler), "small"));
    gtk_widget_set_tooltip_text(line->ruler,
                                "Shift-drag holds the selected chains still over some frames.\n"
                                "Ctrl-drag pins a joint to the bone that was selected after it.");
    GtkEventController *drag = add_controller(line->ruler, gtk_gesture_drag_new());
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_press), line);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_release), line);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_scrub), line);
    return whole;
}
