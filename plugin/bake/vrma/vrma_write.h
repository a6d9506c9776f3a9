/* Writes bakes of any humanoid as a VRM animation. */
#pragma once

#include "formats/gltf/write.h"

/* Fails, with the reason and the way out, if the character cannot be a VRMA's. */
bool vrma_can_write(const fln_asset *character, const char *path, fln_error *error);

/* Keys are on frames alone, unless `between_frames`. */
bool vrma_write(const fln_asset *character, const baked_clip *clips, uint32_t count,
                bool between_frames, const char *path, const fln_progress *progress,
                fln_error *error);
