/* The scenes that the renderer and llvmpipe both draw. */
#pragma once

#include <flounce/flounce.h>

#include <stdbool.h>
#include <stddef.h>

enum { KNOT_JOINTS = 32, KNOT_INFLUENCES = 4, KNOT_TEXTURE_SIDE = 512 };

/* Both look along -Z from here. */
#define SCENE_EYE_HEIGHT 1.3F
#define SCENE_EYE_DISTANCE 5.0F
#define SCENE_FOV 40.0F

/* Spheres of about 6 pixels' radius at 1280x720, all over the picture. */
fln_instances scene_spheres(uint32_t count);

/* A skinned, textured tube tied in a knot above the ground. Each joint has a bone of its own, at
 * rest on the origin. */
typedef struct knot {
    fln_mesh mesh;
    uint8_t *texels;
    fln_transform pose[KNOT_JOINTS];
} knot;

knot scene_knot(uint32_t triangles);

/* Prints the times, and saves the RGBA picture. */
void scene_report(double cpu, double wall, const uint8_t *pixels, size_t size, const char *path);
