#include "character.h"

#include "model/timeline/rotation.h"
#include "quality/garment_bones.h"

static void require(bool succeeded)
{
    bench_require(succeeded ? FLN_OK : FLN_ERROR_ARGUMENT);
}

static stepped_clip step_through(character *who, const fln_clip *clip)
{
    const uint32_t steps = LEAD_IN_STEPS + (uint32_t)(clip->duration * STEPS_PER_SECOND);
    fln_transform *poses = ARENA_NEW(&who->memory, fln_transform, (size_t)steps * who->bone_count);
    require(poses);
    for (uint32_t step = 0; step < steps; step++) {
        fln_transform *pose = poses + (size_t)step * who->bone_count;
        clip_sample(clip, fmax(0, ((double)step - LEAD_IN_STEPS) / STEPS_PER_SECOND), pose);
        const float share = 2 * (float)step / LEAD_IN_STEPS;
        for (uint32_t bone = 0; share < 1 && bone < who->bone_count; bone++) {
            pose[bone] = transform_blend(&clip->rig->rest[bone], &pose[bone], share);
        }
    }
    return (stepped_clip){steps, poses};
}

void character_load(character *made, char *const paths[3], char *const *names, uint32_t count)
{
    fln_context *context = bench_context("best", 1);
    fln_asset *asset = NULL;
    fln_asset *source = NULL;
    fln_recipe *recipe = NULL;
    bench_require(api.asset->load(context, paths[0], NULL, NULL, &asset, &bench_error));
    bench_require(api.recipe->load(context, paths[1], &recipe, &bench_error));
    bench_require(api.asset->load(context, paths[2], NULL, NULL, &source, &bench_error));
    *made = (character){{context}, asset, recipe, asset->rig->bone_count, .clip_count = count};
    require(chains_bind(asset->rig, recipe, &made->memory, &made->chains, &bench_error));
    const bool *swings = garment_bones_flag(asset->rig, &made->chains, &made->memory);
    require(swings && outfit_create(&made->worn, asset, swings, &made->memory));
    for (uint32_t index = 0; index < count; index++) {
        const int32_t found = asset_find_clip(source, names[index], &bench_error);
        require(found != FLN_NONE);
        fln_clip *clip = NULL;
        bench_require(api.setup->retarget(source, (uint32_t)found, asset, NULL, NULL, &clip, NULL,
                                          &bench_error));
        made->clips[index] = step_through(made, clip);
    }
}

fln_transform *character_simulate(character *who, const stepped_clip *clip, double *seconds)
{
    fln_transform *poses =
        ARENA_COPY(&who->memory, clip->poses, (size_t)clip->step_count * who->bone_count);
    require(poses);
    fln_solver *solver = NULL;
    bench_require(api.solver->create(who->asset->rig, who->recipe, &solver, &bench_error));
    fln_frame frame = FLN_FRAME_INIT;
    frame.elapsed = 1.0 / STEPS_PER_SECOND;
    for (uint32_t step = 0; step < clip->step_count; step++) {
        *seconds -= step == LEAD_IN_STEPS ? cpu_seconds() : 0;
        bench_require(
            api.solver->step(solver, &frame, poses + (size_t)step * who->bone_count, &bench_error));
    }
    *seconds += cpu_seconds();
    api.solver->release(solver);
    return poses;
}
