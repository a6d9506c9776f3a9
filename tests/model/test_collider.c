/* Colliders follow their bone's scale, against the one that it has at rest. */
#include "support/test.h"

#include "model/collider.h"
#include "model/transform.h"

/* The bone rests at a scale of 2. `scale` multiplies that. */
static fln_collider placed_at_scale(const char *recipe_text, const float scale[3])
{
    fln_transform bone = {{0, 1, 0}, {0, 0, 0, 1}, {2, 2, 2}};
    const fln_rig_desc desc = {sizeof desc,           1,    "doll.glb", (const char *[]){"Hips"},
                               (int32_t[]){FLN_NONE}, &bone};
    fln_rig *rig = rig_create(test_context, &desc, &test_error);
    fln_recipe *recipe = test_recipe(recipe_text);
    SCRATCH_ARENA(scratch, test_context);
    collider_set set;
    ck_assert(colliders_bind(rig, recipe, &scratch, &set, &test_error));
    glm_vec3_mul(bone.scale, (float *)scale, bone.scale);
    matrix posed;
    fln_collider placed;
    rig_matrices(rig, &bone, &posed);
    collider_place(set.items, &posed, &placed);
    api.recipe->release(recipe);
    object_release(rig);
    return placed;
}

static void assert_near(const float found[3], float x, float y, float z)
{
    ck_assert_float_lt(glm_vec3_distance((float *)found, (vec3){x, y, z}), 1e-6F);
}

TEST_EACH(test_a_capsule_follows_an_even_scale_down_to_nothing, 5)
{
    const float scale = (float[]){1, 3, 0.4F, 1e-3F, 0}[_i];
    const fln_collider placed = placed_at_scale(
        "{\"colliders\": [{\"shape\": \"capsule\", \"bone\": \"Hips\", \"offset\": [0.1, 0.2, 0], "
        "\"radius\": 0.05, \"end_radius\": 0.03, \"length\": 0.3}]}",
        (float[]){scale, scale, scale});
    assert_near(placed.position, 0.1F * scale, 1 + 0.2F * scale, 0);
    assert_near((float[]){placed.radius, placed.end_radius, placed.length}, 0.05F * scale,
                0.03F * scale, 0.3F * scale);
    ck_assert(floats_are_finite(placed.rotation, 4));
}

TEST(test_a_radius_takes_the_cube_root_of_the_volume_and_a_length_its_own_axis)
{
    const fln_collider placed = placed_at_scale(
        "{\"colliders\": [{\"shape\": \"capsule\", \"bone\": \"Hips\", \"offset\": [0.1, 0.2, 0], "
        "\"rotation\": [0, 0, 90], \"radius\": 0.05, \"length\": 0.3}]}",
        (float[]){4, 1, -2});
    assert_near(placed.position, 0.4F, 1.2F, 0);
    assert_near((float[]){placed.radius, placed.end_radius, placed.length}, 0.1F, 0.1F, 1.2F);
}

TEST(test_each_side_of_a_box_follows_the_axis_that_it_lies_along)
{
    const fln_collider placed = placed_at_scale(
        "{\"colliders\": [{\"shape\": \"box\", \"bone\": \"Hips\", \"rotation\": [90, 0, 0], "
        "\"size\": [0.1, 0.2, 0.3]}]}",
        (float[]){2, 3, 0.5F});
    assert_near(placed.extent, 0.2F, 0.1F, 0.9F);
}
