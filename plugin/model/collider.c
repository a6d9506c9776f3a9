#include "model/collider.h"

#include "base/descriptor.h"
#include "model/mirror.h"
#include "model/transform.h"
#include "recipe/keys.h"

static float or_default(float value, float fallback)
{
    return isnan(value) ? fallback : value;
}

static fln_collider shape_of(const collider_settings *settings, float rig_size)
{
    fln_collider shape = {
        .size = sizeof shape,
        .shape = settings->shape,
        .flags = settings->inside ? FLN_COLLIDER_INSIDE : 0,
        .friction = settings->friction,
    };
    glm_vec3_copy((float *)settings->offset, shape.position);
    quat_from_degrees(settings->rotation, shape.rotation);
    if (shape.shape == FLN_SHAPE_PLANE) {
        float tilt[4];
        quat_between(GLM_YUP, settings->normal, tilt);
        quat_multiply(shape.rotation, tilt, shape.rotation);
    } else if (shape.shape == FLN_SHAPE_BOX) {
        for (int axis = 0; axis < 3; axis++) {
            shape.extent[axis] = or_default(settings->size[axis], 0.1F * rig_size);
        }
    } else {
        shape.radius = or_default(settings->radius, 0.05F * rig_size);
        shape.end_radius = shape.radius;
    }
    if (shape.shape == FLN_SHAPE_CAPSULE) {
        shape.length = or_default(settings->length, 0.1F * rig_size);
        /* In an fln_collider, an end radius of 0 would mean "equal to `radius`". */
        shape.end_radius =
            fmaxf(or_default(settings->end_radius, shape.radius), 1e-6F * shape.radius);
    }
    return shape;
}

/* Every shape is symmetric in its own X, so a mirror in `frame` is absorbed by flipping that
 * axis. */
static void carry(mat4 frame, fln_collider *shape)
{
    fln_transform placement = TRANSFORM_IDENTITY;
    glm_vec3_copy(shape->position, placement.translation);
    glm_vec4_ucopy(shape->rotation, placement.rotation);
    mat4 own;
    mat4 carried;
    transform_to_matrix(&placement, own);
    glm_mat4_mul(frame, own, carried);
    transform_from_matrix(carried[0], &placement);
    glm_vec3_copy(placement.translation, shape->position);
    glm_vec4_ucopy(placement.rotation, shape->rotation);
}

/* How much longer the shape's own `axis` gets when the bone's axes grow by `growth`. */
static float growth_along(const fln_collider *shape, int axis, vec3 growth)
{
    vec3 way = {0};
    way[axis] = 1;
    quat_rotate(shape->rotation, way, way);
    glm_vec3_mul(way, growth, way);
    return glm_vec3_norm(way);
}

static void grow(vec3 growth, float thickening, fln_collider *shape)
{
    glm_vec3_mul(shape->position, growth, shape->position);
    shape->radius *= thickening;
    shape->end_radius *= thickening;
    shape->length *= growth_along(shape, 1, growth);
    for (int axis = 0; axis < 3; axis++) {
        shape->extent[axis] *= growth_along(shape, axis, growth);
    }
}

void collider_place(const bound_collider *collider, const matrix *bone_matrix, fln_collider *placed)
{
    *placed = collider->local;
    if (!bone_matrix) {
        return;
    }
    vec3 growth;
    if (bone_growth(&collider->rest_size, bone_matrix, growth)) {
        grow(growth, bone_thickening(collider->rest_size.volume, bone_matrix), placed);
    }
    matrix frame;
    bone_unit_axes(bone_matrix, &frame);
    carry(frame.columns, placed);
}

static void shape_locally(bound_collider *collider, const fln_rig *rig,
                          const collider_settings *settings)
{
    collider->local = shape_of(settings, rig->size);
    if (collider->mirrored_bone != FLN_NONE) {
        matrix across;
        mirror_axes(rig, collider->mirrored_bone, collider->bone, &across);
        carry(across.columns, &collider->local);
    }
}

void collider_seek(bound_collider *collider, const fln_rig *rig, double time)
{
    if (collider->settings->place.keys) {
        collider_settings now = *collider->settings;
        keys_apply(&now, time);
        shape_locally(collider, rig, &now);
    }
}

static bool bind_twin(const fln_rig *rig, const fln_recipe *recipe, const bound_collider *original,
                      bound_collider *twin, fln_error *error)
{
    const collider_settings *settings = &recipe->settings.colliders.items[original->recipe_index];
    *twin = *original;
    twin->bone = original->bone == FLN_NONE ? FLN_NONE : mirror_bone(rig, original->bone);
    if (twin->bone == FLN_NONE) {
        return recipe_fail(recipe, &settings->place, "mirror", error,
                           "%s has no bone of the other side for \"%s\"; name a bone that is "
                           "marked L or R, Left or Right",
                           rig->name, settings->bone ? settings->bone : "");
    }
    twin->rest_size = bone_size_of(&rig->rest_matrices[twin->bone]);
    twin->mirrored_bone = original->bone;
    shape_locally(twin, rig, settings);
    return true;
}

static bool bind_one(const fln_rig *rig, const fln_recipe *recipe, uint32_t index, arena *memory,
                     bound_collider *bound, fln_error *error)
{
    const collider_settings *settings = &recipe->settings.colliders.items[index];
    if (settings->shape == FLN_SHAPE_PLANE && glm_vec3_norm2((float *)settings->normal) == 0) {
        return recipe_fail(recipe, &settings->place, "normal", error,
                           "a plane's normal cannot be zero; [0, 1, 0] is a floor");
    }
    if (settings->inside && settings->shape != FLN_SHAPE_SPHERE &&
        settings->shape != FLN_SHAPE_CAPSULE) {
        return recipe_fail(recipe, &settings->place, "inside", error,
                           "only a sphere or a capsule can keep things inside");
    }
    *bound = (bound_collider){
        .name = arena_string(memory, settings->name ? settings->name : ""),
        .recipe_index = index,
        .bone = settings->bone ? rig_find(rig, settings->bone, error) : FLN_NONE,
        .local = shape_of(settings, rig->size),
        .settings = settings,
        .mirrored_bone = FLN_NONE,
    };
    if (bound->bone == FLN_NONE) {
        bound->rest_size = (bone_size){{1, 1, 1}, 1};
        return !settings->bone || recipe_blame(recipe, &settings->place, "bone", error);
    }
    bound->rest_size = bone_size_of(&rig->rest_matrices[bound->bone]);
    return true;
}

bool colliders_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, collider_set *set,
                    fln_error *error)
{
    const uint32_t count = recipe->settings.colliders.count;
    *set = (collider_set){.items = ARENA_NEW(memory, bound_collider, 2 * (size_t)count)};
    for (uint32_t i = 0; i < count && !memory->failed; i++) {
        bound_collider *bound = &set->items[set->count++];
        if (!bind_one(rig, recipe, i, memory, bound, error)) {
            return false;
        }
        if (recipe->settings.colliders.items[i].mirror &&
            !bind_twin(rig, recipe, bound, &set->items[set->count++], error)) {
            return false;
        }
    }
    return !memory->failed || fail_memory(error);
}

bool collider_read(const fln_collider *given, uint32_t index, fln_collider *collider,
                   fln_error *error)
{
    if (!DESCRIPTOR_READ(fln_collider, collider, given, index, error)) {
        return false;
    }
    const float sizes[] = {collider->radius,    collider->end_radius, collider->length,
                           collider->extent[0], collider->extent[1],  collider->extent[2],
                           collider->friction};
    bool valid = collider->shape <= FLN_SHAPE_BOX && collider->friction <= 1 &&
                 floats_are_finite(collider->position, 3) &&
                 floats_are_finite(collider->rotation, 4);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        valid &= sizes[i] >= 0 && isfinite(sizes[i]);
    }
    quat_normalize(collider->rotation);
    return valid || fail(error, FLN_ERROR_ARGUMENT,
                         "collider %u needs a known shape, finite numbers, no negative size and a "
                         "friction from 0 to 1",
                         index);
}
