#include "viewer/state/pointer.h"

#include "viewer/state/commands.h"
#include "viewer/state/form.h"
#include "viewer/state/keying.h"
#include "viewer/state/overlay.h"
#include "viewer/state/placing.h"

static const float CLICK_REACH = 4;

void pointer_hover(editor *state, vec2s pixel)
{
    if (state->gesture.kind == GESTURE_NONE) {
        state->hovered = draw_list_pick(&state->draw_list, pixel, (target){0});
    }
}

static bool take_handle(editor *state, vec2s pixel)
{
    gizmo held;
    handle handles[MOST_HANDLES];
    if (state->hovered.kind != TARGET_HANDLE || !overlay_gizmo(state, &held) ||
        state->hovered.index >=
            (int)handles_list(&held, state->tool, &state->draw_list.projection, handles)) {
        return false;
    }
    json_auto_t *offset = keying_shown(state, "/offset");
    json_auto_t *rotation = keying_shown(state, "/rotation");
    state->gesture.drag = (handle_drag){
        .handle = handles[state->hovered.index],
        .gizmo = held,
        .projection = state->draw_list.projection,
        .start = pixel,
        .offset = vector_from_json(offset),
        .rotation = vector_from_json(rotation),
        .tapered = json_is_number(form_value(state, "/end_radius")),
        .step = step_for(state->character->size, 4),
    };
    document_begin_gesture(&state->document);
    return true;
}

void pointer_press(editor *state, vec2s pixel, pointer_button button, unsigned keys)
{
    pointer_cancel(state);
    pointer_hover(state, pixel);
    gesture *move = &state->gesture;
    *move = (gesture){.start = pixel, .last = pixel};
    if (button == BUTTON_RIGHT || keys & HOLDS_SHIFT) {
        move->kind = GESTURE_PAN;
    } else if (button == BUTTON_MIDDLE || keys & HOLDS_ALT) {
        move->kind = GESTURE_ORBIT;
    } else if (take_handle(state, pixel)) {
        move->kind = GESTURE_HANDLE;
    } else {
        /* Both are picked on the press, as the character may move before the first drag event. */
        move->kind = GESTURE_CLICK;
        move->clicked = draw_list_pick(&state->draw_list, pixel, command_selected_target(state));
        move->depth = picture_character_depth(&state->picture, &state->player,
                                              glms_vec2_div(pixel, state->size));
        if (state->hovered.kind == TARGET_BONE && move->depth == 0) {
            const vec4s place = state->player.matrices[state->hovered.index].col[3];
            move->depth = projection_depth(&state->draw_list.projection, glms_vec3(place));
        }
    }
}

static void drag_handle(editor *state, vec2s pixel, bool snap)
{
    static const char *const verbs[] = {"Move", "Rotate", "Resize"};
    const char *noun = selection_first(&state->selection, "props") >= 0 ? "Prop"
                       : placing_is_selected(state)                     ? "Partner"
                                                                        : "Collider";
    g_autofree char *label = g_strjoin(" ", verbs[state->tool], noun, NULL);
    json_auto_t *settings = handle_drag_settings(&state->gesture.drag, pixel, snap);
    if (!keying_tune(state, settings, label)) {
        pointer_cancel(state);
    }
}

void pointer_drag(editor *state, vec2s pixel, unsigned keys)
{
    gesture *move = &state->gesture;
    if (move->kind == GESTURE_CLICK) {
        if (glms_vec2_distance(pixel, move->start) < CLICK_REACH) {
            return;
        }
        move->kind = move->depth > 0 ? GESTURE_SHAKE : GESTURE_ORBIT;
        state->hovered = (target){0};
    }
    const projection eye = editor_projection(state);
    const vec2s motion = glms_vec2_sub(pixel, move->last);
    const bool has_moved = !glms_vec2_eqv(pixel, move->last);
    move->last = pixel;
    if (move->kind == GESTURE_ORBIT) {
        orbit_turn(&state->orbit, motion);
    } else if (move->kind == GESTURE_PAN) {
        orbit_pan(&state->orbit, &eye, motion);
    } else if (move->kind == GESTURE_SHAKE) {
        player_hold(&state->player, glms_vec3_sub(unproject_pixel(&eye, pixel, move->depth),
                                                  unproject_pixel(&eye, move->start, move->depth)));
    } else if (move->kind == GESTURE_HANDLE && has_moved) {
        drag_handle(state, pixel, keys & HOLDS_CONTROL);
    }
}

void pointer_release(editor *state)
{
    if (state->gesture.kind == GESTURE_CLICK) {
        command_select_target(state, state->gesture.clicked);
    }
    if (state->gesture.kind == GESTURE_HANDLE) {
        document_end_gesture(&state->document);
    }
    player_let_go(&state->player);
    state->gesture.kind = GESTURE_NONE;
}

void pointer_cancel(editor *state)
{
    if (state->gesture.kind == GESTURE_HANDLE) {
        document_cancel_gesture(&state->document);
    }
    state->gesture.kind = GESTURE_NONE;
    pointer_release(state);
}
