#include "viewer/state/editor.h"

static void clear_notice(void *data)
{
    g_free(((notice *)data)->text);
}

void editor_init(editor *state, host *plugin)
{
    *state = (editor){
        .host = plugin,
        .pixel_ratio = 1,
        .shows = {[LAYER_CHAINS] = true,
                  [LAYER_COLLIDERS] = true,
                  [LAYER_CLIPPING] = true,
                  [LAYER_EFFECTS] = true,
                  [LAYER_FOLLOW] = true},
        .notices = g_array_new(false, false, sizeof(notice)),
    };
    g_array_set_clear_func(state->notices, clear_notice);
    selection_init(&state->selection);
    draw_list_init(&state->draw_list);
    editor_set_character(state, character_none(plugin));
}

static void drop_character(editor *state)
{
    if (state->character) {
        variations_close(&state->variations);
        picture_clear(&state->picture);
        travel_clear(&state->travel);
        player_clear(&state->player);
        document_clear(&state->document);
        character_free(state->character);
        g_free(state->roles);
        g_free(state->verdicts);
    }
}

void editor_clear(editor *state)
{
    g_assert(!state->task);
    drop_character(state);
    selection_clear(&state->selection);
    draw_list_clear(&state->draw_list);
    g_array_unref(state->notices);
    g_strfreev(state->search_words);
}

void editor_set_character(editor *state, character *model)
{
    drop_character(state);
    state->character = model;
    state->character_revision++;
    document_init(&state->document, model);
    state->roles = bone_roles_find(&state->document);
    state->roles_revision = state->document.revision;
    selection_set(&state->selection, "", -1);
    selection_set_bone(&state->selection, FLN_NONE);
    player_init(&state->player, &state->document);
    state->verdicts = g_new0(verdict, model->clips.count);
    draw_list_begin(&state->draw_list, &state->draw_list.projection);
    state->travel = travel_find(model, state->player.clip);
    state->gesture = (gesture){0};
    state->hovered = (target){0};
    state->orbit = (orbit){.distance = 3 * model->size};
    state->needs_framing = true;
}

static vec3s view_centre(const editor *state)
{
    vec3s low;
    vec3s high;
    character_bounds(state->character, state->player.clip, 0, &low, &high);
    return glms_vec3_center(low, high);
}

void editor_set_clip(editor *state, int32_t clip)
{
    const vec3s before = view_centre(state);
    player_set_clip(&state->player, clip);
    travel_clear(&state->travel);
    state->travel = travel_find(state->character, clip);
    /* A clip may start far from where the last one did. */
    const vec3s moved = glms_vec3_sub(view_centre(state), before);
    if (glms_vec3_norm(moved) > state->character->size / 3) {
        state->orbit.target = glms_vec3_add(state->orbit.target, moved);
    }
}

void editor_note_verdict(editor *state, int32_t clip, const json_t *quality)
{
    const verdict found =
        json_is_true(json_object_get(quality, "passed")) ? VERDICT_PASSES : VERDICT_FAILS;
    if (quality && state->verdicts[clip] != found) {
        state->verdicts[clip] = found;
        state->verdict_revision++;
    }
}

void editor_notify(editor *state, severity level, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    const notice added = {level, g_strchomp(g_utf8_make_valid(text, -1))};
    g_array_append_val(state->notices, added);
}

bool editor_check(editor *state, bool succeeded, const fln_error *error)
{
    if (!succeeded) {
        editor_notify(state, SEVERITY_ERROR, "%s", error->message);
    }
    return succeeded;
}

vec3s editor_travel(const editor *state)
{
    return state->shows[LAYER_FOLLOW] ? player_travel(&state->player, &state->travel)
                                      : GLMS_VEC3_ZERO;
}

orbit editor_orbit(const editor *state)
{
    orbit view = state->orbit;
    view.target = glms_vec3_add(view.target, editor_travel(state));
    return view;
}

float editor_view_width(const editor *state)
{
    return state->shows[LAYER_COMPARE] ? state->size.x / 2 : state->size.x;
}

projection editor_projection(const editor *state)
{
    const orbit view = editor_orbit(state);
    return orbit_projection(&view, state->size.x - editor_view_width(state),
                            editor_view_width(state), state->size.y);
}
