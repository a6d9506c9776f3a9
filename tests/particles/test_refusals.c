#include "cloud.h"

#include <stdlib.h>
#include <unistd.h>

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
    for (uint32_t i = 0; i < pieces.count; i++) {
        ck_assert(isfinite(length_of(pieces.position[i]) + length_of(pieces.velocity[i]) +
                           length_of(pieces.normal[i])));
    }
    ck_assert_uint_eq(cloud_now(particles, 1).count + cloud_now(particles, 2).count, 0);
}

typedef struct budget {
    _Atomic int64_t left; /* allocations until the one that fails; below 0, none does */
    _Atomic int64_t held;
    _Atomic int64_t made;
} budget;

static void *allocate(void *user, uint64_t bytes)
{
    budget *memory = user;
    void *block = NULL;
    if (memory->left-- == 0 || posix_memalign(&block, 64, bytes) != 0) {
        return NULL;
    }
    memory->held++;
    memory->made++;
    return block;
}

static void deallocate(void *user, void *block)
{
    ((budget *)user)->held--;
    free(block);
}

static fln_context *budgeted_context(budget *memory)
{
    const fln_context_desc desc = {sizeof desc, 1, .user = memory, .allocate = allocate,
                                   .deallocate = deallocate};
    fln_context *context = NULL;
    ASSERT_OK(api.context->create(&desc, &context, &test_error));
    return context;
}

#define BOTH                                                                                       \
    "{" GROUND                                                                                     \
    ", 'effects': [{'type': 'confetti', 'count': 20}, {'type': 'dissolve', 'count': 20, "          \
    "'field': {'type': 'sweep'}, 'progress': [[0, 0], [0.1, 1]], 'curl': {}}]}"

TEST(test_stepping_and_reading_allocate_nothing)
{
    static budget memory = {-1};
    fln_context *context = budgeted_context(&memory);
    fln_particles *particles = NULL;
    ASSERT_OK(
        try_particles(context, recipe_text(BOTH), wall_asset(context, true), NULL, &particles));
    const int64_t made = memory.made;
    step_by(particles, 0.21, NULL, NULL);
    ck_assert_uint_eq(cloud_now(particles, 1).count + cloud_at(particles, 0.05).count, 40);
    ck_assert_int_eq(memory.made, made);
    api.context->release(context);
}

static fln_status discard_image(void *user, const fln_data_image *image, fln_error *error)
{
    (void)user, (void)image, (void)error;
    return FLN_OK;
}

static int32_t cancel_in_turn(void *left, const char *stage, double fraction)
{
    (void)stage;
    ck_assert(fraction >= 0 && fraction <= 1);
    return (*(int *)left)-- == 0;
}

static const struct {
    const char *name;
    uint32_t content;
} outputs[] = {{"a_#.ply"},
               {"a.usda"},
               {"a.glb"},
               {"a.exr"},
               {"a.pcache"},
               {"a.hjson"},
               {"a_#.exr", FLN_CACHE_MAPS},
               {"a.png", FLN_CACHE_FIELD},
               {"a.glb", FLN_CACHE_FIELD}};

TEST_EACH(test_every_allocation_may_fail_and_every_report_may_cancel,
          sizeof outputs / sizeof *outputs)
{
    static budget memory = {-1};
    fln_context *context = budgeted_context(&memory);
    const char *text = recipe_text(BOTH);
    fln_recipe *recipe = NULL;
    ASSERT_OK(api.recipe->parse(context, text, strlen(text), "fx.json", &recipe, &test_error));
    const fln_particles_desc desc = {
        .size = sizeof desc, .recipe = recipe, .asset = wall_asset(context, true)};
    const fln_cache_desc cache = {sizeof cache, outputs[_i].content, 0, 8, 0.1, 20, discard_image};
    const char *path = scratch_path(outputs[_i].name);
    const int64_t held = memory.held;
    fln_status status = FLN_ERROR_CANCELLED;
    int turn = 0;
    for (; status != FLN_OK; turn++) {
        ck_assert_int_eq(status, FLN_ERROR_CANCELLED);
        ck_assert_int_ne(access(path, F_OK), 0);
        int left = turn;
        status = api.particles->write(&desc, &cache, path, &(fln_progress){cancel_in_turn, &left},
                                      &test_error);
        ck_assert_int_eq(memory.held, held);
    }
    ck_assert_int_gt(turn, 1);
    for (turn = 0, status = FLN_ERROR_MEMORY; status != FLN_OK; turn++) {
        ck_assert_msg(status == FLN_ERROR_MEMORY, "%s", test_error.message);
        memory.left = turn;
        status = api.particles->write(&desc, &cache, path, NULL, &test_error);
        ck_assert_int_eq(memory.held, held);
    }
    ck_assert_msg(memory.left >= 0, "allocation %d failed unnoticed", turn);
    memory.left = -1;
    api.recipe->release(recipe);
    api.context->release(context);
}
