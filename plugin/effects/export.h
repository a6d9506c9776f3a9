/* Plays a recipe's effects into files. */
#pragma once

#include "effects/particle_player.h"
#include "formats/caches/cache.h"

bool effects_export(const fln_particles_desc *desc, const fln_cache_desc *options, const char *path,
                    const fln_progress *progress, fln_error *error);

/* The two other contents. Each is written for every dissolve in the recipe. */
bool export_dissolve_maps(const cache_job *job, fln_particles *player, fln_error *error);
bool export_dissolve_field(const cache_job *job, fln_particles *player, fln_error *error);
