#include "bake/hanging_chain.h"

#include <stdio.h>

static void amble(double time, fln_transform *bones)
{
    sway(time / 4, bones);
}

static const fln_baked *reduced_by(const fln_clip *clip, double metres)
{
    char recipe[256];
    snprintf(recipe, sizeof recipe, RECIPE("", ", \"bake\": {\"fps\": 60, \"reduce\": %g}"),
             metres);
    return bake(clip, recipe);
}

static uint32_t key_count(const fln_baked *baked)
{
    const fln_clip_desc result = simulated_tracks(baked);
    uint32_t count = 0;
    for (uint32_t track = 0; track < result.track_count; track++) {
        count += result.tracks[track].key_count;
    }
    return count;
}

TEST_EACH(test_no_joint_strays_past_the_bound_on_or_between_keys, 6)
{
    static const double bounds[] = {0.0002, 0.002, 0.02};
    const double bound = bounds[_i / 2];
    const fln_clip *clip = clip_at_30(_i % 2 ? sway : amble, 121);
    const fln_baked *full = reduced_by(clip, 0);
    const fln_baked *reduced = reduced_by(clip, bound);
    for (int probe = 0; probe <= 4 * 180; probe++) {
        ck_assert_double_le(
            joints_apart(baked_at(full, probe / 180.0), baked_at(reduced, probe / 180.0)), bound);
    }
}

TEST(test_slow_motion_loses_most_of_its_keys)
{
    const fln_clip *clip = clip_at_30(amble, 121);
    ck_assert_uint_lt(key_count(reduced_by(clip, 0.002)), key_count(reduced_by(clip, 0)) / 4);
}

TEST(test_still_bone_keeps_only_its_ends)
{
    ck_assert_uint_eq(key_count(reduced_by(clip_at_30(stand_still, 121), 0.001)), 5 * 2);
}
