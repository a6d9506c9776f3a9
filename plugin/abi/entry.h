/* The `abi` room has a file for each public table, which checks arguments and calls the other
 * rooms. This is what every such function does first. */
#pragma once

#include "base/descriptor.h"
#include "base/object.h"
#include "platform/environment.h"

#include <flounce/flounce.h>

static inline fln_error *error_cleared(fln_error *error)
{
    error->code = FLN_OK;
    error->path[0] = '\0';
    error->message[0] = '\0';
    return error;
}

/* Makes `error` a cleared, valid pointer and sets our floating-point mode until the function
 * returns. For calls made every frame, which read and write no numbers as text. */
#define ENTER_FRAME_CALL(error)                                                                    \
    fln_error unseen_error;                                                                        \
    (error) = error_cleared((error) ? (error) : &unseen_error);                                    \
    OWN_FLOAT_MODE()

/* The same, with our locale too. */
#define ENTER_CALL(error)                                                                          \
    ENTER_FRAME_CALL(error);                                                                       \
    OWN_LOCALE()

#define REQUIRE(argument)                                                                          \
    do {                                                                                           \
        if (!(argument)) {                                                                         \
            fail(error, FLN_ERROR_ARGUMENT, "%s: `%s` is NULL", __func__, #argument);              \
            return FLN_ERROR_ARGUMENT;                                                             \
        }                                                                                          \
    } while (0)

/* Checks a `**` argument and sets its result to NULL. Use it before any other check. */
#define REQUIRE_RESULT(result)                                                                     \
    REQUIRE(result);                                                                               \
    *(result) = NULL

extern const fln_asset_api asset_api;
extern const fln_bake_api bake_api;
extern const fln_bone_map_api bone_map_api;
extern const fln_clip_api clip_api;
extern const fln_context_api context_api;
extern const fln_edit_api edit_api;
extern const fln_files_api files_api;
extern const fln_timing_api timing_api;
extern const fln_fit_api fit_api;
extern const fln_particles_api particles_api;
extern const fln_playback_api playback_api;
extern const fln_preview_api preview_api;
extern const fln_props_api props_api;
extern const fln_recipe_api recipe_api;
extern const fln_render_api render_api;
extern const fln_rig_api rig_api;
extern const fln_rigging_api rigging_api;
extern const fln_solver_api solver_api;
extern const fln_setup_api setup_api;
