/* What a parser lets through must be safe for all that follows it. */
#include "fuzz.h"

#include "model/rig.h"

#include <math.h>

enum { FRAME_COUNT = 3 };

#define LONGEST_BAKE_SECONDS 1.0

static void expect_finite(const fln_transform *pose, uint32_t bone_count)
{
    const float *values = (const float *)pose;
    for (size_t i = 0; i < bone_count * sizeof *pose / sizeof *values; i++) {
        EXPECT(isfinite(values[i]));
    }
}

void play_solver(fln_solver *solver, const fln_asset *asset)
{
    SCRATCH_ARENA(scratch, fuzz_context);
    fln_transform *pose = ARENA_NEW(&scratch, fln_transform, asset->rig->bone_count);
    fln_frame frame = FLN_FRAME_INIT;
    frame.elapsed = 0.02;
    for (int i = 0; i < FRAME_COUNT; i++) {
        EXPECT(accepted(api.clip->sample(asset->clips[0], i * frame.elapsed, pose, &fuzz_error)));
        EXPECT(accepted(api.solver->step(solver, &frame, pose, &fuzz_error)));
        expect_finite(pose, asset->rig->bone_count);
    }
}

void use_asset(const fln_asset *asset)
{
    SCRATCH_ARENA(scratch, fuzz_context);
    const fln_clip *clip = asset->clip_count ? asset->clips[asset->clip_count - 1] : NULL;
    const double time = clip ? clip->duration / 3 : 0;
    for (uint32_t mesh = 0; mesh < asset->mesh_count; mesh++) {
        const size_t count = 3 * (size_t)asset->meshes[mesh].vertex_count;
        float *positions = ARENA_NEW(&scratch, float, count);
        float *normals = ARENA_NEW(&scratch, float, count);
        accepted(api.asset->deform(asset, mesh, clip, time, positions, normals, &fuzz_error));
    }
}

bool bake_first_clip(const fln_asset *asset, const fln_recipe *recipe, const char *path)
{
    if (asset->clip_count == 0 || asset->clips[0]->duration > LONGEST_BAKE_SECONDS) {
        return false;
    }
    const fln_bake_desc desc = {.size = sizeof desc, .asset = asset};
    fln_baked *baked = NULL;
    const bool written =
        accepted(
            api.bake->bake(asset->clips, 1, recipe, &desc, impatient(3), &baked, &fuzz_error)) &&
        path &&
        accepted(api.bake->write(asset, &(const fln_baked *){baked}, 1, path, NULL, &fuzz_error));
    api.bake->release(baked);
    return written;
}
