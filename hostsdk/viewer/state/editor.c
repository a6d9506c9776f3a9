#include "viewer/state/editor.h"

#include "viewer/state/overlay.h"
#include "viewer/state/task.h"

#include <string.h>

static const double SECONDS_BEFORE_FINAL = 0.25;
enum { MOST_SCREEN_PIXELS = 4096 };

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
                  [LAYER_EFFECTS] = true,
                  [LAYER_FOLLOW] = true},
        .notices = g_array_new(false, false, sizeof(notice)),
    };
    g_array_set_clear_func(state->notices, clear_notice);
    selection_init(&state->selection);
    sketch_init(&state->sketch);
    editor_set_character(state, character_none(plugin));
}

static void drop_character(editor *state)
{
    if (state->character) {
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
    task_abandon(state);
    drop_character(state);
    selection_clear(&state->selection);
    sketch_clear(&state->sketch);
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
    sketch_begin(&state->sketch, &state->sketch.lens);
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

void editor_tell(editor *state, tone weight, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    const notice told = {weight, g_strchomp(g_utf8_make_valid(text, -1))};
    g_array_append_val(state->notices, told);
}

bool editor_check(editor *state, bool succeeded, const fln_error *error)
{
    if (!succeeded) {
        editor_tell(state, TONE_ERROR, "%s", error->message);
    }
    return succeeded;
}

static vec3s travelled(const editor *state)
{
    return state->shows[LAYER_FOLLOW] ? player_travel(&state->player, &state->travel)
                                      : GLMS_VEC3_ZERO;
}

orbit editor_orbit(const editor *state)
{
    orbit view = state->orbit;
    view.target = glms_vec3_add(view.target, travelled(state));
    return view;
}

static float view_width(const editor *state)
{
    return state->shows[LAYER_COMPARE] ? state->size.x / 2 : state->size.x;
}

lens editor_lens(const editor *state)
{
    const orbit view = editor_orbit(state);
    return orbit_lens(&view, state->size.x - view_width(state), view_width(state), state->size.y);
}

static orbit recipe_orbit(const editor *state)
{
    fln_camera camera = {.size = sizeof camera};
    const bool found = state->host->api->preview->camera(player_preview(&state->player), 0,
                                                         view_width(state) / state->size.y, &camera,
                                                         NULL) == FLN_OK;
    return found ? orbit_from_camera(&camera) : state->orbit;
}

static bool shows_effects(const editor *state)
{
    return state->shows[LAYER_EFFECTS] &&
           json_array_size(value_at(state->document.given, "/effects")) > 0;
}

void editor_frame(editor *state, bool selected)
{
    const float aspect = view_width(state) / state->size.y;
    vec3s low;
    vec3s high;
    if (!(aspect > 0)) {
        return;
    }
    if (!selected || !overlay_selection_bounds(state, &low, &high)) {
        if (shows_effects(state)) {
            const orbit whole = recipe_orbit(state);
            state->orbit.target = whole.target;
            state->orbit.distance = whole.distance;
            return;
        }
        character_bounds(state->character, state->player.clip, player_clip_time(&state->player),
                         &low, &high);
    }
    orbit_frame(&state->orbit, low, high, aspect);
    state->orbit.target = glms_vec3_sub(state->orbit.target, travelled(state));
}

static void follow_document(editor *state)
{
    if (state->roles_revision != state->document.revision) {
        state->roles_revision = state->document.revision;
        g_free(state->roles);
        state->roles = bone_roles_find(&state->document);
        selection_prune(&state->selection, state->document.given);
    }
}

static framing wanted_framing(const editor *state)
{
    const float ratio = fminf(state->pixel_ratio, MOST_SCREEN_PIXELS / state->size.x);
    const bool *shows = state->shows;
    const uint32_t sides = shows[LAYER_COMPARE] ? FLN_SHOT_COMPARE
                           : shows[LAYER_INPUT] ? FLN_SHOT_INPUT
                                                : 0;
    return (framing){
        .time = player_preview_time(&state->player),
        .orbit = editor_orbit(state),
        .width = (uint32_t)(ratio * state->size.x),
        .height = (uint32_t)(ratio * state->size.y),
        .flags = sides | (shows[LAYER_DEBUG] ? FLN_SHOT_DEBUG : 0) |
                 (shows[LAYER_EFFECTS] && !state->effects_lag ? 0 : FLN_SHOT_NO_EFFECTS),
        .pose_revision = state->player.pose_revision,
        .scene_revision = state->player.scene_revision,
    };
}

static void draw(editor *state, double elapsed)
{
    if (state->needs_framing) {
        /* Where effects go is known only once they have been played. */
        state->needs_framing =
            shows_effects(state) &&
            !baker_is_current(&state->player.baker, &state->document, state->player.clip);
        state->orbit = recipe_orbit(state);
        editor_frame(state, false);
    }
    state->effects_lag = state->shows[LAYER_EFFECTS] && !picture_catch_up(&state->player);
    if (state->effects_lag && state->player.head.playing && state->picture.pixels) {
        return;
    }
    const framing wanted = wanted_framing(state);
    const bool changed = memcmp(&wanted, &state->picture.framing, sizeof wanted) != 0;
    state->still_seconds = changed ? 0 : state->still_seconds + elapsed;
    const bool moving = state->still_seconds < SECONDS_BEFORE_FINAL;
    /* Each move of a handle edits the recipe, which takes its share of the frame. */
    if (state->gesture.kind == GESTURE_HANDLE && state->player.head.playing) {
        picture_hurry(&state->picture);
    }
    fln_error error;
    if (!editor_check(state, picture_draw(&state->picture, &state->player, &wanted, moving, &error),
                      &error)) {
        playhead_set_playing(&state->player.head, false);
    }
    overlay_sketch(state, &state->sketch);
}

static void tell_warnings(editor *state)
{
    for (char *warning = NULL; (warning = host_take_warning(state->host)); g_free(warning)) {
        editor_tell(state, TONE_WARNING, "%s", warning);
    }
}

bool editor_update(editor *state, double elapsed)
{
    fln_error error;
    task_update(state);
    follow_document(state);
    state->player.defers_bakes = state->document.in_gesture && !shows_effects(state) &&
                                 !selection_has(&state->selection, "preview", -1);
    editor_check(state, player_update(&state->player, state->effects_lag ? 0 : elapsed, &error),
                 &error);
    editor_note_verdict(state, state->player.clip, player_quality(&state->player));
    const bool visible = state->size.x >= 4 && state->size.y >= 4;
    if (visible) {
        draw(state, elapsed);
    }
    tell_warnings(state);
    return state->task || player_is_busy(&state->player) ||
           (visible && (state->effects_lag || !state->picture.is_final));
}
