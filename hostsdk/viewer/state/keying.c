#include "viewer/state/keying.h"

#include "viewer/state/commands.h"
#include "viewer/state/form.h"

#include <string.h>

static const double RATE_WITHOUT_CLIP = 30;

key_clock keying_clock(const editor *state)
{
    const fln_clip_desc clip = character_describe_clip(state->character, state->player.clip);
    const double stated = json_number_value(value_at(state->document.in_force, "/frame_rate"));
    const double own = clip.fps > 0 ? clip.fps : RATE_WITHOUT_CLIP;
    return (key_clock){stated > 0 ? stated : own, clip.start};
}

static void clear_track(void *data)
{
    key_track *track = data;
    g_free(track->section);
    g_free(track->key);
    g_free(track->label);
    json_decref(track->keys);
}

/* `place` has the section, the item and the key of `value`, and the item's name as its label. */
static void find_tracks(GArray *tracks, key_track place, const json_t *row, const json_t *value)
{
    if (json_is_true(json_object_get(row, "x-keyed")) && time_keys_of(value)) {
        g_autofree char *words = g_strdelimit(g_strdup(place.key), "/_", ' ');
        const key_track found = {g_strdup(place.section), place.item, g_strdup(place.key),
                                 g_strconcat(place.label, ":", words, NULL),
                                 json_incref(time_keys_of(value))};
        g_array_append_val(tracks, found);
        return;
    }
    const char *const own_key = place.key;
    for (size_t i = 0; form_is_list(row) && i < json_array_size(value); i++) {
        g_autofree char *key = g_strdup_printf("%s/%zu", own_key, i);
        place.key = key;
        find_tracks(tracks, place, form_item(row), json_array_get(value, i));
    }
    const char *name = NULL;
    const json_t *member = NULL;
    json_object_foreach ((json_t *)value, name, member) {
        g_autofree char *key = g_strconcat(own_key, "/", name, NULL);
        place.key = key;
        find_tracks(tracks, place, json_object_get(json_object_get(row, "properties"), name),
                    member);
    }
}

GArray *keying_tracks(const editor *state, const json_t *schema)
{
    GArray *tracks = g_array_new(false, false, sizeof(key_track));
    g_array_set_clear_func(tracks, clear_track);
    fln_blob *blob = NULL;
    state->host->api->recipe->to_json(state->player.recipe, &blob, NULL);
    json_auto_t *played = host_take_json(state->host, blob);
    const char *section = NULL;
    const json_t *value = NULL;
    json_object_foreach (played, section, value) {
        const json_t *row = json_object_get(json_object_get(schema, "properties"), section);
        const bool is_list = json_is_array(value);
        for (size_t i = 0; i < (is_list ? json_array_size(value) : 1); i++) {
            const json_t *item = is_list ? json_array_get(value, i) : value;
            g_autofree char *name = is_list ? form_item_name(item) : form_label(section);
            const key_track place = {(char *)section, is_list ? (int)i : -1, (char *)"", name};
            find_tracks(tracks, place, form_item(row), item);
        }
    }
    return tracks;
}

json_t *keying_shown(const editor *state, const char *key)
{
    return setting_at(form_value(state, key), state->player.head.time, keying_clock(state));
}

bool keying_has_key(const editor *state, const char *key)
{
    return time_keys_find(time_keys_of(form_value(state, key)), state->player.head.time,
                          keying_clock(state)) >= 0;
}

static bool is_plain(const json_t *value)
{
    const json_t *base = json_is_object(value) ? json_object_get(value, "value") : value;
    return json_is_number(base) || json_is_number(json_array_get(base, 0));
}

json_t *keying_edits(const editor *state, const json_t *settings)
{
    json_t *edits = selection_edits(&state->selection, settings);
    const char *pointer = NULL;
    const json_t *value = NULL;
    json_object_foreach (edits, pointer, value) {
        const json_t *old = value_at(state->document.in_force, pointer);
        if (time_keys_of(old) && is_plain(value)) {
            json_object_set_new(
                edits, pointer,
                setting_with_key(old, state->player.head.time, keying_clock(state), value));
        }
    }
    return edits;
}

static bool apply(editor *state, const json_t *edits, const char *label)
{
    fln_error error;
    return editor_check(state, document_edit(&state->document, edits, label, &error), &error);
}

bool keying_tune(editor *state, const json_t *settings, const char *label)
{
    json_auto_t *plain = selection_edits(&state->selection, settings);
    json_auto_t *tried = keying_edits(state, settings);
    if (!json_equal(plain, tried)) {
        playhead_set_playing(&state->player.head, false);
    }
    json_auto_t *edits = keying_edits(state, settings);
    return apply(state, edits, label);
}

bool keying_set(editor *state, const char *key, json_t *value)
{
    json_auto_t *settings = json_pack("{so}", key + 1, value);
    g_autofree char *label = form_step_label("Change", key);
    return keying_tune(state, settings, label);
}

void keying_toggle(editor *state, const char *key)
{
    playhead_set_playing(&state->player.head, false);
    const double now = state->player.head.time;
    const key_clock clock = keying_clock(state);
    const bool removes = keying_has_key(state, key);
    json_auto_t *edits = json_object();
    for (guint nth = 0; nth < MAX(state->selection.items->len, 1); nth++) {
        g_autofree char *pointer = selection_pointer(&state->selection, nth, key);
        const json_t *old = value_at(state->document.in_force, pointer);
        const int found = time_keys_find(time_keys_of(old), now, clock);
        json_auto_t *plain = setting_at(old, now, clock);
        if (!is_plain(plain)) {
            editor_notify(state, SEVERITY_NOTE, "Give the setting a value first, and then key it.");
            return;
        }
        if (removes == (found >= 0)) {
            json_object_set_new(edits, pointer,
                                removes ? setting_without_key(old, (size_t)found)
                                        : setting_with_key(old, now, clock, plain));
        }
    }
    g_autofree char *label = form_step_label(removes ? "Remove a Key of" : "Key", key);
    apply(state, edits, label);
}

/* The edit that moves the key in the last override which has the track's keys, or NULL. */
static json_t *move_in_override(const editor *state, const key_track *track, size_t index,
                                double seconds)
{
    const json_t *overrides = value_at(state->document.given, "/clips");
    for (size_t place = json_array_size(overrides); place-- > 0;) {
        json_auto_t *set = json_deep_copy(value_at(json_array_get(overrides, place), "/set"));
        const char *pointer = NULL;
        const json_t *value = NULL;
        json_object_foreach (set, pointer, value) {
            const char *name = member_text(json_array_get(overrides, place), "name");
            if (strstr(pointer, track->key) && json_equal(time_keys_of(value), track->keys) &&
                player_plays_override(&state->player, name)) {
                g_autofree char *whole = g_strdup_printf("/clips/%zu/set", place);
                json_object_set_new(
                    set, pointer,
                    setting_with_key_moved(value, index, seconds, keying_clock(state)));
                return json_pack("{sO}", whole, set);
            }
        }
    }
    return NULL;
}

bool keying_move(editor *state, const key_track *track, size_t index, double seconds)
{
    g_autofree char *pointer =
        track->item < 0 ? g_strconcat("/", track->section, track->key, NULL)
                        : g_strdup_printf("/%s/%d%s", track->section, track->item, track->key);
    const json_t *own = value_at(state->document.given, pointer);
    json_auto_t *edits = move_in_override(state, track, index, seconds);
    if (!edits && json_equal(time_keys_of(own), track->keys)) {
        edits = json_pack("{so}", pointer,
                          setting_with_key_moved(own, index, seconds, keying_clock(state)));
    }
    return edits && apply(state, edits, "Move Key");
}
