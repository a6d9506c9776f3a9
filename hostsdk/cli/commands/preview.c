#include "cli/clip_sources.h"
#include "cli/preview/request.h"
#include "cli/range_option.h"
#include "cli/start_clips.h"

#include <math.h>

typedef struct frame_range {
    double start;
    uint32_t count;
} frame_range;

/* A film that repeats leaves out the last frame, which is the first again. */
static frame_range frames_of(const frame_output *output, const preview_request *request,
                             const fln_preview_info *info)
{
    if (!output_is_film(output) && !output->is_numbered) {
        return (frame_range){request->time >= 0 ? request->time : info->duration / 2, 1};
    }
    const double start = fmax(request->time, 0);
    const double steps = fmax(info->duration - start, 0) * info->fps;
    const bool wraps = info->repeats && start == 0 && output_is_film(output);
    return (frame_range){start,
                         (uint32_t)(wraps ? fmax(round(steps), 1) : floor(steps + 1e-3) + 1)};
}

static bool draw_frame(session *run, fln_preview *preview, const fln_shot *shot,
                       frame_output *output, uint32_t frame, uint32_t count)
{
    if (run->progress.report(run->progress.user, "preview", (double)frame / count) != 0) {
        session_fail(run, "cancelled");
        run->error.code = FLN_ERROR_CANCELLED;
        return false;
    }
    /* The first frame may have to play a long way into the effects. */
    const fln_progress *progress = frame == 0 ? &run->progress : NULL;
    const fln_image *image = output_image(output, frame);
    return image &&
           run->api->preview->draw(preview, shot, image, progress, &run->error) == FLN_OK &&
           output_add(output, frame);
}

static bool draw_frames(session *run, fln_preview *preview, const preview_request *request,
                        frame_output *output)
{
    fln_preview_info info = {.size = sizeof info};
    run->api->preview->describe(preview, &info, NULL);
    if (request->time > info.duration + 1e-4 && info.duration > 0 && !info.repeats) {
        terminal_warn(&run->terminal, "--time %g is past the end, at %.4g s", request->time,
                      info.duration);
    }
    const frame_range frames = frames_of(output, request, &info);
    bool drawn = output_begin(output, request->width, request->height, frames.count, info.fps);
    for (uint32_t frame = 0; drawn && frame < frames.count; frame++) {
        const fln_shot shot = {
            .size = sizeof shot, .flags = request->flags, .time = frames.start + frame / info.fps};
        drawn = draw_frame(run, preview, &shot, output, frame, frames.count);
    }
    if (!drawn || !output_finish(output)) {
        return false;
    }
    terminal_note(&run->terminal, "Wrote %s: %ux%u, %u frame%s.", output->path, request->width,
                  request->height, frames.count, frames.count == 1 ? "" : "s");
    return true;
}

static bool show(session *run, const fln_asset *asset, const fln_preview_desc *desc,
                 const preview_request *request, frame_output *output)
{
    fln_renderer *renderer = NULL;
    fln_preview *preview = NULL;
    const bool shown =
        run->api->render->create(run->context, asset, &renderer, &run->error) == FLN_OK &&
        run->api->preview->create(renderer, desc, &run->progress, &preview, &run->error) ==
            FLN_OK &&
        draw_frames(run, preview, request, output);
    run->api->preview->release(preview);
    run->api->render->release(renderer);
    return shown;
}

static bool check_for_effects(session *run, const fln_recipe *recipe)
{
    fln_blob *first = NULL;
    const bool found = run->api->recipe->get(recipe, "/effects/0", &first, NULL) == FLN_OK;
    run->api->context->blob_release(first);
    return found || session_misused(
                        run, "there is nothing to show: give a FILE, or a --recipe with effects");
}

static bool run_preview(session *run)
{
    frame_output output = {0};
    preview_request request;
    if (!output_choose(run, &output) || !request_read(run, &output, &request)) {
        return false;
    }
    const char *path = arguments_value(run->arguments, NULL, 0);
    fln_asset *asset = path ? session_load(run, path) : NULL;
    fln_recipe *recipe = asset || !path ? request_recipe(run, asset) : NULL;
    clip_list clips = {0};
    bool done = recipe && (asset ? clip_list_gather(run, asset, &clips) &&
                                       start_clips_gather(run, asset, recipe, &clips)
                                 : check_for_effects(run, recipe));
    const fln_preview_desc desc = {
        .size = sizeof desc,
        .clip = clips.count > 0 ? clips.clips[0] : NULL,
        .recipe = recipe,
        .duration = request.seconds > 0 ? fmax(request.time, 0) + request.seconds : 0};
    done = done && (output.is_numbered || session_claim(run, output.path, FLN_OUTPUT_PREVIEW)) &&
           show(run, asset, &desc, &request, &output);
    output_close(&output);
    clip_list_free(run, &clips);
    run->api->recipe->release(recipe);
    run->api->asset->release(asset);
    return done;
}

const command preview_command = {
    .name = "preview",
    .usage = "[FILE] -o OUT [OPTIONS]",
    .summary = "draw a clip and its effects as a picture or a film",
    .details =
        "Bakes one clip and draws it with the recipe's effects, on the CPU. OUT ends in .png or\n"
        ".exr for a still, or in .gif or .mp4 for a film. With #### in its name, every frame is\n"
        "a file of its own. The camera frames the whole clip; the recipe's \"preview\" object\n"
        "holds the lights and the rest. With no FILE, only the effects are drawn.\n"
        "\n"
        "  flounce preview hero.glb --recipe hero.json --clip Run --compare -o run.gif\n"
        "  flounce preview hero.glb --recipe hero.json --debug --time 1.5 -o debug.png\n"
        "  flounce preview --recipe confetti.json --seconds 4 -o frames/####.exr\n",
    .options =
        (const option[]){
            {"--output", "OUT", "the file to write", "-o"},
            {"--clip", "NAME", "the clip to show (default: the first)"},
            {"--time", "T", "the time of a still (default: halfway), or the start of a film"},
            {"--seconds", "S", "how long to play (default: to the end of clip and effects)"},
            {"--size", "WxH", "in pixels (default: 1280x720, and 640x360 for a GIF)"},
            {"--debug", NULL,
             "draw bones, radii, colliders, limits, contacts, trails and clipping"},
            {"--clipping", NULL, "mark only where garments pass through other things"},
            {"--compare", NULL, "show the input and the simulated motion side by side"},
            {"--input", NULL, "show the input alone"},
            {"--sheet", NULL, "show the whole clip as a labelled grid"},
            {"--camera", "NAME", "look through this camera in FILE"},
            {"--orbit", "DEGREES", "the camera's place around the subject; 0 is on +Z"},
            {"--elevation", "DEGREES", "how far the camera looks down"},
            {"--zoom", "FACTOR", "move the camera closer"},
            {"--follow", "BONE", "travel with this bone"},
            {"--turntable", NULL, "circle the subject once"},
            {"--chain", "BONE", "swing this bone and all below it", .repeats = true},
            CLIP_SOURCE_OPTIONS,
            RANGE_OPTION,
            {"--fps", "N", "frames a second (default: the source's rate, or 30)"},
            {"--loop", "auto|on|off", "close cycles without a pop (default: auto)"},
            {"--warm-up", "SECONDS", "let the chains settle on the first pose"},
            {"--draft", NULL, "only simulate; skip the mesh clean-up"},
            FORCE_OPTION,
            {0},
        },
    .fewest_operands = 0,
    .most_operands = 1,
    .run = run_preview,
    .writes = FLN_OUTPUT_PREVIEW,
};
