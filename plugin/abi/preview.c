#include "abi/entry.h"

#include "base/bounds.h"
#include "preview/preview.h"

static bool check_time(const char *name, double seconds, fln_error *error)
{
    return (seconds >= 0 && seconds <= LIMIT_DURATION_SECONDS) ||
           fail(error, FLN_ERROR_ARGUMENT, "a preview's %s is %g; give 0 to %g seconds", name,
                seconds, LIMIT_DURATION_SECONDS);
}

static bool check_flags(uint32_t flags, uint32_t known, fln_error *error)
{
    return (flags & ~known) == 0 || fail(error, FLN_ERROR_UNSUPPORTED,
                                         "preview: `flags` holds a bit that this version lacks");
}

static fln_status create(fln_renderer *renderer, const fln_preview_desc *desc,
                         const fln_progress *progress, fln_preview **preview, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(preview);
    REQUIRE(renderer);
    fln_preview_desc own;
    if (DESCRIPTOR_READ(fln_preview_desc, &own, desc, 0, error) &&
        check_flags(own.flags, 0, error) && check_time("duration", own.duration, error)) {
        *preview = preview_create(renderer, &own, progress, error);
    }
    return error->code;
}

static void release(fln_preview *preview)
{
    object_release(preview);
}

static fln_status describe(const fln_preview *preview, fln_preview_info *info, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(preview);
    const fln_preview_info own = {.repeats = preview->repeats,
                                  .duration = preview->duration,
                                  .fps = preview->fps,
                                  .simulated = preview->whole};
    DESCRIPTOR_WRITE(fln_preview_info, info, &own, error);
    return error->code;
}

static fln_status camera_at(fln_preview *preview, double time, double aspect, fln_camera *camera,
                            fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(preview);
    if (!(aspect >= 1.0 / LIMIT_PICTURE_SIDE && aspect <= LIMIT_PICTURE_SIDE)) {
        fail(error, FLN_ERROR_ARGUMENT, "no picture has a width over height of %g", aspect);
    } else if (check_time("time", time, error)) {
        const fln_camera own = preview_camera(preview, time, aspect);
        DESCRIPTOR_WRITE(fln_camera, camera, &own, error);
    }
    return error->code;
}

static fln_status draw(fln_preview *preview, const fln_shot *shot, const fln_image *picture,
                       const fln_progress *progress, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(preview);
    fln_shot own;
    render_target target;
    if (DESCRIPTOR_READ(fln_shot, &own, shot, 0, error) && check_time("time", own.time, error) &&
        check_flags(own.flags, 2 * FLN_SHOT_CLIPPING - 1, error) &&
        target_from_image(picture, &target, error)) {
        preview_draw(preview, &own, &target, progress, error);
    }
    return error->code;
}

static fln_status seek(fln_preview *preview, double time, const fln_progress *progress,
                       fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(preview);
    if (check_time("time", time, error)) {
        effects_seek(&preview->effects, time, progress, error);
    }
    return error->code;
}

const fln_preview_api preview_api = {
    .create = create,
    .release = release,
    .describe = describe,
    .camera = camera_at,
    .draw = draw,
    .seek = seek,
};
