/* A chain's `forces`, and sync along chosen axes, against where a bone should settle. */
#include "character.h"

#define LIMP "'stiffness': 0, 'gravity': [0, -10, 0], "
#define ASSERT_ALONG(way, ...)                                                                     \
    ck_assert_double_lt(degrees_between(way, (vector){__VA_ARGS__}), 0.05)

enum { KNEE = 4 };

/* Two hanging bones of 10 cm. The rig is in centimetres, and the body is turned to face +X. */
static test_character *hanging(const char *settings)
{
    test_character *doll = character_new();
    set_vector(doll->animated[0].scale, (vector){0.01, 0.01, 0.01});
    character_chain(doll, "A", 0, (vector){0}, 2, (vector){0, -10, 0});
    character_bone(doll, "Knee", 0, (vector){0, -20, 0});
    character_dress(doll, "{'chains': [{'root': 'A0', %s}]}", settings);
    set_rotation(doll->animated[0].rotation, (vector){0, 1, 0}, 90);
    return doll;
}

static vector bone_from(const test_character *doll, int32_t start)
{
    return subtract(character_at(doll, start + 1), character_at(doll, start));
}

/* The character is turned in the world too, so that the three spaces all differ. */
TEST_EACH(test_a_force_acts_along_the_axes_of_its_space, 3)
{
    test_character *doll = hanging(
        (const char *[]){LIMP "'forces': [{'acceleration': [0, 0, 5]}]",
                         LIMP "'forces': [{'acceleration': [0, 0, 5], 'space': 'component'}]",
                         LIMP "'forces': [{'acceleration': [0, 0, 5], 'space': 'bone'}]"}[_i]);
    set_rotation(doll->component.rotation, (vector){0, 1, 0}, 180);
    character_run(doll, 900);
    ASSERT_ALONG(bone_from(doll, 1), _i == 2 ? 5 : 0, -10, _i == 0 ? -5 : _i == 1 ? 5 : 0);
}

TEST_EACH(test_a_force_pushes_only_its_bones, 2)
{
    test_character *doll =
        hanging(_i ? LIMP "'forces': [{'acceleration': [5, 0, 0], 'bones': ['A1']}]"
                   : LIMP "'forces': [{'acceleration': [5, 0, 0], 'ignore_bones': ['A0']}]");
    character_run(doll, 900);
    ASSERT_ALONG(bone_from(doll, 1), 0, -1, 0);
    ASSERT_ALONG(bone_from(doll, 2), 5, -10, 0);
}

TEST(test_forces_add_up_and_follow_their_curves_and_keys)
{
    test_character *doll =
        hanging(LIMP "'forces': [{'acceleration': [4, 0, 0], 'amount': {'value': 1, 'curve': [[0, "
                     "0], [1, 1]]}}, "
                     "{'acceleration': [0, 0, 1]}], 'over_time': {'forces': [[1, 0], [2, -2]]}");
    character_run(doll, RATE);
    ASSERT_ALONG(bone_from(doll, 2), 0, -1, 0);
    character_run(doll, 900);
    ASSERT_ALONG(bone_from(doll, 1), -4, -10, -2);
    ASSERT_ALONG(bone_from(doll, 2), -8, -10, -2);
}

TEST(test_a_force_on_a_bone_of_no_chain_is_refused)
{
    ASSERT_FAILS(
        character_try(character_standard(),
                      "{'chains': [{'root': 'A0', 'forces': [{'ignore_bones': ['Body']}]}]}"),
        FLN_ERROR_RECIPE, "/chains/0/forces/0/ignore_bones/0: \"Body\" is not in the chain");
}

/* The first bone's end is halfway along the chain, so its target takes half of the offset. The
 * character's +Z is now +X, and its +X is -Z. */
TEST_EACH(test_sync_follows_each_way_of_each_axis_by_its_own_share, 4)
{
    test_character *doll = hanging(
        "'sync': [{'bone': 'Knee', 'amount': 1, 'positive': [0.5, 0, 1], 'negative': [2, 0, 0]}]");
    const double sideways = _i & 1 ? 4 : -4;
    const double forward = _i & 2 ? 6 : -6;
    set_vector(doll->animated[KNEE].translation, (vector){sideways, -15, forward});
    character_run(doll, 900);
    ASSERT_ALONG(bone_from(doll, 1), fmax(forward, 0) / 2, -10, -sideways * (_i & 1 ? 0.5 : 2) / 2);
}
