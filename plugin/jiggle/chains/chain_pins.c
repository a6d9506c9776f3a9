/* Ties a chain's `pin` and `pins` to its points and to the bones that hold them. */
#include "jiggle/chains/chains.h"

#include "model/mirror.h"
#include "model/transform.h"
#include "recipe/keys.h"

typedef struct pin_binder {
    const fln_rig *rig;
    const fln_recipe *recipe;
    const chain_set *set;
    fln_error *error;
} pin_binder;

const pin_settings *chain_pin_settings(const bound_chain *chain, const bound_pin *pin)
{
    return pin->number == FLN_NONE ? &chain->settings->pin
                                   : &chain->settings->pins.items[pin->number];
}

/* The end that swings. A reversed chain is turned round for the kernels, and pins are too. */
static int32_t far_end(const chain_set *set, const bound_chain *chain)
{
    int32_t end = (int32_t)chain->first_point;
    while (set->points[end].main_child != FLN_NONE) {
        end = set->points[end].main_child;
    }
    return end == (int32_t)chain->first_point ? FLN_NONE : end;
}

/* A pin that names a joint is for that joint alone, and is not mirrored. */
static bool find_joint(const pin_binder *work, const bound_chain *chain, const pin_settings *pin,
                       int32_t *point)
{
    if (!chain_find_point(work->rig, work->set, chain, pin->joint, point, work->error)) {
        return recipe_blame(work->recipe, &pin->place, "joint", work->error);
    }
    if (*point != work->set->bone_points[rig_find(work->rig, pin->joint, work->error)]) {
        *point = FLN_NONE;
    } else if (chain->settings->reversed && chain->settings->model == MODEL_POSE) {
        *point = (int32_t)(2 * chain->first_point + chain->point_count - 1) - *point;
    }
    return *point != (int32_t)chain->first_point ||
           recipe_fail(work->recipe, &pin->place, "joint", work->error,
                       "the chain hangs from \"%s\", which cannot move; name a joint farther along",
                       pin->joint);
}

static bool add_pin(const pin_binder *work, bound_chain *chain, int32_t number)
{
    bound_pin pin = {.number = number, .bone = FLN_NONE};
    const pin_settings *settings = chain_pin_settings(chain, &pin);
    if (settings->bone && !isnan(settings->point[0])) {
        return recipe_fail(work->recipe, &settings->place, "point", work->error,
                           "a pin has a \"bone\" or a \"point\"; for a place on the bone, give an "
                           "\"offset\"");
    }
    if (settings->bone &&
        (pin.bone = rig_find(work->rig, settings->bone, work->error)) == FLN_NONE) {
        return recipe_blame(work->recipe, &settings->place, "bone", work->error);
    }
    int32_t point = far_end(work->set, chain);
    if (settings->joint && !find_joint(work, chain, settings, &point)) {
        return false;
    }
    if (point == FLN_NONE) {
        return true;
    }
    if (chain->settings->model == MODEL_VRM && !settings->bone && isnan(settings->point[0])) {
        return recipe_fail(work->recipe, &settings->place, NULL, work->error,
                           "a chain of the \"vrm\" model has no animated place to stay at; give "
                           "the pin a \"bone\" or a \"point\"");
    }
    if (chain->pin_count == LIMIT_PINS) {
        return recipe_fail(work->recipe, &settings->place, NULL, work->error,
                           "a chain can have %u pins at most; key one pin's \"weight\" for all the "
                           "times that it holds",
                           LIMIT_PINS);
    }
    pin.point = (uint32_t)point;
    glm_mat4_identity(pin.across.columns);
    if (!settings->joint && chain->side_axis != FLN_NONE) {
        const int32_t original = pin.bone;
        pin.bone = chain_mirror_bone(work->rig, chain, original);
        if (original != FLN_NONE) {
            mirror_axes(work->rig, original, pin.bone, &pin.across);
        } else {
            pin.across.columns[chain->side_axis][chain->side_axis] = -1;
        }
    }
    chain->pins[chain->pin_count++] = pin;
    return true;
}

bool chain_pins_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                     fln_error *error)
{
    const pin_binder work = {rig, recipe, set, error};
    for (bound_chain *chain = set->chains; chain < set->chains + set->chain_count; chain++) {
        const bool has_pin =
            chain->settings->pin.place.given && chain->settings->model == MODEL_POSE;
        const int32_t first = has_pin ? FLN_NONE : 0;
        const int32_t end = (int32_t)chain->settings->pins.count;
        if (first < end && !(chain->pins = ARENA_NEW(memory, bound_pin, LIMIT_PINS))) {
            return fail_memory(error);
        }
        for (int32_t number = first; number < end; number++) {
            if (!add_pin(&work, chain, number)) {
                return false;
            }
        }
        if (chain->pin_count > 0) {
            chain_size_points(rig, chain, set->points);
        }
    }
    return true;
}

uint32_t chain_first_pin(const bound_chain *chain, uint32_t point)
{
    uint32_t first = 0;
    while (first < chain->pin_count && chain->pins[first].point != point) {
        first++;
    }
    return first;
}

float chain_pin_weight(const bound_chain *chain, int32_t point, double time)
{
    float weight = 0;
    for (uint32_t i = 0; i < chain->pin_count; i++) {
        const bound_pin *pin = &chain->pins[i];
        const pin_settings *settings = chain_pin_settings(chain, pin);
        if (point == FLN_NONE) {
            weight = fmaxf(weight, chain_pin_weight(chain, (int32_t)pin->point, time));
        } else if (pin->point == (uint32_t)point) {
            weight += keyed_number(settings, &settings->weight, time);
        }
    }
    return fminf(weight, 1);
}

bool chain_pin_position(const bound_chain *chain, const bound_pin *pin, const matrix *frame,
                        float position[3])
{
    const pin_settings *settings = chain_pin_settings(chain, pin);
    if (pin->bone == FLN_NONE && isnan(settings->point[0])) {
        return false;
    }
    vec3 offset;
    matrix_vector(pin->across.values, pin->bone == FLN_NONE ? settings->point : settings->offset,
                  offset);
    glm_vec3_copy((float *)frame->columns[3], position);
    for (int axis = 0; axis < 3; axis++) {
        vec3 along;
        glm_vec3_normalize_to((float *)frame->columns[axis], along);
        glm_vec3_muladds(along, offset[axis], position);
    }
    return true;
}
