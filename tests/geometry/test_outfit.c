#include "support/test.h"

#include "geometry/outfit.h"
#include "model/transform.h"

/* A cube of side 1.6 for a body, with two squares of side 0.2 that face +Z, each on its own bone.
 * Every face is there twice, with vertices of its own. */
enum { BODY, FLAG, BADGE, BONES };

typedef struct test_outfit {
    outfit worn;
    posed_outfit posed;
    float length;
    float shown;
} test_outfit;

static fln_mesh make_squares(arena *memory, int32_t bone, const float3 (*squares)[3],
                             uint32_t count)
{
    float *positions = ARENA_NEW(memory, float, 36 * count);
    uint32_t *indices = ARENA_NEW(memory, uint32_t, 12 * count);
    for (uint32_t at = 0; at < 12 * count; at++) {
        const float3 *square = squares[at / 12];
        const float across = (float)("011010010110"[at % 12] - '0');
        const float up = (float)("001011011001"[at % 12] - '0');
        store3(positions + 3 * at, square[0] + square[1] * across + square[2] * up);
        indices[at] = at;
    }
    return (fln_mesh){sizeof(fln_mesh),  bone,      FLN_NONE,
                      12 * count,        4 * count, .positions = positions,
                      .indices = indices};
}

static void add_crossing(void *data, const crossing *found)
{
    test_outfit *test = data;
    test->length += crossing_length(found);
    test->shown += outfit_shows(&test->posed, crossing_middle(found)) ? crossing_length(found) : 0;
}

/* The flag stands clear of the cube, and the badge is modelled half inside it. */
static void dress(test_outfit *test, arena *memory)
{
    const fln_transform rest[BONES] = {TRANSFORM_IDENTITY, TRANSFORM_IDENTITY, TRANSFORM_IDENTITY};
    const fln_rig_desc bones = {.size = sizeof bones,
                                .bone_count = BONES,
                                .names = (const char *const[]){"body", "flag", "badge"},
                                .parents = (const int32_t[]){FLN_NONE, BODY, BODY},
                                .rest = rest};
    const float3 x = {1.6F, 0, 0};
    const float3 y = {0, 1.6F, 0};
    const float3 z = {0, 0, 1.6F};
    const float3 o = {0};
    const float3 cube[6][3] = {{o, x, y}, {z, x, y}, {o, y, z}, {x, y, z}, {o, z, x}, {y, z, x}};
    const float3 flag[1][3] = {{{2, 0.3F, 0.7F}, x / 8, y / 8}};
    const float3 badge[1][3] = {{{-0.1F, 0.3F, 0.7F}, x / 8, y / 8}};
    const fln_mesh meshes[] = {make_squares(memory, BODY, cube, 6),
                               make_squares(memory, FLAG, flag, 1),
                               make_squares(memory, BADGE, badge, 1)};
    const fln_asset_desc desc = {.size = sizeof desc,
                                 .mesh_count = BONES,
                                 .rig = rig_create(test_context, &bones, &test_error),
                                 .meshes = meshes};
    const fln_asset *asset = asset_create(&desc, NULL, &test_error);
    ck_assert_msg(asset, "%s", test_error.message);
    ck_assert(outfit_create(&test->worn, asset, (const bool[]){false, true, true}, memory));
    test->posed = posed_outfit_create(&test->worn, memory);
    test->worn.rig = NULL;
    object_release(asset);
    object_release(desc.rig);
}

static void measure_moved(test_outfit *test, int32_t bone, float3 move)
{
    matrix bones[BONES];
    for (int32_t at = 0; at < BONES; at++) {
        glm_mat4_identity(bones[at].columns);
    }
    store3(bones[bone].columns[3], move);
    posed_outfit_set(&test->posed, bones);
    test->length = test->shown = 0;
    outfit_cross(&test->posed, test->worn.bone_parts[bone], PART_BODY, add_crossing, test);
}

TEST(test_skin_is_welded_and_split_by_its_bones)
{
    SCRATCH_ARENA(memory, test_context);
    test_outfit test;
    dress(&test, &memory);
    ck_assert_float_eq_tol(test.worn.centimetre, 0.01F, 1e-7F);
    ck_assert_int_eq(test.worn.part_count, FIRST_GARMENT + 2);
    ck_assert_int_eq(test.worn.parts[PART_BODY].surface.vertex_count, 8);
    ck_assert_int_eq(test.worn.parts[PART_BODY].surface.triangle_count, 12);
    const skinned_surface *flag = &test.worn.parts[test.worn.bone_parts[FLAG]].surface;
    ck_assert_int_eq(flag->triangle_count, 2);
    ck_assert_int_eq(skinned_triangle_bone(flag, 1), FLAG);
}

TEST(test_a_new_crossing_has_its_length_and_shows_unless_it_is_underneath)
{
    SCRATCH_ARENA(memory, test_context);
    test_outfit test;
    dress(&test, &memory);
    measure_moved(&test, FLAG, splat4(0));
    ck_assert_float_eq(test.length, 0);
    measure_moved(&test, FLAG, (float3){-0.5F, 0, 0});
    ck_assert_float_eq_tol(test.shown, 0.2F, 1e-5F);
    measure_moved(&test, FLAG, (float3){-1, -0.4F, 0});
    ck_assert_float_eq_tol(test.length, 0.2F, 1e-5F);
    ck_assert_float_eq(test.shown, 0);
}

TEST(test_a_crossing_that_is_modelled_counts_only_when_it_moves_elsewhere)
{
    SCRATCH_ARENA(memory, test_context);
    test_outfit test;
    dress(&test, &memory);
    measure_moved(&test, BADGE, splat4(0));
    ck_assert_float_eq(test.length, 0);
    measure_moved(&test, BADGE, (float3){1.6F, 0, 0});
    ck_assert_float_eq_tol(test.length, 0.2F, 1e-5F);
}
