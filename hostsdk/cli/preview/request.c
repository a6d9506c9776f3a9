#include "cli/preview/request.h"

#include "cli/baking.h"

#include <ctype.h>
#include <stdlib.h>

enum { LARGEST_SIDE = 8192, MOST_SECONDS = 14400 };

static const number_setting camera_options[] = {
    {"--orbit", "/preview/camera/azimuth", -3600, 3600},
    {"--elevation", "/preview/camera/elevation", -90, 90},
    {"--zoom", "/preview/camera/zoom", 0.01, 100},
    {0},
};

/* 0 if the text does not start with a number that a side can have. */
static uint32_t read_side(const char **text)
{
    char *end = NULL;
    const unsigned long long side = isdigit((unsigned char)**text) ? strtoull(*text, &end, 10) : 0;
    *text = end ? end : *text;
    return side <= LARGEST_SIDE ? (uint32_t)side : 0;
}

static bool read_size(session *run, preview_request *request)
{
    const char *typed = arguments_value(run->arguments, "--size", 0);
    if (!typed) {
        return true;
    }
    const char *next = typed;
    request->width = read_side(&next);
    const bool has_cross = tolower((unsigned char)*next) == 'x';
    next += has_cross;
    request->height = read_side(&next);
    return (has_cross && *next == '\0' && request->width > 0 && request->height > 0) ||
           session_misused(
               run, "--size takes WIDTHxHEIGHT, each from 1 to %d, as in 1280x720, not \"%s\"",
               LARGEST_SIDE, typed);
}

static uint32_t flag_if(const session *run, const char *name, uint32_t flag)
{
    return arguments_count(run->arguments, name) > 0 ? flag : 0;
}

static bool check_combination(session *run, const frame_output *output,
                              const preview_request *request)
{
    const bool is_sheet = request->flags & FLN_SHOT_SHEET;
    if (is_sheet && (output_is_film(output) || output->is_numbered || request->time >= 0)) {
        return session_misused(run,
                               "--sheet is one picture of the whole clip: write one .png or .exr, "
                               "and leave out --time");
    }
    if (request->flags & FLN_SHOT_COMPARE && request->flags & FLN_SHOT_INPUT) {
        return session_misused(run, "--compare already shows the input; leave out --input");
    }
    const bool has_file = arguments_count(run->arguments, NULL) > 0;
    static const char *const file_options[] = {"--clip", "--clips-from", "--chain", "--compare",
                                               "--input"};
    for (size_t index = 0; !has_file && index < sizeof file_options / sizeof *file_options;
         index++) {
        if (arguments_count(run->arguments, file_options[index]) > 0) {
            return session_misused(run, "%s needs a FILE to show", file_options[index]);
        }
    }
    return true;
}

bool request_read(session *run, const frame_output *output, preview_request *request)
{
    const bool is_gif = output->format == OUTPUT_GIF;
    *request = (preview_request){.width = is_gif ? 640 : 1280,
                                 .height = is_gif ? 360 : 720,
                                 .flags = flag_if(run, "--debug", FLN_SHOT_DEBUG) |
                                          flag_if(run, "--clipping", FLN_SHOT_CLIPPING) |
                                          flag_if(run, "--compare", FLN_SHOT_COMPARE) |
                                          flag_if(run, "--input", FLN_SHOT_INPUT) |
                                          flag_if(run, "--sheet", FLN_SHOT_SHEET),
                                 .time = -1};
    return read_size(run, request) && session_check_numbers(run, camera_options) &&
           session_number(run, "--time", 0, MOST_SECONDS, &request->time) &&
           session_number(run, "--seconds", 0.001, MOST_SECONDS, &request->seconds) &&
           baking_check_options(run) && check_combination(run, output, request);
}

fln_recipe *request_recipe(session *run, const fln_asset *asset)
{
    fln_recipe *recipe = session_edit_numbers(run, baking_recipe(run, asset), camera_options);
    if (recipe && arguments_count(run->arguments, "--turntable") > 0) {
        recipe = session_edit(run, recipe, "/preview/camera/turntable", "1");
    }
    const char *camera = arguments_value(run->arguments, "--camera", 0);
    if (recipe && camera) {
        recipe = session_edit_bone(run, recipe, "/preview/camera/name", camera);
    }
    const char *bone = arguments_value(run->arguments, "--follow", 0);
    return recipe && bone ? session_edit_bone(run, recipe, "/preview/camera/follow", bone) : recipe;
}
