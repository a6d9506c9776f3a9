#include "viewer/state/placing.h"

#include "viewer/state/form.h"

#include <string.h>

bool placing_is_selected(const editor *state)
{
    return selection_first(&state->selection, "props") >= 0 ||
           selection_first(&state->selection, "partners") >= 0;
}

bool placing_gizmo(const editor *state, gizmo *held)
{
    if (!placing_is_selected(state) || state->selection.items->len != 1 ||
        state->tool == TOOL_RESIZE) {
        return false;
    }
    const int32_t bone =
        character_find_bone(state->character, json_string_value(form_value(state, "/bone")));
    const mat4s space = bone == FLN_NONE ? GLMS_MAT4_IDENTITY : state->player.matrices[bone];
    const mat3s axes = unit_axes(&space);
    const vec3s offset = glms_mat3_mulv(axes, vector_from_json(form_value(state, "/offset")));
    const mat4s turn = matrix_from_degrees(vector_from_json(form_value(state, "/rotation")));
    *held = (gizmo){.bone_axes = axes, .own_axes = glms_mat3_mul(axes, glms_mat4_pick3(turn))};
    memcpy(held->shape.position, glms_vec3_add(glms_vec3(space.col[3]), offset).raw,
           sizeof held->shape.position);
    return true;
}
