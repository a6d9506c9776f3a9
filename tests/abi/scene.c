/* The character, made from a host's own arrays. */
#include "abi/tour.h"

static const char recipe_text[] =
    "{\"chains\": [{\"root\": \"Tail_0\", \"damping\": 0.13, \"radius\": 0.021, \"limit_angle\": "
    "70},"
    "              {\"root\": \"Hair_0\", \"preset\": \"hair\", \"twist\": 0.3,"
    "               \"meets\": [\"Tail_0\"]}], /* a comment */"
    " \"links\": [{\"chains\": [\"Tail_0\", \"Hair_0\"]}, {\"bones\": [\"Hair_1\", \"Root\"]}],"
    " \"colliders\": [{\"shape\": \"sphere\", \"bone\": \"Hips\", \"radius\": 0.07},"
    "                 {\"shape\": \"plane\"}],"
    " \"wind\": {\"velocity\": [1.1, 0, 0], \"gust\": 0.3},"
    " \"bake\": {\"reduce\": 0.001, \"warm_up\": 0.1},"
    " \"clips\": [{\"name\": \"Sw*\", \"set\": {\"/chains/0/stiffness\": 0.07}}],"
    " \"effects\": [{\"type\": \"confetti\", \"count\": 20, \"bone\": \"Hips\"},"
    "   {\"type\": \"dissolve\", \"count\": 20, \"progress\": [[0, 0], [0.3, 1]], \"curl\": {}}]}";

static fln_rig *make_rig(trial *run, fln_context *context)
{
    static const char *const names[BONE_COUNT] = {"Root",   "Hips",   "Tail_0", "Tail_1",
                                                  "Tail_2", "Hair_0", "Hair_1", "Hair_2"};
    static const int32_t parents[BONE_COUNT] = {FLN_NONE, 0, 1, 2, 3, 1, 5, 6};
    static const int32_t bad_parents[][BONE_COUNT] = {{7, 0, 1, 2, 3, 1, 5, 6},
                                                      {FLN_NONE, 1},
                                                      {FLN_NONE, 0, 4, 2, 3},
                                                      {FLN_NONE, -2},
                                                      {FLN_NONE, BONE_COUNT}};
    static const float offsets[BONE_COUNT][3] = {
        {0, 0, 0},         {0, 1, 0},    {0, 0, -0.1F}, {0, -0.1F, -0.1F},
        {0, -0.1F, -0.1F}, {0.1F, 0, 0}, {0, -0.1F, 0}, {1e-40F, -0.1F, 0}};
    fln_transform rest[BONE_COUNT];
    for (int i = 0; i < BONE_COUNT; i++) {
        rest[i] = (fln_transform){{0}, {0, 0, 0, 1}, {1, 1, 1}};
        memcpy(rest[i].translation, offsets[i], sizeof offsets[i]);
    }
    fln_rig *rig = NULL;
    TRY(run->api->rig->create(
        NEEDED(context),
        NEEDED((&(fln_rig_desc){SIZE(fln_rig_desc), BONE_COUNT, "figure", NEEDED(names),
                                NEEDED(UNLESS(parents, bad_parents[0])), NEEDED(FLOATS(rest))})),
        RESULT(&rig), run->error));
    for (size_t i = 1; run->kind == FAULT_ARGUMENT && i < sizeof bad_parents / sizeof parents;
         i++) {
        fln_rig *other = NULL;
        TRY(run->api->rig->create(context,
                                  &(fln_rig_desc){sizeof(fln_rig_desc), BONE_COUNT, NULL, names,
                                                  UNLESS(parents, bad_parents[i]), rest},
                                  &other, run->error));
        run->api->rig->release(other);
    }
    return rig;
}

static fln_clip *make_clip(trial *run, const fln_rig *rig)
{
    static const float places[3][3] = {{0, 1, 0}, {0.2F, 1.1F, 0}, {0, 1, 0}};
    fln_clip *clip = NULL;
    TRY(run->api->clip->create(
        NEEDED(rig),
        &(fln_clip_desc){
            SIZE(fln_clip_desc), 1, "Sway",
            NEEDED((&(fln_track){SIZE(fln_track), INDEX(1), INDEX(0), INDEX(0), INDEX(3),
                                 UNLESS(3, 0), UNLESS(((double[]){0, NUMBER(0.2), 0.4}), NULL),
                                 NEEDED(FLOATS(places))})),
            NUMBER(0.4), NUMBER(0), NUMBER(30)},
        RESULT(&clip), run->error));
    return clip;
}

static fln_mesh spoilable_mesh(trial *run)
{
    static const float corners[VERTEX_COUNT][3] = {
        {-0.3F, 0.7F, 0}, {0.3F, 0.7F, 0}, {0.3F, 1.3F, 0}, {-0.3F, 1.3F, 0.1F}};
    static const float normals[VERTEX_COUNT][3] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    static const float uvs[VERTEX_COUNT][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    static const float colors[VERTEX_COUNT][4] = {{1, 1, 1, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1}};
    static const float binds[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1},
                                       {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0.1F, 1}};
    static const float weights[VERTEX_COUNT] = {1, 1, 1, 1};
    static const float morph_weight = 0.1F;
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    static const uint32_t joints[] = {1, 1, 0, 0};
    static const uint32_t strays[] = {0, 1, VERTEX_COUNT, 0, 0, 0};
    static const int32_t bones[] = {1, 2};
    static const int32_t stray_bones[] = {1, BONE_COUNT};
    return (fln_mesh){.size = SIZE(fln_mesh),
                      .bone = INDEX(0),
                      .material = INDEX(0),
                      .vertex_count = VERTEX_COUNT,
                      .triangle_count = 2,
                      .joint_count = 2,
                      .influence_count = 1,
                      .morph_count = 1,
                      .positions = NEEDED(FLOATS(corners)),
                      .normals = FLOATS(normals),
                      .uvs = FLOATS(uvs),
                      .colors = FLOATS(colors),
                      .indices = NEEDED(UNLESS(triangles, strays)),
                      .joint_bones = NEEDED(UNLESS(bones, stray_bones)),
                      .inverse_binds = NEEDED(FLOATS(binds)),
                      .joints = NEEDED(UNLESS(joints, strays)),
                      .weights = NEEDED(FLOATS(weights)),
                      .morph_weights = FLOATS(morph_weight),
                      .morph_positions = NEEDED(FLOATS(normals)),
                      .morph_normals = FLOATS(normals)};
}

static fln_status try_asset(trial *run, const test_scene *scene, fln_asset **asset)
{
    static const uint8_t pixels[16] = {255, 0, 0,   255, 0, 255, 0, 255,
                                       0,   0, 255, 255, 9, 9,   9, 255};
    const fln_mesh mesh = spoilable_mesh(run);
    const fln_texture texture = {SIZE(fln_texture), 2, 2, .bytes = NEEDED(pixels),
                                 .byte_count = UNLESS(sizeof pixels, 15)};
    const fln_material material = {SIZE(fln_material),       .color = {1, 1, FLOAT(1), 1},
                                   .emission = {FLOAT(0)},   .metallic = FLOAT(0),
                                   .roughness = FLOAT(0.3F), .alpha_cutoff = FLOAT(0),
                                   .texture = INDEX(0),      .emission_texture = INDEX(FLN_NONE)};
    const fln_clip *const clips[] = {NEEDED(scene->clip)};
    const fln_asset_desc desc = {SIZE(fln_asset_desc),
                                 1,
                                 1,
                                 1,
                                 1,
                                 0,
                                 NEEDED(scene->rig),
                                 NEEDED(&mesh),
                                 NEEDED(&material),
                                 NEEDED(&texture),
                                 NEEDED(clips)};
    return run->api->asset->create(NEEDED(&desc), RESULT(asset), run->error);
}

static fln_status try_context(trial *run, uint32_t threads, fln_context **context)
{
    fln_context_desc desc = heap_services(&run->heap, threads);
    desc.size = SIZE(fln_context_desc);
    desc.isa = UNLESS(NULL, "abacus");
    desc.allocate = NEEDED(desc.allocate);
    desc.deallocate = NEEDED(desc.deallocate);
    desc.flags = FLN_CONTEXT_TIMERS;
    return run->api->context->create(&desc, RESULT(context), run->error);
}

test_scene test_scene_create(trial *run, uint32_t threads)
{
    test_scene scene = {0};
    TRY(try_context(run, threads, &scene.context));
    scene.rig = make_rig(run, scene.context);
    scene.clip = make_clip(run, scene.rig);
    TRY(try_asset(run, &scene, &scene.asset));
    TRY(run->api->recipe->parse(NEEDED(scene.context), NEEDED(recipe_text), strlen(recipe_text),
                                "figure.json", RESULT(&scene.recipe), run->error));
    return scene;
}

/* Each object is released before those that use it, to show that any order works. */
void test_scene_release(const trial *run, const test_scene *scene)
{
    run->api->context->release(scene->context);
    run->api->rig->release(scene->rig);
    run->api->clip->release(scene->clip);
    run->api->asset->release(scene->asset);
    run->api->recipe->release(scene->recipe);
}

const fln_frame *spoilable_frame(trial *run)
{
    static const fln_transform place = {{0.1F, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    static _Thread_local fln_collider ball;
    static _Thread_local fln_frame frame;
    ball = (fln_collider){.size = SIZE(fln_collider),
                          .shape = INDEX(FLN_SHAPE_CAPSULE),
                          .position = {0, FLOAT(0.7F), -0.2F},
                          .rotation = {0, 0, 0, FLOAT(1)},
                          .radius = FLOAT(0.1F),
                          .end_radius = FLOAT(0),
                          .length = FLOAT(0.1F),
                          .extent = {FLOAT(0)},
                          .friction = FLOAT(0.5)};
    frame = (fln_frame){.size = SIZE(fln_frame),
                        .space = INDEX(FLN_SPACE_LOCAL),
                        .elapsed = UNLESS(NUMBER(0.07), -1),
                        .component = FLOATS(place),
                        .colliders = NEEDED(&ball),
                        .collider_count = 1,
                        .wind = {0, 0, FLOAT(1)},
                        .weight = 1};
    return NEEDED(&frame);
}
