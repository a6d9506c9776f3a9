#include "cloud.h"

/* Both shapes have their top 1 m above the bone. */
TEST_EACH(test_a_ball_rides_a_collider_whose_bone_shrinks_to_nothing_and_grows_back, 2)
{
    fln_particles *particles = particles_on(
        wall_asset(test_context, true), NULL,
        recipe_text("{'effects': [{'type': 'spheres', 'count': 1, 'size': 0.1, 'speed': 0, "
                    "'bounce': 0, 'position': [0, 1.05, 0]}], 'colliders': [{'bone': 'wall', %s}]}",
                    _i ? "'shape': 'box', 'size': [1, 2, 1]" : "'shape': 'sphere', 'radius': 1"));
    for (int frame = 0; frame <= 240; frame++) {
        const float scale = (1 + cosf((float)M_PI * (float)frame / 120)) / 2;
        const fln_transform pose[] = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                      {{0, 0, 0}, {0, 0, 0, 1}, {scale, scale, scale}}};
        step_by(particles, frame ? 1 / 30.0 : 0, NULL, pose);
        const float expected[] = {0, scale + 0.05F, 0};
        ck_assert_double_lt(distance_between(cloud_now(particles, 0).position[0], expected), 0.01);
    }
}
