#include "jiggle/chains/chains.h"

#include "model/chain_roots.h"
#include "model/helper_bones.h"
#include "model/mirror.h"
#include "model/transform.h"
#include "recipe/keys.h"

#include <float.h>
#include <stdio.h>

typedef struct binder {
    const fln_rig *rig;
    const fln_recipe *recipe;
    arena *memory;
    chain_set *set;
    fln_error *error;
    const bound_chain **excluded_by; /* for each bone */
    float *reaches;                  /* for each point, the longest way down from it */
} binder;

/* A NULL name is no bone, and no error. */
static bool find_bone(const binder *work, const char *name, const recipe_place *place,
                      const char *key, int32_t *bone)
{
    *bone = name ? rig_find(work->rig, name, work->error) : FLN_NONE;
    return !name || *bone != FLN_NONE || recipe_blame(work->recipe, place, key, work->error);
}

static const float *rest_position(const fln_rig *rig, int32_t bone)
{
    return rig->rest_matrices[bone].columns[3];
}

static chain_point *add_point(const binder *work, uint32_t chain, int32_t bone, int32_t parent)
{
    chain_set *set = work->set;
    chain_point *point = &set->points[set->point_count++];
    *point = (chain_point){.bone = bone, .parent = parent, .main_child = FLN_NONE, .chain = chain};
    if (parent != FLN_NONE) {
        set->points[parent].child_count++;
    }
    return point;
}

static bool add_bone(const binder *work, uint32_t chain, int32_t bone, int32_t parent)
{
    chain_set *set = work->set;
    if (set->bone_points[bone] != FLN_NONE) {
        const bound_chain *other = &set->chains[set->points[set->bone_points[bone]].chain];
        return recipe_fail(work->recipe, &set->chains[chain].settings->place, "root", work->error,
                           "bone \"%s\" is already in the chain of \"%s\" (%s); remove one chain, "
                           "or put the inner root in the outer chain's \"exclude\"",
                           work->rig->names[bone],
                           work->rig->names[set->points[other->first_point].bone],
                           other->settings->place.path);
    }
    set->bone_points[bone] = (int32_t)set->point_count;
    chain_point *point = add_point(work, chain, bone, parent);
    if (parent != FLN_NONE) {
        point->length =
            glm_vec3_distance((float *)rest_position(work->rig, bone),
                              (float *)rest_position(work->rig, set->points[parent].bone));
    }
    return true;
}

static void add_tip(const binder *work, uint32_t chain, int32_t last)
{
    chain_point *tip = add_point(work, chain, work->set->points[last].bone, last);
    tip->is_tip = true;
    tip->length = work->set->chains[chain].settings->tip_length;
}

static bool add_descendants(const binder *work, uint32_t index)
{
    const chain_set *set = work->set;
    bound_chain *chain = &set->chains[index];
    for (int32_t at = (int32_t)chain->first_point; at < (int32_t)set->point_count; at++) {
        if (set->points[at].is_tip) {
            continue;
        }
        for (int32_t child = work->rig->first_children[set->points[at].bone]; child != FLN_NONE;
             child = work->rig->next_siblings[child]) {
            if (work->excluded_by[child] != chain && !add_bone(work, index, child, at)) {
                return false;
            }
        }
        if (set->points[at].child_count == 0 && chain->settings->tip_length > 0) {
            add_tip(work, index, at);
        }
    }
    chain->point_count = set->point_count - chain->first_point;
    return true;
}

static bool mark_excluded(const binder *work, const bound_chain *chain, int32_t root)
{
    const chain_settings *settings = chain->settings;
    for (uint32_t i = 0; i < settings->exclude.count; i++) {
        char key[32];
        int32_t bone = FLN_NONE;
        snprintf(key, sizeof key, "exclude/%u", i);
        if (!find_bone(work, settings->exclude.items[i], &settings->place, key, &bone)) {
            return false;
        }
        bone = chain_mirror_bone(work->rig, chain, bone);
        if (bone == root && !chain->shares_entry) {
            return recipe_fail(work->recipe, &settings->place, key, work->error,
                               "a chain cannot exclude its own root; remove the chain instead");
        }
        const int32_t helper = bone_helper(work->rig, bone);
        work->excluded_by[helper == FLN_NONE ? bone : helper] = chain;
    }
    return true;
}

static void find_main_children(const binder *work, bound_chain *chain)
{
    chain_point *points = work->set->points;
    for (uint32_t at = chain->first_point + chain->point_count; --at > chain->first_point;) {
        const float reach = work->reaches[at] + points[at].length;
        if (!(reach < work->reaches[points[at].parent])) {
            work->reaches[points[at].parent] = reach;
            points[points[at].parent].main_child = (int32_t)at;
        }
    }
    chain->length = work->reaches[chain->first_point];
}

static void measure(const binder *work, bound_chain *chain)
{
    const bool is_reversed = chain->settings->reversed;
    for (uint32_t i = 0; i < chain->point_count; i++) {
        chain_point *point = &work->set->points[chain->first_point + i];
        point->rate = is_reversed ? 1 : 0;
        if (i > 0 && chain->length > 0) {
            const float step = point->length / chain->length;
            point->rate =
                glm_clamp_zo(work->set->points[point->parent].rate + (is_reversed ? -step : step));
        }
        point->weight = curved_at(&chain->settings->weight, point->rate);
        chain->exaggerates |= point->weight > 1;
        chain->longest_bone = fmaxf(chain->longest_bone, point->length);
    }
}

/* A scale can lengthen only a bone that lies along one of its own axes. */
static bool is_along_axis(const float offset[3])
{
    vec3 sizes;
    glm_vec3_abs((float *)offset, sizes);
    return glm_vec3_max(sizes) >= 0.99999F * glm_vec3_norm(sizes);
}

static void choose_pose_outputs(const binder *work, bound_chain *chain)
{
    const chain_settings *settings = chain->settings;
    chain_point *points = work->set->points;
    chain->stretches = settings->stretch.value > 0 && chain->point_count > 1;
    chain->twists = settings->twist.value > 0;
    for (uint32_t at = chain->first_point; at < chain->first_point + chain->point_count; at++) {
        chain_point *point = &points[at];
        point->turns = point->child_count > 0;
        point->scales = chain->stretches && !point->is_tip;
        point->moves = point->parent == FLN_NONE
                           ? settings->reversed || settings->bounce
                           : point->scales && points[point->parent].child_count == 1 &&
                                 !is_along_axis(work->rig->rest[point->bone].translation);
    }
    for (int32_t at = points[chain->first_point].main_child; at != FLN_NONE;
         at = points[at].main_child) {
        chain->bone_count++;
    }
    work->set->has_twist |= chain->twists;
}

static bool attach_joints(const binder *work, const bound_chain *chain)
{
    for (uint32_t i = 0; i < chain->settings->joints.count; i++) {
        const joint_settings *joint = &chain->settings->joints.items[i];
        int32_t point = FLN_NONE;
        if (!chain_find_point(work->rig, work->set, chain, joint->bone, &point, work->error)) {
            return recipe_blame(work->recipe, &joint->place, "bone", work->error);
        }
        if (point != FLN_NONE) {
            work->set->points[point].joint = joint;
        }
    }
    return true;
}

static void choose_vrm_outputs(const binder *work, const bound_chain *chain)
{
    for (uint32_t i = 0; i < chain->point_count; i++) {
        chain_point *point = &work->set->points[chain->first_point + i];
        point->turns = glm_vec3_norm2(point->tail) > 0;
    }
}

static bool find_guides(const binder *work, bound_chain *chain)
{
    const chain_settings *settings = chain->settings;
    const bool has_base = settings->space == CHAIN_SPACE_BONE;
    if (has_base && !settings->base_bone) {
        return recipe_fail(work->recipe, &settings->place, "space", work->error,
                           "the \"bone\" space needs a \"base_bone\"");
    }
    if (settings->sync.count > LIMIT_SYNC_BONES) {
        return recipe_fail(work->recipe, &settings->place, "sync", work->error,
                           "a chain can follow %u bones at most; keep the nearest",
                           LIMIT_SYNC_BONES);
    }
    if (settings->hinge_min > settings->hinge_max) {
        return recipe_fail(work->recipe, &settings->place, "hinge_min", work->error,
                           "it is above \"hinge_max\"; swap the two");
    }
    for (uint32_t i = 0; i < LIMIT_SYNC_BONES; i++) {
        const sync_settings *sync = i < settings->sync.count ? &settings->sync.items[i] : NULL;
        chain->sync_bones[i] = FLN_NONE;
        if (sync && !find_bone(work, sync->bone, &sync->place, "bone", &chain->sync_bones[i])) {
            return false;
        }
        chain->sync_bones[i] = chain_mirror_bone(work->rig, chain, chain->sync_bones[i]);
    }
    const bool found = find_bone(work, has_base ? settings->base_bone : NULL, &settings->place,
                                 "base_bone", &chain->base_bone);
    chain->base_bone = chain_mirror_bone(work->rig, chain, chain->base_bone);
    return found;
}

static bool add_chain(const binder *work, const chain_root_list *roots, uint32_t index)
{
    const chain_root *root = &roots->items[index];
    bound_chain *chain = &work->set->chains[index];
    *chain = (bound_chain){
        .settings = root->settings,
        .entry = root->entry,
        .shares_entry = (index > 0 && root[-1].entry == root->entry) ||
                        (index + 1 < roots->count && root[1].entry == root->entry),
        .side_axis = root->mirrored_bone == FLN_NONE
                         ? FLN_NONE
                         : mirror_side_axis(work->rig, root->mirrored_bone, root->bone),
        .first_point = work->set->point_count,
        .has_keys = keys_exist(&chain_group, root->settings),
        .time = -INFINITY,
        .freezes = root->settings->freeze > 0,
    };
    work->set->has_keys |= chain->has_keys;
    return mark_excluded(work, chain, root->bone) && add_bone(work, index, root->bone, FLN_NONE) &&
           add_descendants(work, index);
}

static bool bind_settings(const binder *work, bound_chain *chain)
{
    if (!attach_joints(work, chain)) {
        return false;
    }
    find_main_children(work, chain);
    measure(work, chain);
    chain_size_points(work->rig, chain, work->set->points);
    if (chain->settings->model == MODEL_VRM) {
        choose_vrm_outputs(work, chain);
    } else {
        choose_pose_outputs(work, chain);
    }
    return find_guides(work, chain);
}

static bool check_reversed(const binder *work, const bound_chain *chain)
{
    const chain_settings *settings = chain->settings;
    const chain_point *points = work->set->points + chain->first_point;
    const char *cause = NULL;
    for (uint32_t i = 0; i < chain->point_count; i++) {
        cause = points[i].child_count > 1 ? "cannot fork; put all but one branch in \"exclude\""
                                          : cause;
    }
    if (settings->model != MODEL_POSE) {
        cause = "needs the \"pose\" model";
    } else if (chain->point_count == 1) {
        cause = "of one bone needs a \"tip_length\"";
    } else if (settings->bounce || settings->stretch.value > 0) {
        cause = "cannot bounce or stretch; turn those off";
    } else if (chain->is_linked) {
        cause = "cannot be linked; take it out of \"links\"";
    }
    return !cause || recipe_fail(work->recipe, &settings->place, "reversed", work->error,
                                 "a reversed chain %s", cause);
}

static void mark_with_ancestors(const fln_rig *rig, int32_t bone, bool *marks)
{
    for (; bone != FLN_NONE && !marks[bone]; bone = rig->parents[bone]) {
        marks[bone] = true;
    }
}

static void mark_read_bones(const fln_rig *rig, const chain_set *set, bool *marks)
{
    for (uint32_t i = 0; i < set->point_count; i++) {
        mark_with_ancestors(rig, set->points[i].bone, marks);
    }
    for (uint32_t i = 0; i < set->link_count; i++) {
        mark_with_ancestors(rig, set->links[i].anchor, marks);
    }
    for (uint32_t i = 0; i < set->colliders.count; i++) {
        mark_with_ancestors(rig, set->colliders.items[i].bone, marks);
    }
    for (uint32_t i = 0; i < set->chain_count; i++) {
        mark_with_ancestors(rig, set->chains[i].base_bone, marks);
        for (uint32_t pin = 0; pin < set->chains[i].pin_count; pin++) {
            mark_with_ancestors(rig, set->chains[i].pins[pin].bone, marks);
        }
        for (uint32_t sync = 0; sync < LIMIT_SYNC_BONES; sync++) {
            mark_with_ancestors(rig, set->chains[i].sync_bones[sync], marks);
        }
    }
}

static bool list_bones(const binder *work, arena *scratch)
{
    chain_set *set = work->set;
    bool *is_read = ARENA_NEW(scratch, bool, work->rig->bone_count);
    set->read.items = ARENA_NEW(work->memory, int32_t, work->rig->bone_count);
    set->turned.items = ARENA_NEW(work->memory, int32_t, set->point_count);
    set->moved.items = ARENA_NEW(work->memory, int32_t, set->point_count);
    set->scaled.items = ARENA_NEW(work->memory, int32_t, set->point_count);
    set->written.items = ARENA_NEW(work->memory, int32_t, set->point_count);
    if (!is_read || work->memory->failed) {
        return fail_memory(work->error);
    }
    mark_read_bones(work->rig, set, is_read);
    for (uint32_t i = 0; i < work->recipe->settings.props.count; i++) {
        const char *carrier = work->recipe->settings.props.items[i].bone;
        if (carrier) {
            mark_with_ancestors(work->rig, rig_find(work->rig, carrier, &(fln_error){0}), is_read);
        }
    }
    for (int32_t bone = 0; bone < (int32_t)work->rig->bone_count; bone++) {
        bone_list_add_if(is_read[bone], &set->read, bone);
        if (set->bone_points[bone] != FLN_NONE) {
            const chain_point *point = &set->points[set->bone_points[bone]];
            bone_list_add_if(point->turns, &set->turned, bone);
            bone_list_add_if(point->moves, &set->moved, bone);
            bone_list_add_if(point->scales, &set->scaled, bone);
            bone_list_add_if(point->turns || point->moves || point->scales, &set->written, bone);
        }
    }
    return true;
}

bool chains_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                 fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    chain_root_list roots;
    *set = (chain_set){0};
    if (!colliders_bind(rig, recipe, memory, &set->colliders, error) ||
        !chain_roots_find(rig, recipe, &scratch, &roots, error)) {
        return false;
    }
    set->chain_count = roots.count;
    for (uint32_t i = 0; i < set->colliders.count; i++) {
        set->has_keys |= set->colliders.items[i].settings->place.keys != NULL;
    }
    const size_t most_points = 2 * (size_t)rig->bone_count;
    const binder work = {rig,
                         recipe,
                         memory,
                         set,
                         error,
                         ARENA_NEW(&scratch, const bound_chain *, rig->bone_count),
                         ARENA_NEW(&scratch, float, most_points)};
    set->chains = ARENA_NEW(memory, bound_chain, set->chain_count);
    set->points = arena_reserve(memory, most_points, sizeof *set->points);
    set->bone_points = ARENA_NEW(memory, int32_t, rig->bone_count);
    if (scratch.failed || memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        set->bone_points[bone] = FLN_NONE;
    }
    for (uint32_t i = 0; i < set->chain_count; i++) {
        if (!add_chain(&work, &roots, i)) {
            return false;
        }
    }
    /* Settings name bones in any chain of their entry, so all chains come first. */
    for (uint32_t i = 0; i < set->chain_count; i++) {
        if (!bind_settings(&work, &set->chains[i])) {
            return false;
        }
    }
    if (!chain_colliders_bind(recipe, memory, set, error) ||
        !chain_pins_bind(rig, recipe, memory, set, error) ||
        !chain_forces_bind(rig, recipe, memory, set, error) ||
        !links_bind(rig, recipe, memory, set, error) || !list_bones(&work, &scratch) ||
        !chain_pairs_bind(rig, recipe, memory, set, error)) {
        return false;
    }
    for (const bound_chain *chain = set->chains; chain < set->chains + set->chain_count; chain++) {
        if (chain->settings->reversed && !check_reversed(&work, chain)) {
            return false;
        }
    }
    return true;
}

float chain_shortest_bone(const bound_chain *chain, const fln_rig *rig)
{
    return fmaxf(1e-5F * chain->length, 1e-6F * rig->size);
}

float chain_slop(const bound_chain *chain)
{
    return fmaxf(8e-5F * fminf(chain->length, 10 * chain->longest_bone), FLT_MIN);
}
