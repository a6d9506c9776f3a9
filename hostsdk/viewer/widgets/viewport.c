/* The picture with the draw list over it, and the mouse. */
#include "viewer/state/pointer.h"
#include "viewer/widgets/painter.h"
#include "viewer/widgets/panes.h"
#include "viewer/widgets/parts.h"

typedef struct viewport {
    window *view;
    cairo_surface_t *surface;
    unsigned picture_revision;
    const char *cursor;
} viewport;

static void free_viewport(void *data)
{
    cairo_surface_destroy(((viewport *)data)->surface);
    g_free(data);
}

/* A new surface each time: cairo would copy one that GTK still holds before it is written to. */
static void take_picture(viewport *port, const picture *source)
{
    g_clear_pointer(&port->surface, cairo_surface_destroy);
    port->picture_revision = source->revision;
    if (source->pixels) {
        port->surface = surface_of(source->pixels, source->width, source->height);
    }
}

static void draw(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *canvas, int width, int height,
                 void *data)
{
    const viewport *port = data;
    const editor *state = &port->view->editor;
    if (!port->surface) {
        return;
    }
    paint_stretched(canvas, port->surface, width, height);
    if (state->shows[LAYER_COMPARE]) {
        cairo_rectangle(canvas, (int)(width / 2), 0, width, height);
        cairo_clip(canvas);
    }
    /* The debug view has the plugin's own drawing of all that is not selected. */
    paint_draw_list(canvas, &state->draw_list,
                    state->shows[LAYER_DEBUG] ? STYLE_SELECTED_FAINT : STYLE_FAINT);
}

static const char *cursor_for(const editor *state)
{
    const gesture_kind kind = state->gesture.kind;
    return kind == GESTURE_SHAKE                          ? "grabbing"
           : kind == GESTURE_ORBIT || kind == GESTURE_PAN ? "move"
           : state->hovered.kind != TARGET_NONE           ? "pointer"
                                                          : "default";
}

static void refresh(window *view, void *pane)
{
    viewport *port = pane;
    const bool has_new_picture = port->picture_revision != view->editor.picture.revision;
    if (has_new_picture) {
        take_picture(port, &view->editor.picture);
    }
    if (port->cursor != cursor_for(&view->editor)) {
        port->cursor = cursor_for(&view->editor);
        gtk_widget_set_cursor_from_name(view->viewport, port->cursor);
    }
    if (has_new_picture || view->was_woken) {
        gtk_widget_queue_draw(view->viewport);
    }
}

static void on_resize(window *view, int width, int height)
{
    view->editor.size = (vec2s){{(float)width, (float)height}};
    view->editor.pixel_ratio = (float)gtk_widget_get_scale_factor(view->viewport);
    window_wake(view);
}

static unsigned keys_held(void *controller)
{
    const GdkModifierType held = gtk_event_controller_get_current_event_state(controller);
    return (held & GDK_SHIFT_MASK ? HOLDS_SHIFT : 0) |
           (held & GDK_CONTROL_MASK ? HOLDS_CONTROL : 0) | (held & GDK_ALT_MASK ? HOLDS_ALT : 0);
}

static void on_press(GtkGestureSingle *drag, double x, double y, window *view)
{
    gtk_widget_grab_focus(view->viewport);
    pointer_press(&view->editor, (vec2s){{(float)x, (float)y}},
                  (pointer_button)gtk_gesture_single_get_current_button(drag), keys_held(drag));
    window_wake(view);
}

static void on_drag(GtkGestureDrag *drag, double x, double y, window *view)
{
    const vec2s moved = {{(float)x, (float)y}};
    pointer_drag(&view->editor, glms_vec2_add(view->editor.gesture.start, moved), keys_held(drag));
    window_wake(view);
}

static void on_release(GtkGestureDrag *drag, double x, double y, window *view)
{
    on_drag(drag, x, y, view);
    pointer_release(&view->editor);
}

static void on_motion(window *view, double x, double y)
{
    const target before = view->editor.hovered;
    pointer_hover(&view->editor, (vec2s){{(float)x, (float)y}});
    if (!targets_equal(before, view->editor.hovered)) {
        window_wake(view);
    }
}

static void on_leave(window *view)
{
    on_motion(view, -INFINITY, -INFINITY);
}

static gboolean on_scroll(window *view, double sideways G_GNUC_UNUSED, double steps)
{
    editor *state = &view->editor;
    orbit_zoom(&state->orbit, (float)CLAMP(steps, -3, 3), state->character->size);
    window_wake(view);
    return true;
}

GtkWidget *viewport_new(window *view)
{
    viewport *port = g_new0(viewport, 1);
    port->view = view;
    window_add_pane(view, refresh, port, free_viewport);
    GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "name", "viewport", "hexpand", true,
                                   "vexpand", true, "focusable", true, "content-height", 200, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, port, NULL);
    g_signal_connect_swapped(area, "resize", G_CALLBACK(on_resize), view);

    GtkEventController *drag = add_controller(area, gtk_gesture_drag_new());
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_press), view);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag), view);
    g_signal_connect(drag, "drag-end", G_CALLBACK(on_release), view);
    GtkEventController *motion = add_controller(area, gtk_event_controller_motion_new());
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), view);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), view);
    GtkEventController *wheel =
        add_controller(area, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL));
    g_signal_connect_swapped(wheel, "scroll", G_CALLBACK(on_scroll), view);
    return area;
}
