#include "cloud.h"
#include "support/faults.h"

static const struct {
    const char *effect;
    bool has_model;
    fln_status status;
    const char *words;
} bad[] = {
    {"'type': 'confetti', 'count': 20000001", false, FLN_ERROR_LIMIT,
     "/effects/0/count: 20000001 particles are past the limit"},
    {"'type': 'dissolve'", false, FLN_ERROR_RECIPE, "a dissolve needs a model"},
    {"'type': 'spheres', 'bone': 'wal'", true, FLN_ERROR_RECIPE, "did you mean \"wall\""},
    {"'type': 'spheres', 'bone': 'Hand'", false, FLN_ERROR_RECIPE, "a scene with no model"},
    {"'type': 'spheres', 'colliders': ['flor']", false, FLN_ERROR_RECIPE,
     "no collider is named \"flor\""},
    {"'type': 'spheres', 'direction': [0, 0, 0]", false, FLN_ERROR_RECIPE, "/effects/0/direction"},
    {"'type': 'dissolve', 'meshes': ['wal']", true, FLN_ERROR_RECIPE, "did you mean \"wall\""},
    {"'type': 'dissolve', 'field': {'type': 'blend'}", true, FLN_ERROR_RECIPE,
     "a blend needs layers"},
    {"'type': 'dissolve', 'field': {'type': 'texture'}", true, FLN_ERROR_RECIPE,
     "/effects/0/field/file"},
    {"'type': 'spheres', 'rate': 100", false, FLN_ERROR_RECIPE, "a rate needs time to run"},
    {"'type': 'spheres', 'rate': 1e9, 'duration': 9000, 'bursts': 1000000", false, FLN_ERROR_LIMIT,
     "/effects/0/rate: 9e+18 particles are past the limit"},
    {"'type': 'spheres', 'vortices': [{'axis': [0, 0, 0]}]", false, FLN_ERROR_RECIPE,
     "/effects/0/vortices/0/axis"},
    {"'type': 'spheres', 'attractors': [{'bone': 'wal'}]", true, FLN_ERROR_RECIPE,
     "did you mean \"wall\""},
    {"'type': 'dissolve', 'reverse': true, 'life': 0", true, FLN_ERROR_RECIPE, "needs a life"},
    {"'type': 'confetti'}, {'type': 'spheres', 'born_from': {'effect': 'confeti'}", false,
     FLN_ERROR_RECIPE, "did you mean \"confetti\""},
    {"'type': 'confetti', 'life': 0}, {'type': 'spheres', 'born_from': {'effect': 'confetti'}",
     false, FLN_ERROR_RECIPE, "never die"},
    {"'type': 'confetti', 'born_from': {'effect': 'spheres'}}, {'type': 'spheres', 'born_from': "
     "{'effect': 'confetti'}",
     false, FLN_ERROR_RECIPE, "in a circle"},
    {"'type': 'confetti', 'life': 1}, {'type': 'spheres', 'born_from': {'effect': 'confetti', "
     "'count': 4000000000}",
     false, FLN_ERROR_LIMIT, "/effects/1/born_from/count"},
};

TEST_EACH(test_a_bad_effect_names_its_setting, sizeof bad / sizeof *bad)
{
    fln_particles *particles = NULL;
    ASSERT_FAILS(try_particles(test_context, recipe_text("{'effects': [{%s}]}", bad[_i].effect),
                               bad[_i].has_model ? wall_asset(test_context, true) : NULL, NULL,
                               &particles),
                 bad[_i].status, bad[_i].words);
    ck_assert_ptr_null(particles);
}

TEST(test_a_bad_call_changes_nothing)
{
    fln_particles *particles = PARTICLES("{'effects': [{'type': 'confetti'}]}");
    const cloud before = cloud_at(particles, 0.5);
    const fln_particles_api *calls = api.particles;
    fln_frame frame = FLN_FRAME_INIT;
    frame.elapsed = NAN;
    ASSERT_FAILS(calls->step(particles, &frame, NULL, NULL, &test_error), FLN_ERROR_ARGUMENT,
                 "nan");
    frame.elapsed = 0.1;
    frame.collider_count = 1;
    frame.colliders = &(fln_collider){.size = sizeof(fln_collider), .radius = -1};
    ASSERT_FAILS(calls->step(particles, &frame, NULL, NULL, &test_error), FLN_ERROR_ARGUMENT,
                 "collider 0");
    ASSERT_FAILS(calls->seek(particles, 1e9, NULL, &test_error), FLN_ERROR_LIMIT, "14400");

    float few[3];
    uint32_t count = 7;
    fln_particle_array array = {sizeof array, 0, "position", few, sizeof few};
    ASSERT_FAILS(calls->read(particles, 0, &array, 1, &count, &test_error), FLN_ERROR_ARGUMENT,
                 "12000 bytes");
    ASSERT_FAILS(calls->read(particles, 1, &array, 1, &count, &test_error), FLN_ERROR_ARGUMENT,
                 "no effect 1");
    array.name = "colour";
    ASSERT_FAILS(calls->read(particles, 0, &array, 1, &count, &test_error), FLN_ERROR_NOT_FOUND,
                 "\"color\"");
    ASSERT_FAILS(calls->field(particles, 0, 0, few, &test_error), FLN_ERROR_ARGUMENT,
                 "not a dissolve");
    ck_assert_uint_eq(count, 7);
    const cloud after = cloud_now(particles, 0);
    ck_assert_uint_eq(cloud_hash(&after), cloud_hash(&before));
}

TEST(test_extreme_settings_stay_finite)
{
    fln_particles *particles = PARTICLES(
        "{'colliders': [{'shape': 'plane'}, {'shape': 'sphere', 'radius': 0}], 'effects': ["
        "{'type': 'confetti', 'size': 0, 'speed': 10000, 'resistance': 10000, 'tumble': 10, "
        "'bend': 1, "
        "'mass_variation': 0.9, 'curl': {'amount': [10000, 0, 0], 'scale': 10000, 'octaves': 8}},"
        "{'type': 'spheres', 'size': 0, 'speed': 0, 'count': 50000, 'duration': 0.001, 'life': "
        "1e-9},"
        "{'type': 'spheres', 'count': 0}]}");
    const cloud pieces = cloud_at(particles, 1.01);
    ck_assert_uint_eq(pieces.count, 1000);
    for (uint32_t i = 0; i < pieces.count; i++) {
        ck_assert(isfinite(length_of(pieces.position[i]) + length_of(pieces.velocity[i]) +
                           length_of(pieces.normal[i])));
    }
    ck_assert_uint_eq(cloud_now(particles, 1).count + cloud_now(particles, 2).count, 0);
}

#define BOTH                                                                                       \
    "{" GROUND                                                                                     \
    ", 'effects': [{'type': 'confetti', 'count': 20}, {'type': 'dissolve', 'count': 20, "          \
    "'field': {'type': 'sweep'}, 'progress': [[0, 0], [0.1, 1]], 'curl': {}}]}"

TEST(test_stepping_and_reading_allocate_nothing)
{
    static test_heap memory;
    fln_context *context = heap_context(&memory);
    fln_particles *particles = NULL;
    ASSERT_OK(
        try_particles(context, recipe_text(BOTH), wall_asset(context, true), NULL, &particles));
    const int64_t made = memory.made;
    step_by(particles, 0.21, NULL, NULL);
    ck_assert_uint_eq(cloud_now(particles, 1).count + cloud_at(particles, 0.05).count, 40);
    ck_assert_int_eq(memory.made, made);
    api.context->release(context);
}
