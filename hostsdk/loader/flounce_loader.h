/* Opens the plugin and looks up its tables. Copy this file and its .c into a host, or link them. */
#ifndef FLOUNCE_LOADER_H
#define FLOUNCE_LOADER_H

#include <flounce/flounce.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fln_api {
    void *library;
    const fln_asset_api *asset;
    const fln_bake_api *bake;
    const fln_clip_api *clip;
    const fln_context_api *context;
    const fln_particles_api *particles;
    const fln_preview_api *preview;
    const fln_recipe_api *recipe;
    const fln_render_api *render;
    const fln_rig_api *rig;
    const fln_setup_api *setup;
    const fln_solver_api *solver;
    const fln_files_api *files;
    const fln_edit_api *edit;
    const fln_bone_map_api *bone_map;
    const fln_playback_api *playback;
    const fln_fit_api *fit;
    const fln_rigging_api *rigging;
    const fln_props_api *props;
    const fln_timing_api *timing;
} fln_api;

/* With a NULL `path`, tries $FLOUNCE_PLUGIN if it is set; otherwise ../lib/libflounce.so from the
 * running program, and then the system's library folders. `error` may be NULL. */
fln_status fln_api_open(const char *path, fln_api *api, fln_error *error);

/* Release every object first. */
void fln_api_close(fln_api *api);

#ifdef __cplusplus
}
#endif

#endif
