#include "bake/hanging_chain.h"

#include <stdlib.h>

enum { MOST_KEPT = 256 };

static const char *const names[BONE_COUNT] = {"Root",   "Hips",   "Leg",    "Chain0", "Chain1",
                                              "Chain2", "Chain3", "Chain4", "Chain5"};

static struct {
    fln_rig *rig;
    fln_clip *clips[MOST_KEPT];
    fln_baked *results[MOST_KEPT];
    uint32_t clip_count;
    uint32_t result_count;
    json_t *reports;
} kept;

static void release_kept(void)
{
    for (int index = 0; index < MOST_KEPT; index++) {
        api.bake->release(kept.results[index]);
        api.clip->release(kept.clips[index]);
    }
    api.rig->release(kept.rig);
    json_decref(kept.reports);
    memset(&kept, 0, sizeof kept);
}

static pose rest_pose(void)
{
    pose rest;
    for (int bone = 0; bone < BONE_COUNT; bone++) {
        const float height = bone == HIPS ? 1 : bone > CHAIN ? -0.1F : 0;
        rest.bones[bone] = (fln_transform){{0, height, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    }
    return rest;
}

static fln_rig *new_rig(void)
{
    static const int32_t parents[BONE_COUNT] = {FLN_NONE,  ROOT,      HIPS,      HIPS,     CHAIN,
                                                CHAIN + 1, CHAIN + 2, CHAIN + 3, CHAIN + 4};
    const pose rest = rest_pose();
    const fln_rig_desc desc = {sizeof desc, BONE_COUNT, "chain", names, parents, rest.bones};
    fln_rig *rig = NULL;
    ASSERT_OK(api.rig->create(test_context, &desc, &rig, &test_error));
    return rig;
}

const fln_rig *chain_rig(void)
{
    if (!kept.rig) {
        kept.rig = new_rig();
        kept.reports = json_array();
        test_at_end(release_kept);
    }
    return kept.rig;
}

const fln_clip *keyed_clip(const char *name, animation animate, uint32_t frames, double fps,
                           uint32_t interpolation)
{
    double *times = calloc(frames, sizeof *times);
    float *values = calloc((size_t)frames * BONE_COUNT * 7, sizeof *values);
    fln_track tracks[2 * BONE_COUNT];
    for (uint32_t frame = 0; frame < frames; frame++) {
        times[frame] = frame / fps;
        pose posed = rest_pose();
        animate(times[frame], posed.bones);
        for (int32_t bone = 0; bone < BONE_COUNT; bone++) {
            float *translations = values + (size_t)bone * frames * 7;
            float *rotations = translations + frames * 3;
            memcpy(translations + frame * 3, posed.bones[bone].translation, 3 * sizeof(float));
            memcpy(rotations + frame * 4, posed.bones[bone].rotation, 4 * sizeof(float));
            tracks[2 * bone] = (fln_track){
                sizeof(fln_track), bone, FLN_CHANNEL_TRANSLATION, interpolation, 3, frames, times,
                translations};
            tracks[2 * bone + 1] = (fln_track){
                sizeof(fln_track), bone, FLN_CHANNEL_ROTATION, interpolation, 4, frames, times,
                rotations};
        }
    }
    const fln_clip_desc desc = {sizeof desc, 2 * BONE_COUNT, name, tracks, (frames - 1) / fps, 0,
                                fps};
    ck_assert_uint_lt(kept.clip_count, MOST_KEPT);
    fln_clip **clip = &kept.clips[kept.clip_count++];
    ASSERT_OK(api.clip->create(chain_rig(), &desc, clip, &test_error));
    free(times);
    free(values);
    return *clip;
}

const fln_clip *clip_at_30(animation animate, uint32_t frames)
{
    return keyed_clip("Clip", animate, frames, 30, FLN_INTERPOLATION_LINEAR);
}

static fln_baked **bake_all(const fln_clip *const *clips, uint32_t count, const fln_asset *asset,
                            const char *recipe)
{
    ck_assert_uint_le(kept.result_count + count, MOST_KEPT);
    fln_baked **results = kept.results + kept.result_count;
    fln_recipe *parsed = test_recipe(recipe);
    const fln_bake_desc desc = {sizeof desc, FLN_BAKE_REPORT, asset};
    ASSERT_OK(api.bake->bake(clips, count, parsed, &desc, NULL, results, &test_error));
    api.recipe->release(parsed);
    kept.result_count += count;
    return results;
}

const fln_baked *bake_among(const fln_clip *const *clips, uint32_t count, uint32_t wanted,
                            const char *recipe)
{
    return bake_all(clips, count, NULL, recipe)[wanted];
}

const fln_baked *bake_dressed(const fln_clip *clip, const fln_mesh *meshes, uint32_t mesh_count,
                              const char *recipe)
{
    const fln_asset_desc desc = {sizeof desc, mesh_count, .rig = chain_rig(), .meshes = meshes};
    fln_asset *asset = NULL;
    ASSERT_OK(api.asset->create(&desc, &asset, &test_error));
    const fln_baked *baked = *bake_all(&clip, 1, asset, recipe);
    api.asset->release(asset);
    return baked;
}

const fln_baked *bake(const fln_clip *clip, const char *recipe)
{
    return bake_among(&clip, 1, 0, recipe);
}

const json_t *report_on(const fln_baked *baked)
{
    fln_blob *text = NULL;
    ASSERT_OK(api.bake->report(&baked, 1, &text, &test_error));
    json_t *report = json_loads(api.context->blob_data(text), 0, NULL);
    api.context->blob_release(text);
    ck_assert_int_eq(json_array_append_new(kept.reports, report), 0);
    return json_array_get(json_object_get(report, "clips"), 0);
}

double finding(const fln_baked *baked, const char *check, const char *member)
{
    const json_t *value = json_object_get(json_object_get(report_on(baked), check), member);
    ck_assert_msg(value, "the report has no %s of %s", member, check);
    return json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
}

pose pose_at(const fln_clip *clip, double time)
{
    pose posed;
    ASSERT_OK(api.clip->sample(clip, time, posed.bones, &test_error));
    return posed;
}

pose baked_at(const fln_baked *baked, double time)
{
    return pose_at(api.bake->clip(baked), time);
}

fln_clip_desc simulated_tracks(const fln_baked *baked)
{
    fln_clip_desc desc = {.size = sizeof desc};
    ASSERT_OK(api.clip->describe(api.bake->simulated(baked), &desc, &test_error));
    return desc;
}

void set_rotation(fln_transform *bone, int axis, double degrees)
{
    memset(bone->rotation, 0, sizeof bone->rotation);
    bone->rotation[axis] = (float)sin(degrees * TURN / 720);
    bone->rotation[3] = (float)cos(degrees * TURN / 720);
}

void joint_position(const pose *posed, int bone, float position[3])
{
    float matrices[BONE_COUNT][16];
    api.rig->matrices(chain_rig(), posed->bones, matrices[0], NULL);
    memcpy(position, &matrices[bone][12], 3 * sizeof *position);
}

double joints_apart(pose a, pose b)
{
    double most = 0;
    for (int bone = CHAIN; bone <= TIP; bone++) {
        float here[3];
        float there[3];
        joint_position(&a, bone, here);
        joint_position(&b, bone, there);
        most =
            fmax(most, hypotf(hypotf(here[0] - there[0], here[1] - there[1]), here[2] - there[2]));
    }
    return most;
}

double rotations_apart(pose a, pose b)
{
    double most = 0;
    for (int bone = CHAIN; bone <= TIP; bone++) {
        double apart = 0;
        double opposed = 0;
        for (int part = 0; part < 4; part++) {
            apart += pow(a.bones[bone].rotation[part] - b.bones[bone].rotation[part], 2);
            opposed += pow(a.bones[bone].rotation[part] + b.bones[bone].rotation[part], 2);
        }
        most = fmax(most, 4 * asin(sqrt(fmin(apart, opposed)) / 2) * 360 / TURN);
    }
    return most;
}

void sway(double time, fln_transform *bones)
{
    const double phase = 2 * TURN * time;
    bones[HIPS].translation[0] += (float)(0.06 * sin(phase));
    bones[HIPS].translation[1] += (float)(0.02 * cos(2 * phase));
    bones[HIPS].translation[2] += (float)(0.04 * cos(phase));
    set_rotation(&bones[HIPS], 2, 8 * sin(phase + 1));
    set_rotation(&bones[LEG], 0, 35 * sin(phase));
}

void stand_still(double time, fln_transform *bones)
{
    (void)time;
    (void)bones;
}
