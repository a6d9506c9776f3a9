#include "cloud.h"

static const char *everything(void)
{
    return recipe_text(
        "{'colliders': [{'shape': 'plane'}, {'shape': 'sphere', 'bone': 'Head', 'radius': 0.25}, "
        "{'shape': 'box', 'offset': [0.3, 0.5, 0], 'size': [0.3, 0.3, 0.3]}], "
        "'wind': {'velocity': [0.5, 0, 0], 'gust': 1}, 'effects': ["
        "{'type': 'confetti', 'count': 4500, 'duration': 0.4, 'bone': 'Head', 'speed': 5, "
        "'turbulence': {}},"
        "{'type': 'spheres', 'count': 9000, 'duration': 1, 'life': 0.6, 'life_variation': 0.5, "
        "'bone': 'Hips', 'space': 'local', 'speed': 2, 'resistance': 1, 'force': [1, 0, 0], "
        "'gradient': ['#ff0000', '#0000ff'], 'curl': {'octaves': 2}},"
        "{'type': 'dissolve', 'count': 6000, 'progress': [[0, 0], [1, 1]], 'life': 0.4, 'collide': "
        "true},"
        "{'type': 'spheres', 'name': 'water', 'cohesion': 0.5, 'count': 2500, 'start': 0.6, "
        "'duration': 0.3, 'life': 0.3, 'life_variation': 0.5, 'position': [0.3, 0.8, 0], "
        "'direction': [0, -1, 0], 'speed': 2},"
        "{'type': 'spheres', 'born_from': {'effect': 'water', 'on': 'collision', 'count': 12}, "
        "'attractors': [{'bone': 'Head'}], 'vortices': [{'bone': 'Hips', 'pull': 1}]},"
        "{'type': 'dissolve', 'count': 4000, 'reverse': true, 'life': 0.5, 'curl': {}, "
        "'progress': [[0, 0], [0.8, 1]]}]}");
}

static uint64_t hash_after(fln_context *context, double stride)
{
    const double end = 0.91;
    const fln_clip *clip = NULL;
    const fln_asset *dancer = dancer_asset(context, "Run", &clip);
    fln_particles *particles = NULL;
    ASSERT_OK(try_particles(context, everything(), dancer, clip, &particles));
    for (int frame = 0; frame * stride < end; frame++) {
        cloud_at(particles, frame * stride);
    }
    ASSERT_OK(api.particles->seek(particles, end, NULL, &test_error));
    uint64_t hash = 0;
    for (uint32_t effect = 0; effect < api.particles->effect_count(particles); effect++) {
        const cloud living = cloud_now(particles, effect);
        ck_assert_uint_gt(living.count, 1000);
        hash = 3 * hash + cloud_hash(&living);
    }
    return hash;
}

TEST(test_bytes_are_the_same_for_any_isa_and_thread_count)
{
    const uint64_t expected = hash_after(test_context, 1);
    uint32_t threads = 1;
    for (const char *const *isa = test_isas(); *isa; isa++, threads += 2) {
        fln_context *context = test_context_with(*isa, threads);
        ck_assert_msg(hash_after(context, 1) == expected, "%s differs", *isa);
        api.context->release(context);
    }
}

static const double rates[] = {7, 24, 29.97, 144};

TEST_EACH(test_the_output_rate_does_not_change_the_motion, 4)
{
    ck_assert_uint_eq(hash_after(test_context, 1 / rates[_i]), hash_after(test_context, 1));
}

#define FLURRY                                                                                     \
    "{" GROUND                                                                                     \
    ", 'effects': [{'type': 'confetti', 'duration': 1, 'life': 0.5, 'curl': {}, 'seed': %d}]}"

TEST(test_live_steps_seeking_back_and_a_reset_all_agree)
{
    fln_particles *particles = PARTICLES(FLURRY, 1);
    ck_assert_uint_eq(cloud_now(particles, 0).count, 0);
    cloud_at(particles, 1.2);
    const cloud sought = cloud_at(particles, 0.75);
    api.particles->reset(particles);
    ck_assert_uint_eq(cloud_now(particles, 0).count, 0);
    const double uneven[] = {0, 0.003, 0.2, 0, 0.047, 0.5};
    for (int i = 0; i < 6; i++) {
        step_by(particles, uneven[i], NULL, NULL);
    }
    const cloud stepped = cloud_now(particles, 0);
    const cloud reseeded = cloud_at(PARTICLES(FLURRY, 2), 0.75);
    ck_assert_uint_eq(cloud_hash(&stepped), cloud_hash(&sought));
    ck_assert_uint_ne(cloud_hash(&reseeded), cloud_hash(&sought));
}

static const fln_transform at_origin = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

static fln_transform moved_by(float x)
{
    return (fln_transform){{x, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
}

TEST_EACH(test_an_emitter_on_a_bone_leaves_a_trail_in_world_space_and_none_in_local, 2)
{
    fln_particles *particles = particles_on(
        wall_asset(test_context, true), NULL,
        recipe_text("{'effects': [{'type': 'spheres', 'duration': 1, 'start': 0.1, 'bone': 'wall', "
                    "'position': [0, 1, 0], 'space': '%s', " STILL "}]}",
                    _i ? "local" : "world"));
    for (int frame = 0; frame <= 30; frame++) {
        const fln_transform half_way = moved_by((float)frame / 30);
        step_by(particles, frame ? 1 / 30.0 : 0, &half_way, (fln_transform[]){at_origin, half_way});
    }
    const cloud trail = cloud_now(particles, 0);
    ck_assert_uint_eq(trail.count, 901);
    for (uint32_t i = 0; i < trail.count; i++) {
        const float expected[] = {_i ? 2 : 2 * trail.birth[i], 1, 0};
        ck_assert_double_lt(distance_between(trail.position[i], expected), 1e-5);
    }
}

TEST_EACH(test_gravity_stays_a_world_vector_under_a_turned_and_scaled_component, 2)
{
    fln_particles *particles =
        PARTICLES("{'effects': [{'type': 'spheres', 'count': 1, 'speed': 0, 'size': 0.1, "
                  "'position': [1, 0, 0], 'space': '%s'}]}",
                  _i ? "local" : "world");
    const fln_transform component = {{0, 0, 5}, {0, 0, sqrtf(0.5F), sqrtf(0.5F)}, {2, 2, 2}};
    step_by(particles, 1, &component, NULL);
    const cloud ball = cloud_now(particles, 0);
    ck_assert_double_lt(distance_between(ball.position[0], (float[]){0, 2 - 4.905F, 5}), 1e-4);
    ck_assert_float_eq_tol(ball.size[0], 0.2F, 1e-6F);
}

TEST(test_a_teleport_leaves_no_trail_and_gives_no_speed)
{
    fln_particles *particles = PARTICLES(
        "{'effects': [{'type': 'spheres', 'duration': 1, 'inherit_velocity': 1, " STILL "}]}");
    const fln_transform far = moved_by(100);
    step_by(particles, 0.1, &at_origin, NULL);
    api.particles->teleport(particles);
    step_by(particles, 0.1, &far, NULL);
    const cloud dust = cloud_now(particles, 0);
    for (uint32_t i = 0; i < dust.count; i++) {
        ck_assert(dust.position[i][0] == 0 || dust.position[i][0] == 100);
        ck_assert_double_eq(length_of(dust.velocity[i]), 0);
    }
    ck_assert_float_eq(dust.position[dust.count - 1][0], 100);
}

TEST(test_a_moving_host_collider_bats_a_ball_ahead_of_it)
{
    fln_particles *particles =
        PARTICLES("{'effects': [{'type': 'spheres', 'count': 1, 'bounce': 0.5, " STILL "}]}");
    fln_collider bat = {sizeof bat, FLN_SHAPE_CAPSULE, .rotation = {0, 0, 0, 1}, .radius = 0.03F,
                        .length = 1};
    fln_frame frame = FLN_FRAME_INIT;
    frame.colliders = &bat;
    frame.collider_count = 1;
    for (int index = 0; index < 8; index++) {
        frame.elapsed = index ? 1 / 30.0 : 0;
        bat.position[0] = 10 * (float)index / 30 - 1.1F;
        ASSERT_OK(api.particles->step(particles, &frame, NULL, NULL, &test_error));
    }
    ck_assert_double_eq_tol(cloud_now(particles, 0).velocity[0][0], 15, 1e-3);
}

TEST(test_a_looping_clip_repeats_under_its_emitter)
{
    const fln_clip *clip = NULL;
    const fln_asset *dancer = dancer_asset(test_context, "Run", &clip);
    const cloud marks =
        cloud_at(particles_on(dancer, clip,
                              recipe_text("{'effects': [{'type': 'spheres', 'count': 12, "
                                          "'duration': 2, 'bone': 'Hand_L', " STILL "}]}")),
                 2);
    ck_assert_double_gt(distance_between(marks.position[9], marks.position[11]), 0.05);
    for (uint32_t i = 4; i < marks.count; i++) {
        ck_assert_double_lt(distance_between(marks.position[i], marks.position[i - 4]), 1e-4);
    }
}
