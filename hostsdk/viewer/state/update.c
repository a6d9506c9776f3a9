#include "viewer/state/update.h"

#include "viewer/state/overlay.h"
#include "viewer/state/placing.h"
#include "viewer/state/task.h"
#include "viewer/state/variations.h"

#include <string.h>

static const double SECONDS_BEFORE_FINAL = 0.25;
enum { MOST_SCREEN_PIXELS = 4096 };

static orbit recipe_orbit(const editor *state)
{
    fln_camera camera = {.size = sizeof camera};
    const bool found = state->host->api->preview->camera(player_preview(&state->player), 0,
                                                         editor_view_width(state) / state->size.y,
                                                         &camera, NULL) == FLN_OK;
    return found ? orbit_from_camera(&camera) : state->orbit;
}

static bool shows_effects(const editor *state)
{
    return state->shows[LAYER_EFFECTS] &&
           json_array_size(value_at(state->document.given, "/effects")) > 0;
}

/* Only the bake's preview knows where effects and partners go. */
static bool frames_preview(const editor *state)
{
    return shows_effects(state) ||
           json_array_size(value_at(state->document.given, "/partners")) > 0;
}

void editor_frame(editor *state, bool selected)
{
    const float aspect = editor_view_width(state) / state->size.y;
    vec3s low;
    vec3s high;
    if (!(aspect > 0)) {
        return;
    }
    if (!selected || !overlay_selection_bounds(state, &low, &high)) {
        if (frames_preview(state)) {
            const orbit whole = recipe_orbit(state);
            state->orbit.target = whole.target;
            state->orbit.distance = whole.distance;
            return;
        }
        character_bounds(state->character, state->player.clip, player_clip_time(&state->player),
                         &low, &high);
    }
    orbit_frame(&state->orbit, low, high, aspect);
    state->orbit.target = glms_vec3_sub(state->orbit.target, editor_travel(state));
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
                 (shows[LAYER_CLIPPING] ? FLN_SHOT_CLIPPING : 0) |
                 (shows[LAYER_EFFECTS] && !state->effects_lag ? 0 : FLN_SHOT_NO_EFFECTS),
        .pose_revision = state->player.pose_revision,
        .scene_revision = state->player.scene_revision,
    };
}

static void draw(editor *state, double elapsed)
{
    if (state->needs_framing) {
        state->needs_framing =
            frames_preview(state) &&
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
        picture_use_coarsest(&state->picture);
    }
    fln_error error;
    if (!editor_check(state, picture_draw(&state->picture, &state->player, &wanted, moving, &error),
                      &error)) {
        playhead_set_playing(&state->player.head, false);
    }
    overlay_draw(state, &state->draw_list);
}

static void notify_of_warnings(editor *state)
{
    for (char *warning = NULL; (warning = host_take_warning(state->host)); g_free(warning)) {
        editor_notify(state, SEVERITY_WARNING, "%s", warning);
    }
}

bool editor_update(editor *state, double elapsed)
{
    fln_error error;
    task_update(state);
    follow_document(state);
    state->player.defers_bakes = state->document.in_gesture && !shows_effects(state) &&
                                 !placing_is_selected(state) &&
                                 !selection_has(&state->selection, "preview", -1);
    editor_check(state, player_update(&state->player, state->effects_lag ? 0 : elapsed, &error),
                 &error);
    editor_note_verdict(state, state->player.clip, player_quality(&state->player));
    const bool visible = state->size.x >= 4 && state->size.y >= 4;
    if (visible) {
        draw(state, elapsed);
    }
    const bool is_varying = variations_update(state, &state->picture.framing);
    notify_of_warnings(state);
    return state->task || is_varying || player_is_busy(&state->player) ||
           (visible && (state->effects_lag || !state->picture.is_final));
}
