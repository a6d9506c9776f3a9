#include "abi/tour.h"

enum { JOINTS = 14, AROUND = 6, CONES = 4, POINTS = CONES * 2 * AROUND };

static fln_rig *make_person(const trial *run, fln_context *context)
{
    static const char *const names[JOINTS] = {
        "Hips",       "Head",       "UpperLeg_L", "LowerLeg_L", "Foot_L",
        "UpperLeg_R", "LowerLeg_R", "Foot_R",     "UpperArm_L", "LowerArm_L",
        "Hand_L",     "UpperArm_R", "LowerArm_R", "Hand_R"};
    static const int32_t parents[JOINTS] = {FLN_NONE, 0, 0, 2, 3, 0, 5, 6, 0, 8, 9, 0, 11, 12};
    static const float offsets[JOINTS][2] = {
        {0, 1},     {0, 0.6F},    {0.1F, 0}, {0, -0.5F}, {0, -0.5F},    {-0.1F, 0}, {0, -0.5F},
        {0, -0.5F}, {0.2F, 0.5F}, {0.3F, 0}, {0.3F, 0},  {-0.2F, 0.5F}, {-0.3F, 0}, {-0.3F, 0}};
    fln_transform rest[JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        rest[i] = (fln_transform){{offsets[i][0], offsets[i][1]}, {0, 0, 0, 1}, {1, 1, 1}};
    }
    fln_rig *rig = NULL;
    const fln_rig_desc desc = {sizeof desc, JOINTS, "person", names, parents, rest};
    ck_assert_int_eq(run->api->rig->create(context, &desc, &rig, NULL), FLN_OK);
    return rig;
}

/* Two legs, a skirt and a tail, as one rigid mesh on the hips. */
static fln_asset *dress(const trial *run, const fln_rig *rig)
{
    /* The centre and the radius of each end, in 128ths of a metre, and a hexagon in eighths. So the
     * points are exact, and the same in every rounding mode. */
    static const int cones[CONES][2][4] = {{{13, -26, 0, 6}, {13, -51, 0, 6}},
                                           {{-13, -26, 0, 6}, {-13, -51, 0, 6}},
                                           {{0, 3, 0, 26}, {0, -32, 0, 38}},
                                           {{0, 6, -26, 3}, {0, 0, -90, 3}}};
    static const int hexagon[AROUND][3] = {{0, 0, 8},  {7, 0, 4},   {7, 0, -4},
                                           {0, 0, -8}, {-7, 0, -4}, {-7, 0, 4}};
    float points[POINTS][3];
    uint32_t triangles[POINTS][3];
    for (uint32_t i = 0; i < POINTS; i++) {
        const uint32_t first = i / (2 * AROUND) * 2 * AROUND;
        const uint32_t next = (i + 1) % AROUND;
        const bool is_low = i - first >= AROUND;
        const int *end = cones[i / (2 * AROUND)][is_low];
        for (int axis = 0; axis < 3; axis++) {
            points[i][axis] = (float)(8 * end[axis] + end[3] * hexagon[i % AROUND][axis]) / 1024;
        }
        triangles[i][0] = i;
        triangles[i][1] = first + next + AROUND * is_low;
        triangles[i][2] = is_low ? first + next : i + AROUND;
    }
    const fln_mesh mesh = {.size = sizeof mesh,
                           .material = FLN_NONE,
                           .vertex_count = POINTS,
                           .triangle_count = POINTS,
                           .name = "Dress",
                           .positions = points[0],
                           .indices = triangles[0]};
    const fln_asset_desc desc = {.size = sizeof desc, .mesh_count = 1, .rig = rig, .meshes = &mesh};
    fln_asset *asset = NULL;
    ck_assert_int_eq(run->api->asset->create(&desc, &asset, NULL), FLN_OK);
    return asset;
}

static void rig_and_write(trial *run, const fln_asset *asset, const fln_rigging_desc *chosen)
{
    const fln_rigging_api *rigging = run->api->rigging;
    fln_rigged *rigged = NULL;
    fln_rigged_desc added;
    TRY(rigging->add_bones(NEEDED(asset),
                           &(fln_rigging_desc){SIZE(fln_rigging_desc), INDEX(16),
                                               chosen->mesh_count, 0,
                                               chosen->meshes ? NEEDED(chosen->meshes) : NULL, NULL,
                                               chosen->selection},
                           &run->progress, RESULT(&rigged), run->error));
    TRY(rigging->describe(NEEDED(rigged),
                          NEEDED((added = (fln_rigged_desc){SIZE(fln_rigged_desc)}, &added)),
                          run->error));
    trial_note(run, added.explanation, strlen(added.explanation));
    trial_note(run, added.lengths, 2 * sizeof *added.lengths);
    TRY(rigging->write(NEEDED(rigged), OUTPUT("rigged.glb"), run->error));
    rigging->release(rigged);
}

void tour_rigging(trial *run, const test_scene *scene)
{
    static const uint8_t *const selection[] = {(const uint8_t *)"\1\1\1\1"};
    static const char *const meshes[] = {"Dress"};
    fln_rig *rig = make_person(run, scene->context);
    fln_asset *asset = dress(run, rig);
    rig_and_write(run, scene->asset, &(fln_rigging_desc){.selection = selection});
    rig_and_write(run, asset, &(fln_rigging_desc){.mesh_count = 1, .meshes = meshes});
    run->api->asset->release(asset);
    run->api->rig->release(rig);
}
