#include "props/prop_set.h"

#include "base/bounds.h"
#include "base/text.h"
#include "model/transform.h"
#include "props/partner_recipe.h"
#include "props/prop_clips.h"
#include "quality/garment_bones.h"
#include "recipe/prop_list.h"

#include <string.h>

typedef struct loader {
    const prop_user *user;
    const fln_progress *progress;
    prop_set *set;
    fln_error *error;
} loader;

/* Gives `owner` the caller's reference. False if there is none, or memory ran out. */
static bool hand_over(void *owner, const void *held, fln_error *error)
{
    object_hold(owner, held);
    object_release(held);
    return held && (!((object *)owner)->memory.failed || fail_memory(error));
}

/* Puts the key before the message, and keeps the error's code. Returns false. */
static bool blame(const loader *work, const prop_settings *settings, const char *key)
{
    const fln_status code = work->error->code;
    if (code != FLN_ERROR_CANCELLED) {
        recipe_blame(work->user->recipe, &settings->place, key, work->error);
    }
    work->error->code = code;
    return false;
}

static prop_source *find_source(const loader *work, const prop_settings *settings, const char *key,
                                const char *file)
{
    prop_source *source = prop_source_find(work->user->recipe, file, work->progress, work->error);
    return hand_over(work->set, source, work->error) || blame(work, settings, key) ? source : NULL;
}

/* A character's meshes, less the garments that the recipe swings. */
static const prop_shape *bare_shape(prop_source *source, const fln_recipe *recipe, fln_error *error)
{
    SCRATCH_ARENA(scratch, source->base.context);
    chain_set chains;
    if (!chains_bind(source->asset->rig, recipe, &scratch, &chains, error)) {
        return NULL;
    }
    const bool *swings = garment_bones_flag(source->asset->rig, &chains, &scratch);
    return swings || fail_memory(error) ? prop_source_shape(source, swings, error) : NULL;
}

/* It becomes part of the name of the partner's output. */
static bool check_partner_name(const loader *work, const prop_settings *settings, uint32_t index)
{
    const scenery_prop *props = work->set->around.props;
    const char *name = props[index].name;
    if (strpbrk(name, "/\\:*?\"<>|")) {
        return recipe_fail(work->user->recipe, &settings->place, "name", work->error,
                           "\"%s\" cannot be part of a file's name; give the partner a \"name\" "
                           "with none of / \\ : * ? \" < > |",
                           name);
    }
    for (uint32_t other = work->set->first_partner; other < index; other++) {
        if (text_matches_any_case(name, props[other].name)) {
            return recipe_fail(work->user->recipe, &settings->place, "name", work->error,
                               "two partners are called \"%s\", and would be written to one file; "
                               "give each a \"name\" of its own",
                               name);
        }
    }
    return true;
}

static bool keep_clip(const loader *work, const scenery_prop *prop)
{
    return !prop->clip || hand_over(work->set, prop->clip, work->error);
}

static bool load_partner(const loader *work, const prop_settings *settings, prop_source *source,
                         uint32_t index)
{
    scenery_prop *prop = &work->set->around.props[index];
    if (!check_partner_name(work, settings, index)) {
        return false;
    }
    const prop_source *clips = settings->clips_from
                                   ? find_source(work, settings, "clips_from", settings->clips_from)
                                   : NULL;
    if ((settings->clips_from && !clips) ||
        (!work->user->skips_clips &&
         !partner_choose_clip(work->user, settings, source->asset, clips ? clips->asset : NULL,
                              work->progress, &prop->clip, work->error)) ||
        !keep_clip(work, prop)) {
        return false;
    }
    const fln_recipe *recipe =
        partner_recipe(work->user, settings, source, prop->clip, work->progress, work->error);
    work->set->recipes[index] = recipe;
    return (hand_over(work->set, recipe, work->error) &&
            (prop->shape = bare_shape(source, recipe, work->error))) ||
           blame(work, settings, "recipe");
}

static bool load_prop(const loader *work, const prop_settings *settings, prop_source *source,
                      scenery_prop *prop)
{
    if (settings->bone &&
        (prop->bone = rig_find(work->user->rig, settings->bone, work->error)) == FLN_NONE) {
        return recipe_blame(work->user->recipe, &settings->place, "bone", work->error);
    }
    prop->shape = prop_source_shape(source, NULL, work->error);
    return prop->shape &&
           (work->user->skips_clips ||
            prop_choose_clip(work->user, settings, source->asset, &prop->clip, work->error)) &&
           keep_clip(work, prop);
}

static bool load_item(const loader *work, uint32_t index)
{
    const prop_settings *settings = recipe_prop(work->user->recipe, index);
    scenery_prop *prop = &work->set->around.props[index];
    *prop = (scenery_prop){
        .name = arena_string(&work->set->around.base.memory, prop_name_of(settings).text),
        .delay = settings->delay,
        .loops = settings->loop,
        .bone = FLN_NONE,
        .holder = FLN_NONE,
        .friction = settings->friction,
        .is_shown = settings->show};
    fln_transform place = {.scale = {settings->scale, settings->scale, settings->scale}};
    store3(place.translation, load3(settings->offset));
    quat_from_degrees(settings->rotation, place.rotation);
    transform_to_matrix(&place, prop->place.columns);
    prop_source *source = find_source(work, settings, "file", settings->file);
    if (!source || !(prop->name || fail_memory(work->error))) {
        return false;
    }
    if (source->asset->mesh_count == 0) {
        return recipe_fail(work->user->recipe, &settings->place, "file", work->error,
                           "%s has no mesh for garments to meet; export it with its meshes",
                           source->name);
    }
    return index < work->set->first_partner ? load_prop(work, settings, source, prop)
                                            : load_partner(work, settings, source, index);
}

bool prop_set_load(const prop_user *user, const fln_progress *progress, const prop_set **set,
                   fln_error *error)
{
    const uint32_t count = recipe_prop_count(user->recipe);
    *set = NULL;
    if (count == 0) {
        return true;
    }
    if (count > LIMIT_PROPS) {
        return recipe_fail(user->recipe, &user->recipe->settings.place, "props", error,
                           "%u props and partners are past the limit of %u; join some in one file",
                           count, LIMIT_PROPS);
    }
    prop_set *made = object_create(user->rig->base.context, sizeof *made, error);
    if (!made) {
        return false;
    }
    arena *memory = &made->around.base.memory;
    object_hold(made, user->rig);
    made->around.rig = user->rig;
    made->around.count = count;
    made->around.props = ARENA_NEW(memory, scenery_prop, count);
    made->first_partner = user->recipe->settings.props.count;
    made->recipes = ARENA_NEW(memory, const fln_recipe *, count);
    bool loaded = !memory->failed;
    for (uint32_t index = 0; loaded && index < count; index++) {
        loaded = load_item(&(loader){user, progress, made, error}, index);
    }
    *set = object_finish_creating(made, loaded, error);
    return *set;
}

/* The character comes first, so that it can hold the props that its bones carry. */
static void list_seen_props(const prop_set *set, uint32_t partner, scenery_prop character,
                            scenery *seen)
{
    matrix own = set->around.props[partner].place;
    glm_mat4_inv(own.columns, character.place.columns);
    seen->props[seen->count++] = character;
    for (uint32_t index = 0; index < set->around.count; index++) {
        scenery_prop prop = set->around.props[index];
        matrix place = prop.place;
        if (prop.bone == FLN_NONE) {
            glm_mat4_mul(character.place.columns, place.columns, prop.place.columns);
        } else {
            prop.holder = 0;
        }
        if (index != partner) {
            seen->props[seen->count++] = prop;
        }
    }
}

/* Makes a character's place in the scenery hold all its meshes, as they move in a baked clip. */
static bool dress(scenery *seen, scenery_prop *prop, const fln_asset *asset, const fln_clip *baked,
                  fln_error *error)
{
    prop_source *source = prop_source_of_character(asset, error);
    prop->shape = hand_over(seen, source, error) ? prop_source_shape(source, NULL, error) : NULL;
    prop->clip = baked;
    object_hold(seen, baked);
    return prop->shape;
}

const scenery *prop_set_seen_by(const prop_set *set, uint32_t partner, const fln_asset *character,
                                const fln_clip *const *baked, fln_error *error)
{
    scenery *seen = object_create(set->around.base.context, sizeof *seen, error);
    if (!seen) {
        return NULL;
    }
    const scenery_prop *own = &set->around.props[set->first_partner + partner];
    const prop_name name = prop_name_of(&(prop_settings){.file = character->rig->name});
    object_hold(seen, set);
    seen->rig = own->shape->asset->rig;
    seen->props = ARENA_NEW(&seen->base.memory, scenery_prop, set->around.count);
    bool made = seen->props || fail_memory(error);
    if (made) {
        list_seen_props(set, set->first_partner + partner,
                        (scenery_prop){.name = arena_string(&seen->base.memory, name.text),
                                       .bone = FLN_NONE,
                                       .holder = FLN_NONE,
                                       .friction = own->friction},
                        seen);
        made = dress(seen, seen->props, character, baked[0], error);
    }
    for (uint32_t earlier = 1; made && earlier <= partner; earlier++) {
        scenery_prop *prop = &seen->props[set->first_partner + earlier];
        made = !baked[earlier] || dress(seen, prop, prop->shape->asset, baked[earlier], error);
    }
    return object_finish_creating(seen, made, error);
}
