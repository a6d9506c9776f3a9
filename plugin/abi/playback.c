#include "abi/entry.h"

#include "bake/baked.h"
#include "model/timeline/section.h"
#include "recipe/clip_names.h"

#include <math.h>

static fln_status describe(const fln_baked *baked, fln_playback_info *info, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(baked);
    const playback *play = &baked->play;
    const fln_clip *section = play->result;
    const double rate = clip_frame_rate(section);
    const fln_playback_info own = {.travels = play->travel_count > 0,
                                   .period = play->period,
                                   .begin = play->begin,
                                   .duration = section->duration,
                                   /* Adding zero turns -0 into 0. */
                                   .first_frame = round(section->start * rate) + 0.0,
                                   .last_frame =
                                       round((section->start + section->duration) * rate) + 0.0};
    DESCRIPTOR_WRITE(fln_playback_info, info, &own, error);
    return error->code;
}

static fln_status sample(const fln_baked *baked, uint32_t flags, double time, fln_transform *pose,
                         fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(baked);
    REQUIRE(pose);
    const playback *play = &baked->play;
    if (flags & ~(uint32_t)FLN_PLAYBACK_INPUT) {
        fail(error, FLN_ERROR_ARGUMENT,
             "sample: `flags` holds a bit that this version does not know");
    } else if (!isfinite(time)) {
        fail(error, FLN_ERROR_ARGUMENT, "sample: `time` is not finite");
    } else {
        playback_sample(play, flags & FLN_PLAYBACK_INPUT ? play->input : play->result, time, pose);
    }
    return error->code;
}

static uint32_t name_matches(const char *name, const char *clip_name)
{
    return name && clip_name && clip_name_matches(name, clip_name);
}

static fln_status bring_along(const fln_clip *clip, const fln_clip *const *others, uint32_t count,
                              fln_clip **result, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(result);
    REQUIRE(clip);
    REQUIRE(others || count == 0);
    for (uint32_t index = 0; index < count; index++) {
        if (!others[index] || others[index]->rig != clip->rig) {
            fail(error, FLN_ERROR_ARGUMENT, "bring_along: item %u is NULL or for another rig",
                 index);
            return error->code;
        }
    }
    fln_clip *made = object_derive(clip, sizeof *made, error);
    if (made) {
        made->companions = ARENA_COPY(&made->base.memory, others, count);
        made->companion_count = count;
        for (uint32_t index = 0; index < count; index++) {
            object_hold(made, others[index]);
        }
        *result = object_finish_creating(made, true, error);
    }
    return error->code;
}

const fln_playback_api playback_api = {
    .describe = describe,
    .sample = sample,
    .name_matches = name_matches,
    .bring_along = bring_along,
};
