#include "support/test.h"

#include "base/memory.h"
#include "model/transform.h"

static void assert_near(const float *found, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ck_assert_float_eq_tol(found[i], expected[i], 2e-6F);
    }
}

TEST(test_degrees_turn_about_fixed_x_then_y_then_z)
{
    float rotation[4];
    float turned[3];
    quat_from_degrees((float[]){90, 90, 0}, rotation);
    quat_rotate(rotation, (float[]){0, 1, 0}, turned);
    assert_near(turned, (float[]){1, 0, 0}, 3);
    quat_from_degrees((float[]){0, 90, 90}, rotation);
    quat_rotate(rotation, (float[]){0, 0, 1}, turned);
    assert_near(turned, (float[]){0, 1, 0}, 3);
}

static const float angles[] = {0, 1e-5F, 1e-3F, 1, 3.1F, (float)M_PI};

TEST_EACH(test_the_arc_between_directions_is_right_at_any_angle, COUNT_OF(angles))
{
    const float to[3] = {cosf(angles[_i]), sinf(angles[_i]), 0};
    float rotation[4];
    float turned[3];
    quat_between((float[]){0.001F, 0, 0}, to, rotation);
    quat_rotate(rotation, (float[]){1, 0, 0}, turned);
    assert_near(turned, to, 3);
    ck_assert_double_eq_tol(quat_angle(rotation, (float[]){0, 0, 0, 1}), angles[_i], 1e-6);
}

TEST(test_slerp_takes_the_short_way_at_an_even_pace)
{
    const float negated_quarter_turn[4] = {0, 0, -sinf((float)M_PI_4), -cosf((float)M_PI_4)};
    float third[4];
    quat_slerp((float[]){0, 0, 0, 1}, negated_quarter_turn, 1.0F / 3, third);
    assert_near(third, (float[]){0, 0, sinf((float)M_PI / 12), cosf((float)M_PI / 12)}, 4);
}

static const float scales[][3] = {{1, 2, 0.5F}, {1, -2, 1}, {-1, -1, -1}, {1, 0, 1}, {0, 0, 0}};

TEST_EACH(test_a_matrix_splits_into_a_transform_that_makes_it_again, COUNT_OF(scales))
{
    fln_transform transform = {{1, 2, 3}};
    memcpy(transform.scale, scales[_i], sizeof transform.scale);
    quat_from_degrees((float[]){170, 40, -100}, transform.rotation);
    mat4 first;
    mat4 second;
    transform_to_matrix(&transform, first);
    transform_from_matrix((float *)first, &transform);
    transform_to_matrix(&transform, second);
    assert_near((float *)second, (float *)first, 16);
}
