/* Particles run the effects of one recipe. The object belongs to one thread at a time. */
#ifndef FLOUNCE_PARTICLES_H
#define FLOUNCE_PARTICLES_H

#include "solver.h"

typedef struct fln_particles fln_particles;

#endif
