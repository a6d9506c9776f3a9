#include "preview/preview_props.h"

#include "model/transform.h"

/* In the character's sizes, along the diagonal of a prop's box. */
#define LARGEST_FRAMED 1.5F

typedef struct shown_prop {
    uint32_t prop;
    bool is_partner;
    const playback *play; /* of a partner that was baked; otherwise NULL */
    fln_transform *pose;
    matrix *bones[2]; /* now, and one frame later */
} shown_prop;

static bool show(preview_props *props, object *owner, const prop_set *set, uint32_t index,
                 fln_error *error)
{
    const fln_asset *asset = set->around.props[index].shape->asset;
    const uint32_t bones = asset->rig->bone_count;
    const bool is_partner = index >= set->first_partner;
    const fln_baked *result =
        is_partner && props->baked ? props->baked->partners[index - set->first_partner] : NULL;
    shown_prop *shown = &props->shown[props->count];
    *shown = (shown_prop){
        index,
        is_partner,
        result ? &result->play : NULL,
        ARENA_NEW(&owner->memory, fln_transform, bones),
        {ARENA_NEW(&owner->memory, matrix, bones), ARENA_NEW(&owner->memory, matrix, bones)}};
    props->models[props->count++] =
        (scene_model){asset, shown->bones[0], .next_bones = shown->bones[1]};
    return !owner->memory.failed || fail_memory(error);
}

bool preview_props_create(preview_props *props, object *owner, const preview_character *character,
                          const fln_recipe *recipe, const fln_baked *baked,
                          const fln_progress *progress, fln_error *error)
{
    const prop_set *loaded = NULL;
    const prop_user user = {character->asset->rig, recipe, .asset = character->asset};
    if (!baked && !prop_set_load(&user, progress, &loaded, error)) {
        return false;
    }
    const prop_set *set = baked ? baked->props : loaded;
    if (!set) {
        return true;
    }
    object_hold(owner, set);
    *props = (preview_props){posed_scenery_create(&set->around, &owner->memory), baked, 0,
                             ARENA_NEW(&owner->memory, scene_model, set->around.count),
                             ARENA_NEW(&owner->memory, shown_prop, set->around.count)};
    object_release(loaded);
    bool made = !owner->memory.failed || fail_memory(error);
    for (uint32_t index = 0; made && index < set->around.count; index++) {
        made = !set->around.props[index].is_shown || show(props, owner, set, index, error);
    }
    return made;
}

/* A partner that loops with the character travels on with it. */
static void play_partner(const shown_prop *shown, const preview_character *character, double time,
                         bool is_input, scene_model *model)
{
    const playback *play = shown->play;
    const bool loops_alike = play->period > 0 && fabs(play->period - character->play.period) < 1e-4;
    const double own = loops_alike ? time
                                   : fmin(preview_character_clip_time(character, time) +
                                              character->play.begin - play->begin,
                                          play->result->duration);
    model->clip = is_input ? play->input : play->result;
    model->time = playback_place(play, own).time;
    playback_sample(play, model->clip, own, shown->pose);
}

void preview_props_pose(const preview_props *props, const preview_character *character,
                        const matrix *bones, double time, bool is_input, bool is_next)
{
    if (!props->posed) {
        return;
    }
    const double whole_time = character->play.begin + preview_character_clip_time(character, time);
    posed_scenery_set(props->posed, whole_time, bones, NULL);
    for (uint32_t index = 0; index < props->count; index++) {
        const shown_prop *shown = &props->shown[index];
        const scenery_prop *given = &props->posed->set->props[shown->prop];
        posed_prop *prop = &props->posed->props[shown->prop];
        const fln_rig *rig = given->shape->asset->rig;
        scene_model *model = &props->models[index];
        matrix *placed = shown->bones[is_next];
        model->clip = given->clip;
        model->time = scenery_prop_time(given, whole_time);
        if (shown->play) {
            play_partner(shown, character, time, is_input, model);
            rig_matrices(rig, shown->pose, placed);
        }
        model->next_time = is_next ? model->time : model->next_time;
        for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
            matrix own = shown->play ? placed[bone] : prop->bones[bone];
            glm_mat4_mul(prop->frame.columns, own.columns, placed[bone].columns);
        }
    }
}

bool preview_props_outline(const preview_props *props, uint32_t model,
                           float points[OUTLINE_POINTS][3])
{
    const posed_prop *prop = &props->posed->props[props->shown[model].prop];
    bounding_box box = {splat4(INFINITY), splat4(-INFINITY)};
    for (uint32_t piece = 0; piece < prop->piece_count; piece++) {
        box.low = min4(box.low, prop->pieces[piece].bounds.low);
        box.high = max4(box.high, prop->pieces[piece].bounds.high);
    }
    for (int corner = 0; corner < OUTLINE_POINTS; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            points[corner][axis] = corner >> axis & 1 ? box.high[axis] : box.low[axis];
        }
    }
    return props->shown[model].is_partner ||
           length3(box.high - box.low) < LARGEST_FRAMED * props->posed->set->rig->size;
}
