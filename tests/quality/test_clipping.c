/* A flag, 40 cm wide, hangs on the chain from a height of 1 m to 0.5 m. A level blade, 20 cm wide,
 * is on the leg. The chain has no weight, so each crossing is a line whose length is known. */
#include "bake/hanging_chain.h"

#define STIFF ", \"weight\": 0"

typedef struct quad {
    float corners[4][3];
} quad;

static const quad flag = {{{-0.2F, 0, 0}, {0.2F, 0, 0}, {0.2F, -0.5F, 0}, {-0.2F, -0.5F, 0}}};
static const quad pole = {{{1, 0, 0}, {1.001F, 0, 0}, {1.001F, 1.6F, 0}, {1, 1.6F, 0}}};
static const quad tall_pole = {{{1, 0, 0}, {1.001F, 0, 0}, {1.001F, 3.2F, 0}, {1, 3.2F, 0}}};
static const quad blade = {
    {{-0.1F, -0.3F, 0.2F}, {0.1F, -0.3F, 0.2F}, {0.1F, -0.3F, 0.4F}, {-0.1F, -0.3F, 0.4F}}};
static const quad stuck_blade = {
    {{-0.1F, -0.3F, -0.4F}, {0.1F, -0.3F, -0.4F}, {0.1F, -0.3F, 0.4F}, {-0.1F, -0.3F, 0.4F}}};
static const quad roof = {
    {{-1.5F, 0.8F, -1.5F}, {1.5F, 0.8F, -1.5F}, {1.5F, 0.8F, 1.5F}, {-1.5F, 0.8F, 1.5F}}};

static fln_mesh mesh_of(const quad *shape, int32_t bone)
{
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    return (fln_mesh){sizeof(fln_mesh),  bone, FLN_NONE, 4, 2, .positions = shape->corners[0],
                      .indices = indices};
}

/* The blade is through the flag on the frames 10 to 19. */
static void stab(double time, fln_transform *bones)
{
    const long frame = lround(time * 30);
    bones[LEG].translation[2] = frame >= 10 && frame < 20 ? -0.27F : 0;
}

static const fln_baked *bake_scene(animation animate, const quad *on_leg, const quad *on_root,
                                   const char *recipe)
{
    const fln_mesh meshes[] = {mesh_of(&flag, CHAIN), mesh_of(&pole, ROOT), mesh_of(on_leg, LEG),
                               mesh_of(on_root, ROOT)};
    return bake_dressed(clip_at_30(animate, 30), meshes, 4, recipe);
}

static const json_t *clipping_of(const fln_baked *baked, const char *member)
{
    return json_object_get(json_object_get(report_on(baked), "clipping"), member);
}

static double number_in(const json_t *object, const char *member)
{
    return json_number_value(json_object_get(object, member));
}

TEST(test_a_crossing_has_its_length_its_frames_its_two_bones_and_its_place)
{
    const fln_baked *baked = bake_scene(stab, &blade, &pole, RECIPE(STIFF, PLAYED_ONCE));
    ck_assert_double_eq_tol(finding(baked, "clipping", "value"), 0.2, 1e-5);
    ck_assert(json_is_false(json_object_get(report_on(baked), "passed")));
    ck_assert_str_eq(json_string_value(clipping_of(baked, "bone")), "Chain0");
    ck_assert_str_eq(json_string_value(clipping_of(baked, "other_bone")), "Leg");
    ck_assert_str_eq(json_string_value(clipping_of(baked, "with")), "body");
    /* Of 30 frames and 29 times between them. */
    ck_assert_double_eq_tol(number_in(clipping_of(baked, "mean"), "body"), 0.2 * 19 / 59, 1e-5);
    ck_assert_uint_eq(json_array_size(clipping_of(baked, "places")), 1);
    const json_t *place = json_array_get(clipping_of(baked, "places"), 0);
    ck_assert_double_eq(number_in(place, "first_frame"), 10);
    ck_assert_double_eq(number_in(place, "last_frame"), 19);
    for (size_t axis = 0; axis < 3; axis++) {
        ck_assert_double_eq_tol(
            json_number_value(json_array_get(json_object_get(place, "centre"), axis)),
            axis == 1 ? -0.3 : 0, 1e-5);
    }
}

TEST(test_a_wide_panel_that_the_clean_up_leaves_has_too_few_bones)
{
    static const quad strip = {
        {{-0.1F, -0.2F, 0}, {0.1F, -0.2F, 0}, {0.1F, -0.4F, 0}, {-0.1F, -0.4F, 0}}};
    const fln_mesh small[] = {mesh_of(&strip, CHAIN), mesh_of(&pole, ROOT), mesh_of(&blade, LEG)};
    const fln_baked *baked =
        bake_dressed(clip_at_30(stab, 30), small, 3, RECIPE(STIFF, PLAYED_ONCE));
    ck_assert_double_eq(finding(baked, "clipping", "passed"), false);
    ck_assert_double_eq(finding(baked, "clipping", "too_few_bones"), false);
    baked = bake_scene(stab, &blade, &pole, RECIPE(STIFF, PLAYED_ONCE));
    ck_assert_double_eq(finding(baked, "clipping", "too_few_bones"), true);
    baked = bake_scene(stab, &blade, &pole, RECIPE(STIFF, ", \"bake\": {\"clean_up\": false}"));
    ck_assert_double_eq(finding(baked, "clipping", "too_few_bones"), false);
}

TEST(test_lengths_are_those_on_a_character_of_160_cm)
{
    const fln_baked *baked = bake_scene(stab, &blade, &tall_pole, RECIPE(STIFF, PLAYED_ONCE));
    ck_assert_double_eq_tol(finding(baked, "clipping", "value"), 0.1, 1e-5);
}

TEST(test_a_crossing_that_was_modelled_is_no_clipping)
{
    const fln_baked *baked =
        bake_scene(stand_still, &stuck_blade, &pole, RECIPE(STIFF, PLAYED_ONCE));
    ck_assert_double_eq(finding(baked, "clipping", "value"), 0);
}

TEST(test_a_crossing_under_a_roof_is_not_seen)
{
    const fln_baked *baked = bake_scene(stab, &blade, &roof, RECIPE(STIFF, PLAYED_ONCE));
    ck_assert_double_eq(finding(baked, "clipping", "value"), 0);
}

/* The blade starts clear of the flag and ends clear of it, on its other side. */
static void slash(double time, fln_transform *bones)
{
    bones[LEG].translation[2] = lround(time * 30) > 11 ? -0.55F : 0;
}

TEST(test_a_crossing_between_two_clear_frames_is_found)
{
    const fln_baked *baked = bake_scene(slash, &blade, &pole, RECIPE(STIFF, PLAYED_ONCE));
    ck_assert_double_eq_tol(finding(baked, "clipping", "value"), 0.2, 1e-5);
    ck_assert_double_eq(finding(baked, "clipping", "frame"), 11);
}

TEST(test_a_garment_through_another_is_told_apart)
{
    const fln_baked *baked =
        bake_scene(stab, &blade, &pole,
                   RECIPE(STIFF "}, {\"root\": \"Leg\", \"tip_length\": 0.1" STIFF, PLAYED_ONCE));
    ck_assert_double_eq_tol(finding(baked, "clipping", "value"), 0.2, 1e-5);
    ck_assert_str_eq(json_string_value(clipping_of(baked, "with")), "garment");
    ck_assert_double_eq(number_in(clipping_of(baked, "mean"), "body"), 0);
}

static void sit_low(double time, fln_transform *bones)
{
    (void)time;
    bones[HIPS].translation[1] = 0.4F;
}

static void dive(double time, fln_transform *bones)
{
    (void)time;
    bones[ROOT].translation[1] = -0.6F;
}

TEST(test_the_floor_is_the_recipes_or_at_0_and_is_not_there_for_a_diver)
{
    const fln_baked *baked = bake_scene(sit_low, &blade, &pole, RECIPE(STIFF, PLAYED_ONCE));
    ck_assert_double_eq_tol(number_in(clipping_of(baked, "mean"), "floor"), 0.4, 1e-5);
    ck_assert_ptr_null(clipping_of(baked, "other_bone"));
    baked = bake_scene(sit_low, &blade, &pole,
                       RECIPE(STIFF, PLAYED_ONCE
                              ", \"colliders\": [{\"shape\": \"plane\", \"offset\": [0, -1, 0]}]"));
    ck_assert_double_eq(finding(baked, "clipping", "value"), 0);
    baked = bake_scene(dive, &blade, &pole, RECIPE(STIFF, PLAYED_ONCE));
    ck_assert_double_eq(finding(baked, "clipping", "value"), 0);
}

TEST(test_clipping_does_not_apply_if_no_mesh_follows_the_chains)
{
    const fln_mesh body = mesh_of(&pole, ROOT);
    const fln_baked *baked = bake_dressed(clip_at_30(stab, 30), &body, 1, RECIPE("", ""));
    ck_assert(json_is_null(json_object_get(report_on(baked), "clipping")));
}
