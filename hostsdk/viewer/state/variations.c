#include "viewer/state/variations.h"

#include "viewer/state/form.h"
#include "viewer/state/keying.h"

#include <string.h>

bool variations_suit(const json_t *schema)
{
    static const char *const kinds[] = {"number", "integer", "curved", "keys", "vector", NULL};
    return !form_is_list(schema) && member_text(schema, "x-kind") &&
           g_strv_contains(kinds, member_text(schema, "x-kind"));
}

void variations_toggle(editor *state, const char *key, const json_t *schema)
{
    variation_row *row = &state->variations;
    const bool was_shown = g_strcmp0(row->key, key) == 0;
    variations_close(row);
    if (!was_shown && state->player.clip == FLN_NONE && state->character->asset) {
        editor_notify(state, SEVERITY_NOTE, "Choose a clip, for the variations to play.");
    } else if (!was_shown) {
        row->key = g_strdup(key);
        row->schema = schema;
        row->selection_revision = state->selection.revision;
    }
}

/* Half and double; or at an end of the range, two steps away from it. */
static void choose_sizes(double now, drag_range range, double sizes[VARIATION_COUNT])
{
    const double more = CLAMP(2 * now, range.minimum, range.maximum);
    const double less = CLAMP(now / 2, range.minimum, range.maximum);
    const double from_least[] = {now, now + range.high / 8, now + range.high / 3};
    const double to_most[] = {now / 2, 0.75 * now, now};
    const double around[] = {less, now, more};
    memcpy(sizes, less == now ? from_least : more == now ? to_most : around, sizeof around);
}

/* A vector keeps its direction, and one of no length points down. */
static json_t *with_size(const json_t *base, double size, const json_t *schema)
{
    const double step = step_for(fmax(fabs(size), 1e-9), 1);
    if (!member_is(schema, "x-kind", "vector")) {
        return number_to_json(size, member_is(schema, "x-kind", "integer") ? fmax(step, 1) : step);
    }
    const vec3s old = vector_from_json(base);
    const vec3s way = glms_vec3_norm(old) > 0 ? old : (vec3s){{0, -1, 0}};
    return vector_to_json(glms_vec3_scale_as(way, (float)size), step / 10);
}

static void choose_values(editor *state, variation_row *row)
{
    json_auto_t *shown = keying_shown(state, row->key);
    const json_t *base = json_is_object(shown) ? json_object_get(shown, "value") : shown;
    const double now =
        json_is_array(base) ? glms_vec3_norm(vector_from_json(base)) : json_number_value(base);
    double sizes[VARIATION_COUNT];
    choose_sizes(now, form_drag_range(row->schema, now, state->character->size), sizes);
    for (int i = 0; i < VARIATION_COUNT; i++) {
        variation *item = &row->items[i];
        json_auto_t *varied = sizes[i] == now ? NULL : with_size(base, sizes[i], row->schema);
        g_autofree char *text = varied ? value_to_text(varied)
                                : base ? value_to_text(base)
                                       : g_strdup("auto");
        item->label = g_strconcat(text, varied ? "" : " (now)", NULL);
        item->value = varied && json_is_object(shown) ? json_deep_copy(shown) : json_incref(varied);
        json_object_set(item->value, "value", varied);
    }
}

/* NULL if the plugin refuses the value. */
static bake_run *plan_run(const editor *state, const char *key, json_t *value)
{
    json_auto_t *settings = json_pack("{sO*}", key + 1, value);
    json_auto_t *edits = keying_edits(state, settings);
    g_autofree char *changes = value_to_text(edits);
    fln_recipe *recipe = NULL;
    state->host->api->edit->change(state->document.recipe, state->character->rig, changes, &recipe,
                                   NULL);
    const bake_run planned = {.character = state->character,
                              .clip = state->player.clip,
                              .recipe = recipe,
                              .is_draft = true,
                              .time = state->player.head.time};
    return recipe ? g_memdup2(&planned, sizeof planned) : NULL;
}

/* One that fails is left without a preview. */
static bool make_runs(void *data, const fln_progress *progress, fln_error *error)
{
    const variation *items = data;
    for (int i = 0; i < VARIATION_COUNT && error->code != FLN_ERROR_CANCELLED; i++) {
        if (items[i].run) {
            bake_run_make(items[i].run, progress, error);
        }
    }
    return true;
}

static void start(editor *state, variation_row *row)
{
    variations_clear(row);
    row->document_revision = state->document.revision;
    row->clip = state->player.clip;
    choose_values(state, row);
    for (int i = 0; i < VARIATION_COUNT; i++) {
        row->items[i].run = plan_run(state, row->key, row->items[i].value);
    }
    row->job = job_start(make_runs, row->items);
}

static void draw(const fln_api *api, variation *item, const framing *view, bool is_final)
{
    if (!item->run || !item->run->preview) {
        return;
    }
    const size_t bytes = (size_t)4 * view->width * view->height;
    item->pixels = g_realloc(item->pixels, bytes);
    const fln_camera camera = orbit_camera(&view->orbit);
    const fln_shot shot = {sizeof shot, view->flags, view->time, &camera};
    const fln_plane colour = {sizeof colour, 0, "color", item->pixels, bytes};
    const fln_image image = {.size = sizeof image,
                             .width = view->width,
                             .height = view->height,
                             .samples = is_final ? 0 : 1,
                             .plane_count = 1,
                             .planes = &colour};
    if (api->preview->draw(item->run->preview, &shot, &image, NULL, NULL) != FLN_OK) {
        g_clear_pointer(&item->pixels, g_free);
    }
}

bool variations_update(editor *state, const framing *view)
{
    variation_row *row = &state->variations;
    if (row->key && row->selection_revision != state->selection.revision) {
        variations_close(row);
    }
    if (!row->key) {
        return false;
    }
    const bool is_stale =
        row->document_revision != state->document.revision || row->clip != state->player.clip;
    if (!row->items[0].label || (is_stale && !state->document.in_gesture)) {
        start(state, row);
    }
    if (row->job && job_poll(row->job).done) {
        job_finish(g_steal_pointer(&row->job), NULL);
    }
    const framing wanted = {view->time, view->orbit, (uint32_t)row->size.x, (uint32_t)row->size.y,
                            view->flags & FLN_SHOT_NO_EFFECTS};
    if (!row->job && wanted.width > 1 && wanted.height > 1 &&
        (memcmp(&wanted, &row->framing, sizeof wanted) != 0 ||
         (state->picture.is_final && !row->is_final))) {
        row->framing = wanted;
        row->is_final = state->picture.is_final;
        row->revision++;
        for (int i = 0; i < VARIATION_COUNT; i++) {
            draw(state->host->api, &row->items[i], &wanted, row->is_final);
        }
    }
    return row->job;
}

void variations_pick(editor *state, int which)
{
    const variation_row *row = &state->variations;
    if (row->items[which].value) {
        keying_set(state, row->key, json_incref(row->items[which].value));
    }
}
