#include "support/test.h"

#include "quality/depth.h"

#include <math.h>
#include <stdlib.h>

enum { ALL_LANES = (1 << MAX_LANES) - 1 };

static void set_ball(ball_lanes *balls, int lane, const float centre[3], float radius)
{
    for (int axis = 0; axis < 3; axis++) {
        balls->centre[axis][lane] = centre[axis];
    }
    balls->radius[lane] = radius;
}

static float depth_of_ball(const fln_collider *shape, const float centre[3], float radius)
{
    line_block lines = {0};
    set_ball(&lines.ends[0].ball, 0, centre, radius);
    set_ball(&lines.ends[1].ball, 0, centre, radius);
    measure_penetration_scalar(&lines, 1, shape, 0, 1e-6F);
    return lines.depth[0];
}

TEST(test_distance_to_each_shape_is_its_closed_form)
{
    static const struct {
        uint32_t shape;
        uint32_t flags;
        float end_radius;
        float point[3];
        float distance;
    } cases[] = {
        {FLN_SHAPE_SPHERE, 0, 0, {4, 6, 3}, 4.5F},
        {FLN_SHAPE_SPHERE, FLN_COLLIDER_INSIDE, 0, {1, 2, 3.2F}, 0.3F},
        {FLN_SHAPE_CAPSULE, 0, 0.5F, {1.9F, 2, 4}, 0.5F},
        {FLN_SHAPE_CAPSULE, 0, 0.5F, {5, 6, 3}, 4.5F},
        {FLN_SHAPE_CAPSULE, 0, 1.7F, {2, 3, 3}, 0.8F - 0.5F}, /* a side that slopes by 3 in 5 */
        {FLN_SHAPE_PLANE, 0, 0, {3, 9, 9}, -2},
        {FLN_SHAPE_BOX, 0, 0, {6, 7, 3}, 5},
        {FLN_SHAPE_BOX, 0, 0, {1, 2.75F, 3}, -0.25F},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        /* A quarter turn about Z lays the shape's Y along -X. */
        const fln_collider shape = {.shape = cases[index].shape,
                                    .flags = cases[index].flags,
                                    .position = {1, 2, 3},
                                    .rotation = {0, 0, M_SQRT1_2, M_SQRT1_2},
                                    .radius = 0.5F,
                                    .end_radius = cases[index].end_radius,
                                    .length = 2,
                                    .extent = {2, 4, 6}};
        ck_assert_float_eq_tol(depth_of_ball(&shape, cases[index].point, 6),
                               6 - cases[index].distance, 1e-5F);
    }
}

static float between(float low, float high)
{
    return low + (high - low) * (float)drand48();
}

static float deepest_of_many_points(const fln_collider *shape, const line_block *lines, int lane)
{
    const ball_lanes *a = &lines->ends[0].ball;
    const ball_lanes *b = &lines->ends[1].ball;
    float deepest = 0;
    for (int probe = 0; probe <= 1000; probe++) {
        const float t = (float)probe / 1000;
        float centre[3];
        for (int axis = 0; axis < 3; axis++) {
            centre[axis] = (1 - t) * a->centre[axis][lane] + t * b->centre[axis][lane];
        }
        deepest = fmaxf(
            deepest, depth_of_ball(shape, centre, (1 - t) * a->radius[lane] + t * b->radius[lane]));
    }
    return deepest;
}

TEST_EACH(test_depth_of_a_line_is_that_of_its_deepest_point_on_every_isa, 4)
{
    srand48(_i);
    for (int trial = 0; trial < 20; trial++) {
        const fln_collider shape = {.shape = (uint32_t)_i,
                                    .rotation = {0.5F, 0.5F, 0.5F, 0.5F},
                                    .radius = between(0.1F, 0.5F),
                                    .end_radius = between(0.1F, 0.5F),
                                    .length = between(0.5F, 1),
                                    .extent = {0.3F, 0.6F, 1}};
        line_block lines = {0};
        for (int end = 0; end < 2 * MAX_LANES; end++) {
            const float centre[3] = {between(-1, 1), between(-1, 1), between(-1, 1)};
            set_ball(&lines.ends[end % 2].ball, end / 2, centre, between(0, 0.2F));
        }
        line_block scalar = lines;
        measure_penetration_scalar(&scalar, ALL_LANES, &shape, 7, 1e-4F);
        for (int lane = 0; lane < MAX_LANES; lane++) {
            ck_assert_float_eq_tol(scalar.depth[lane], deepest_of_many_points(&shape, &lines, lane),
                                   0.002F);
        }
        for (const char *const *name = test_isas(); *name; name++) {
            isa_level isa;
            line_block wide = lines;
            ck_assert(isa_choose(*name, &isa, &test_error));
            KERNEL_PICK(isa, measure_penetration)(&wide, ALL_LANES, &shape, 7, 1e-4F);
            ck_assert_mem_eq(&wide, &scalar, sizeof wide);
        }
    }
}
