#include "viewer/state/holds.h"

#include "viewer/state/keying.h"

/* In seconds: how long before its first frame a hold sets in, and how long it takes to let go. */
typedef struct hold_ramps {
    double in;
    double out;
} hold_ramps;

static const hold_ramps FREEZE_RAMPS = {0.1, 0.25};
static const hold_ramps PIN_RAMPS = {0.5, 0.07};

static hold_times times_of(const editor *state, int one_frame, int other_frame, hold_ramps ramps)
{
    const playhead *head = &state->player.head;
    const double from = playhead_frame_time(head, MIN(one_frame, other_frame));
    const double to = playhead_frame_time(head, MAX(one_frame, other_frame));
    return (hold_times){from - ceil(ramps.in * head->fps - 0.5) / head->fps, from, to,
                        to + ceil(ramps.out * head->fps - 0.5) / head->fps};
}

/* Adds to `set` the setting as this clip has it, with the hold. One that it lacks is 0. */
static void add_hold(const editor *state, const char *pointer, hold_times times, json_t *set)
{
    fln_blob *blob = NULL;
    state->host->api->recipe->get(state->player.recipe, pointer, &blob, NULL);
    json_auto_t *played = host_take_json(state->host, blob);
    played = played ? played : json_integer(0);
    json_object_set_new(set, pointer, setting_with_hold(played, times, keying_clock(state)));
}

/* Makes `edits`, and adds `set` to the last override if that is this clip's, or else to a new one.
 * So no other override comes after it. */
static void override(editor *state, json_t *edits, json_t *set, const char *label)
{
    const char *clip = character_describe_clip(state->character, state->player.clip).name;
    const json_t *overrides = value_at(state->document.given, "/clips");
    const size_t last = json_array_size(overrides) - 1;
    if (member_is(json_array_get(overrides, last), "name", clip)) {
        g_autofree char *pointer = g_strdup_printf("/clips/%zu/set", last);
        json_t *whole = json_deep_copy(value_at(state->document.in_force, pointer));
        json_object_update(whole, set);
        json_object_set_new(edits, pointer, whole);
    } else {
        json_object_set_new(edits, "/clips/-", json_pack("{ss sO}", "name", clip, "set", set));
    }
    fln_error error;
    editor_check(state, document_edit(&state->document, edits, label, &error), &error);
}

static bool has_clip(editor *state)
{
    if (state->player.clip == FLN_NONE) {
        editor_notify(state, SEVERITY_NOTE, "Choose a clip first.");
    }
    return state->player.clip != FLN_NONE;
}

void holds_freeze(editor *state, int one_frame, int other_frame)
{
    if (!has_clip(state)) {
        return;
    }
    if (selection_first(&state->selection, "chains") < 0) {
        editor_notify(state, SEVERITY_NOTE, "Select the chains to hold still first.");
        return;
    }
    json_auto_t *edits = json_object();
    json_auto_t *set = json_object();
    for (guint nth = 0; nth < state->selection.items->len; nth++) {
        g_autofree char *pointer = selection_pointer(&state->selection, nth, "/freeze");
        add_hold(state, pointer, times_of(state, one_frame, other_frame, FREEZE_RAMPS), set);
    }
    override(state, edits, set, "Hold Still");
}

/* Its place in the chain's `pins`. If there is none, `edits` gains one that holds in no clip. */
static size_t find_pin(const editor *state, int32_t joint, int32_t holder, json_t *edits)
{
    const character *model = state->character;
    g_autofree char *list = g_strdup_printf("/chains/%d/pins", state->roles[joint].chain);
    size_t place = 0;
    const json_t *pin = NULL;
    json_array_foreach (value_at(state->document.given, list), place, pin) {
        if (character_find_bone(model, member_text(pin, "joint")) == joint &&
            character_find_bone(model, member_text(pin, "bone")) == holder) {
            return place;
        }
    }
    g_autofree char *end = g_strconcat(list, "/-", NULL);
    g_autofree char *joint_name = character_bone_reference(model, joint);
    g_autofree char *holder_name = character_bone_reference(model, holder);
    json_object_set_new(
        edits, end, json_pack("{ss ss si}", "joint", joint_name, "bone", holder_name, "weight", 0));
    return place;
}

static bool swings(const editor *state, int32_t bone)
{
    return bone != FLN_NONE && state->roles[bone].chain != FLN_NONE;
}

void holds_pin(editor *state, int one_frame, int other_frame)
{
    if (!has_clip(state)) {
        return;
    }
    const selection *chosen = &state->selection;
    const bool is_earlier_held = swings(state, chosen->earlier_bone);
    const int32_t joint = is_earlier_held ? chosen->earlier_bone : chosen->bone;
    const int32_t holder = is_earlier_held ? chosen->bone : chosen->earlier_bone;
    if (!swings(state, joint) || holder == FLN_NONE) {
        editor_notify(state, SEVERITY_NOTE,
                      "Select a joint of a chain, and then the bone that holds it, first.");
        return;
    }
    json_auto_t *edits = json_object();
    json_auto_t *set = json_object();
    g_autofree char *pointer =
        g_strdup_printf("/chains/%d/pins/%zu/weight", state->roles[joint].chain,
                        find_pin(state, joint, holder, edits));
    add_hold(state, pointer, times_of(state, one_frame, other_frame, PIN_RAMPS), set);
    override(state, edits, set, "Pin");
}
