/* Making effects and reading them back through the ABI. What these return lasts for the test. */
#pragma once

#include "support/test.h"

#include <math.h>

#define STILL "'speed': 0, 'gravity': [0, 0, 0]"
#define GROUND "'colliders': [{'shape': 'plane'}]"

typedef struct cloud {
    uint32_t count;
    float (*position)[3];
    float (*velocity)[3];
    float (*rotation)[4];
    float (*normal)[3];
    float (*color)[4];
    float *size;
    float *emission;
    float *age;
    float *birth;
    float *life;
    float *edge;
    uint32_t *id;
} cloud;

/* A recipe's text, from a format. ' stands for ". */
const char *recipe_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* `asset` and `clip` may be NULL. */
fln_status try_particles(fln_context *context, const char *recipe, const fln_asset *asset,
                         const fln_clip *clip, fln_particles **particles);
fln_particles *particles_on(const fln_asset *asset, const fln_clip *clip, const char *recipe);
#define PARTICLES(...) particles_on(NULL, NULL, recipe_text(__VA_ARGS__))

cloud cloud_now(fln_particles *particles, uint32_t effect);
cloud cloud_at(fln_particles *particles, double time);
/* Of every attribute's bytes. */
uint64_t cloud_hash(const cloud *particles);

void step_by(fln_particles *particles, double elapsed, const fln_transform *component,
             const fln_transform *pose);

double length_of(const float vector[3]);
double distance_between(const float a[3], const float b[3]);

/* A wall from (0, 0, 0) to (1, 1, 0) that faces +Z, on the bone "wall" under "root". Its UV is
 * (x, y). The first of its three triangles has a twentieth of the area; with `two_triangles` it is
 * cut along its diagonal instead. Its one morph target moves it 1 m along Z. */
fln_asset *wall_asset(fln_context *context, bool two_triangles);
/* The fixture, with its clip of that name. */
fln_asset *dancer_asset(fln_context *context, const char *clip_name, const fln_clip **clip);
