#include "support/test.h"

#include "model/collider.h"
#include "model/mirror.h"
#include "model/transform.h"

enum { HIPS, ARM_L, LEFT_RIBBON, ARM_R, RIGHT_RIBBON, BONES };

static const char *const names[BONES] = {"Hips", "Arm_L", "Ribbon", "Arm_R", "Ribbon"};
static const int32_t parents[BONES] = {FLN_NONE, HIPS, ARM_L, HIPS, ARM_R};

/* The hips are scaled by 2; each arm points its Y outward. */
static const fln_transform rest[BONES] = {
    {{0, 1, 0}, {0, 0, 0, 1}, {2, 2, 2}},
    {{0.1F, 0, 0}, {0, 0, -(float)M_SQRT1_2, (float)M_SQRT1_2}, {1, 1, 1}},
    {{0, 0.2F, 0}, {0, 0, 0, 1}, {1, 1, 1}},
    {{-0.1F, 0, 0}, {0, 0, (float)M_SQRT1_2, (float)M_SQRT1_2}, {1, 1, 1}},
    {{0, 0.2F, 0}, {0, 0, 0, 1}, {1, 1, 1}},
};

static const fln_rig_desc two_arms = {sizeof two_arms, BONES, "doll.glb", names, parents, rest};

static fln_rig *make_rig(void)
{
    fln_rig *rig = NULL;
    ASSERT_OK(api.rig->create(test_context, &two_arms, &rig, &test_error));
    return rig;
}

TEST(test_matrices_carry_each_parents_turn_and_scale)
{
    fln_rig *rig = make_rig();
    float matrices[BONES * 16 + 1];
    ASSERT_OK(api.rig->matrices(rig, rest, matrices + 1, &test_error));
    ck_assert_float_eq_tol(matrices[1 + LEFT_RIBBON * 16 + 12], 0.6F, 1e-6F);
    ck_assert_float_eq_tol(matrices[1 + LEFT_RIBBON * 16 + 13], 1, 1e-6F);
    ck_assert_float_eq_tol(rig->size, 1.2F, 1e-6F);
    api.rig->release(rig);
}

TEST(test_a_shared_name_lists_ways_to_choose)
{
    fln_rig *rig = make_rig();
    int32_t bone = 0;
    ck_assert_int_ne(api.rig->find_bone(rig, "Ribbon", &bone, &test_error), FLN_OK);
    ASSERT_CONTAINS(test_error.message, "Arm_L/Ribbon");
    ASSERT_CONTAINS(test_error.message, "Arm_R/Ribbon");
    ASSERT_OK(api.rig->find_bone(rig, "Arm_R/Ribbon", &bone, &test_error));
    ck_assert_int_eq(bone, RIGHT_RIBBON);
    ASSERT_OK(api.rig->find_bone(rig, "#2", &bone, &test_error));
    ck_assert_int_eq(bone, LEFT_RIBBON);
    ASSERT_FAILS(api.rig->find_bone(rig, "Hpis", &bone, &test_error), FLN_ERROR_NOT_FOUND,
                 "no bone \"Hpis\" in doll.glb; did you mean \"Hips\"?");
    api.rig->release(rig);
}

TEST(test_a_rig_that_is_no_tree_or_not_finite_is_refused)
{
    fln_rig *rig = NULL;
    fln_rig_desc desc = two_arms;
    desc.parents = (int32_t[]){FLN_NONE, LEFT_RIBBON, ARM_L, HIPS, ARM_R};
    ASSERT_FAILS(api.rig->create(test_context, &desc, &rig, &test_error), FLN_ERROR_ARGUMENT,
                 "Arm_L");
    fln_transform broken[BONES];
    memcpy(broken, rest, sizeof rest);
    broken[ARM_R].scale[1] = NAN;
    desc = two_arms;
    desc.rest = broken;
    ASSERT_FAILS(api.rig->create(test_context, &desc, &rig, &test_error), FLN_ERROR_ARGUMENT,
                 "Arm_R");
    ck_assert_ptr_null(rig);
}

TEST(test_a_mirrored_collider_stands_opposite_in_metres)
{
    fln_rig *rig = make_rig();
    fln_recipe *recipe = test_recipe("{\"colliders\": [{\"shape\": \"sphere\", \"bone\": \"Arm_L\","
                                     "\"offset\": [0.05, 0.1, 0.3], \"radius\": 0.07,"
                                     "\"mirror\": true}]}");
    SCRATCH_ARENA(scratch, test_context);
    collider_set set;
    ck_assert(colliders_bind(rig, recipe, &scratch, &set, &test_error));
    ck_assert_uint_eq(set.count, 2);
    ck_assert_int_eq(mirror_bone(rig, HIPS), FLN_NONE);
    for (uint32_t side = 0; side < 2; side++) {
        fln_collider placed;
        collider_place(&set.items[side], &rig->rest_matrices[set.items[side].bone], &placed);
        ck_assert_float_eq_tol(placed.position[0], side ? -0.3F : 0.3F, 1e-6F);
        ck_assert_float_eq_tol(placed.position[1], 0.95F, 1e-6F);
        ck_assert_float_eq_tol(placed.position[2], 0.3F, 1e-6F);
        ck_assert_float_eq(placed.radius, 0.07F);
    }
    api.recipe->release(recipe);
    api.rig->release(rig);
}
