#include "viewer/widgets/curve_editor.h"

#include "viewer/widgets/parts.h"

enum { HEIGHT = 108, LEFT = 32, RIGHT = 10, TOP = 10, BOTTOM = 18, REACH = 9, GRID_LINES = 4 };

typedef struct curve_editor {
    window *view;
    curve_changed changed;
    void *owner;
    GtkWidget *area;
    json_t *points;
    curve_box box; /* fixed during a drag */
    char ends[2][32];
    int held; /* or -1 */
} curve_editor;

static curve_editor *editor_of(GtkWidget *area)
{
    return g_object_get_data(G_OBJECT(area), "curve");
}

static void free_editor(void *data)
{
    json_decref(((curve_editor *)data)->points);
    g_free(data);
}

static vec2s plot_size(const curve_editor *graph)
{
    return (vec2s){
        {(float)(gtk_widget_get_width(graph->area) - LEFT - RIGHT), HEIGHT - TOP - BOTTOM}};
}

static vec2s place_of(const curve_editor *graph, size_t index)
{
    const curve_box *box = &graph->box;
    const double across = curve_x(graph->points, index) / box->x_end;
    const double down = (box->y_high - curve_y(graph->points, index)) / (box->y_high - box->y_low);
    const vec2s size = plot_size(graph);
    return (vec2s){{LEFT + (float)across * size.x, TOP + (float)down * size.y}};
}

static void draw_grid(const curve_editor *graph, cairo_t *canvas)
{
    const vec2s size = plot_size(graph);
    const curve_box *box = &graph->box;
    for (int line = 0; line <= GRID_LINES; line++) {
        const double share = (double)line / GRID_LINES;
        const double y = floor(TOP + share * size.y);
        set_colour(canvas, 0xFFFFFF, 0.08);
        cairo_rectangle(canvas, LEFT, y, size.x, 1);
        cairo_rectangle(canvas, floor(LEFT + share * size.x), TOP, 1, size.y);
        cairo_fill(canvas);
        g_autofree char *text =
            g_strdup_printf("%.3g", box->y_high - share * (box->y_high - box->y_low));
        set_colour(canvas, 0xFFFFFF, 0.5);
        draw_text(graph->area, canvas, line % 2 ? "" : text, LEFT - 7, y - 6, 1);
    }
    draw_text(graph->area, canvas, graph->ends[0], LEFT, HEIGHT - BOTTOM + 4, 0);
    draw_text(graph->area, canvas, graph->ends[1], LEFT + size.x, HEIGHT - BOTTOM + 4, 1);
    if (graph->held >= 0) {
        g_autofree char *text =
            g_strdup_printf("%g at %g", curve_y(graph->points, (size_t)graph->held),
                            curve_x(graph->points, (size_t)graph->held));
        set_colour(canvas, COLOUR_ACCENT, 1);
        draw_text(graph->area, canvas, text, LEFT + size.x / 2, HEIGHT - BOTTOM + 4, 0.5);
    }
}

static void draw(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *canvas, int width, int height,
                 void *data)
{
    const curve_editor *graph = data;
    const size_t count = json_array_size(graph->points);
    set_colour(canvas, COLOUR_WELL, 1);
    cairo_paint(canvas);
    draw_grid(graph, canvas);
    cairo_move_to(canvas, LEFT, place_of(graph, 0).y);
    for (size_t i = 0; i < count; i++) {
        cairo_line_to(canvas, place_of(graph, i).x, place_of(graph, i).y);
    }
    cairo_line_to(canvas, width - RIGHT, place_of(graph, count - 1).y);
    set_colour(canvas, COLOUR_ACCENT, 1);
    cairo_set_line_width(canvas, 1.5);
    cairo_stroke_preserve(canvas);
    cairo_line_to(canvas, width - RIGHT, height - BOTTOM);
    cairo_line_to(canvas, LEFT, height - BOTTOM);
    set_colour(canvas, COLOUR_ACCENT, 0.12);
    cairo_fill(canvas);
    for (size_t i = 0; i < count; i++) {
        set_colour(canvas, (int)i == graph->held ? 0xFFFFFF : COLOUR_ACCENT, 1);
        cairo_arc(canvas, place_of(graph, i).x, place_of(graph, i).y, 4, 0, 2 * G_PI);
        cairo_fill(canvas);
    }
}

static int point_near(const curve_editor *graph, double x, double y)
{
    int nearest = -1;
    double least = REACH;
    for (size_t i = 0; i < json_array_size(graph->points); i++) {
        const double distance = hypot(place_of(graph, i).x - x, place_of(graph, i).y - y);
        if (distance <= least) {
            least = distance;
            nearest = (int)i;
        }
    }
    return nearest;
}

static double x_at(const curve_editor *graph, double pixel)
{
    return graph->box.x_end * (pixel - LEFT) / plot_size(graph).x;
}

static double y_at(const curve_editor *graph, double pixel)
{
    const curve_box *box = &graph->box;
    return box->y_high - (box->y_high - box->y_low) * (pixel - TOP) / plot_size(graph).y;
}

static void report(const curve_editor *graph)
{
    graph->changed(graph->owner, json_deep_copy(graph->points));
    gtk_widget_queue_draw(graph->area);
}

static void on_press(GtkGestureSingle *drag, double x, double y, curve_editor *graph)
{
    const int near = point_near(graph, x, y);
    gtk_gesture_set_state(GTK_GESTURE(drag), GTK_EVENT_SEQUENCE_CLAIMED);
    if (gtk_gesture_single_get_current_button(drag) != GDK_BUTTON_PRIMARY) {
        if (near >= 0) {
            curve_remove_point(graph->points, (size_t)near);
            report(graph);
        }
        return;
    }
    document_begin_gesture(&graph->view->editor.document);
    graph->held = near;
    if (near < 0) {
        graph->held =
            (int)curve_insert_point(graph->points, x_at(graph, x), y_at(graph, y), &graph->box);
        report(graph);
    }
    gtk_widget_queue_draw(graph->area);
}

static void on_drag(GtkGestureDrag *drag, double x, double y, curve_editor *graph)
{
    double start_x = 0;
    double start_y = 0;
    gtk_gesture_drag_get_start_point(drag, &start_x, &start_y);
    if (graph->held >= 0 && graph->view->editor.document.in_gesture && (x != 0 || y != 0)) {
        curve_move_point(graph->points, (size_t)graph->held, x_at(graph, start_x + x),
                         y_at(graph, start_y + y), &graph->box);
        report(graph);
    }
}

static void on_release(curve_editor *graph)
{
    graph->held = -1;
    document_end_gesture(&graph->view->editor.document);
    gtk_widget_queue_draw(graph->area);
    window_wake(graph->view);
}

GtkWidget *curve_editor_new(window *view, curve_changed changed, void *owner)
{
    GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", HEIGHT, NULL);
    curve_editor *graph = g_new(curve_editor, 1);
    *graph = (curve_editor){view, changed, owner, area, .held = -1};
    g_object_set_data_full(G_OBJECT(area), "curve", graph, free_editor);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, graph, NULL);
    GtkEventController *drag = add_controller(area, gtk_gesture_drag_new());
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_press), graph);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag), graph);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_release), graph);
    return styled(area, "small");
}

void curve_editor_show(GtkWidget *area, const json_t *points, curve_box box, const char *start,
                       const char *end)
{
    curve_editor *graph = editor_of(area);
    if (graph->held >= 0) {
        return;
    }
    json_decref(graph->points);
    graph->points = json_deep_copy(points);
    graph->box = box;
    g_strlcpy(graph->ends[0], start, sizeof graph->ends[0]);
    g_strlcpy(graph->ends[1], end, sizeof graph->ends[1]);
    gtk_widget_queue_draw(area);
}

json_t *curve_editor_places(GtkWidget *widget)
{
    const curve_editor *graph = editor_of(widget);
    json_t *places = graph ? json_array() : NULL;
    for (size_t i = 0; graph && i < json_array_size(graph->points); i++) {
        json_array_append_new(places,
                              json_pack("[ff]", place_of(graph, i).x, place_of(graph, i).y));
    }
    return places;
}
