/* The `effects` room runs particles on a moving character: live (particle_player.h), or into a
 * cache file (here). */
#pragma once

#include "effects/particle_player.h"
#include "formats/caches/cache.h"

bool effects_export(const fln_particles_desc *desc, const fln_cache_desc *options, const char *path,
                    const fln_progress *progress, fln_error *error);

/* For FLN_CACHE_MAPS and FLN_CACHE_FIELD. Each is written for every dissolve in the recipe. */
bool export_dissolve_maps(const cache_job *job, fln_particles *player, fln_error *error);
bool export_dissolve_field(const cache_job *job, fln_particles *player, fln_error *error);
