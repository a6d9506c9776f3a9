#include "abi/entry.h"

#include "model/clip.h"

#include <math.h>

static fln_status create(const fln_rig *rig, const fln_clip_desc *desc, fln_clip **clip,
                         fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(clip);
    REQUIRE(rig);
    fln_clip_desc own;
    if (DESCRIPTOR_READ(fln_clip_desc, &own, desc, 0, error)) {
        *clip = clip_create(rig, &own, error);
    }
    return error->code;
}

static void release(fln_clip *clip)
{
    object_release(clip);
}

static fln_status describe(const fln_clip *clip, fln_clip_desc *desc, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(clip);
    const fln_clip_desc own = {
        .track_count = clip->track_count,
        .name = clip->name,
        .tracks = clip->tracks,
        .duration = clip->duration,
        .start = clip->start,
        .fps = clip->fps,
    };
    DESCRIPTOR_WRITE(fln_clip_desc, desc, &own, error);
    return error->code;
}

static fln_status sample(const fln_clip *clip, double time, fln_transform *pose, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(clip);
    REQUIRE(pose);
    if (isfinite(time)) {
        clip_sample(clip, time, pose);
    } else {
        fail(error, FLN_ERROR_ARGUMENT, "clip \"%s\": the time is not finite", clip->name);
    }
    return error->code;
}

const fln_clip_api clip_api = {
    .create = create,
    .release = release,
    .describe = describe,
    .sample = sample,
};
