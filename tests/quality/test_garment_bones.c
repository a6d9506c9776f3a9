#include "support/test.h"

#include "model/transform.h"
#include "quality/garment_bones.h"

TEST(test_a_strands_first_bone_is_garment_but_not_a_limb_or_a_bone_that_groups_strands)
{
    enum { BONES = 9 };
    const char *const names[BONES] = {"Hips",       "Hair_0", "Hair_1", "Hand",  "Cuff",
                                      "Skirt_Root", "Front",  "Back",   "Breast"};
    const int32_t parents[BONES] = {FLN_NONE, 0, 1, 0, 3, 0, 5, 5, 0};
    const bool expected[BONES] = {false, true, true, false, true, false, true, true, false};
    fln_transform rest[BONES];
    for (int bone = 0; bone < BONES; bone++) {
        rest[bone] = TRANSFORM_IDENTITY;
        rest[bone].translation[1] = -0.1F;
    }
    fln_rig *rig = rig_create(
        test_context, &(fln_rig_desc){sizeof(fln_rig_desc), BONES, "rig", names, parents, rest},
        &test_error);
    fln_recipe *recipe = test_recipe(
        "{\"chains\": [{\"root\": \"Hair_1\", \"tip_length\": 0.1}, "
        "{\"root\": \"Cuff\", \"tip_length\": 0.1}, {\"root\": \"Front\", \"tip_length\": 0.1}, "
        "{\"root\": \"Back\", \"tip_length\": 0.1}, "
        "{\"root\": \"Breast\", \"tip_length\": 0.1, \"preset\": \"chest\"}]}");
    SCRATCH_ARENA(scratch, test_context);
    chain_set chains;
    ck_assert_msg(chains_bind(rig, recipe, &scratch, &chains, &test_error), "%s",
                  test_error.message);
    ck_assert_mem_eq(garment_bones_flag(rig, &chains, &scratch), expected, sizeof expected);
    object_release(recipe);
    object_release(rig);
}
