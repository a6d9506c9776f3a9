#include "abi/entry.h"

#include "jiggle/live.h"
#include "model/timeline/section.h"

static fln_status for_clip(const fln_recipe *recipe, const fln_clip *clip, fln_recipe **result,
                           fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(result);
    REQUIRE(recipe);
    REQUIRE(clip);
    *result = (fln_recipe *)clip_recipe(clip, recipe, error);
    return error->code;
}

static fln_status set_time(fln_solver *solver, double time, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(solver);
    live_set_time(solver, time, error);
    return error->code;
}

const fln_timing_api timing_api = {
    .recipe_for_clip = for_clip,
    .set_time = set_time,
};
