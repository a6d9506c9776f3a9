/* Scenes and pictures for the renderer's tests. What these make is freed when the test ends. */
#pragma once

#include "support/test.h"

#include <math.h>

/* One bare sun, straight above unless `sun` adds to it, so that light has a closed form. */
#define SUN_ONLY(sun, rest)                                                                        \
    "{\"preview\": {\"sun\": {\"color\": [1, 1, 1]" sun "}, \"background\": [0, 0, 0],"            \
    "\"sky\": {\"intensity\": 0, \"rim\": 0, \"occlusion\": 0}" rest "}}"
#define NO_GROUND ", \"ground\": {\"visible\": false}"

typedef struct picture {
    uint32_t width, height;
    uint8_t (*color)[4];
    float (*radiance)[3];
    float (*albedo)[4];
    float (*specular)[4];
    float (*normal)[3];
    float (*emission)[3];
    float *depth;
    uint32_t *id;
    void *bytes; /* of all planes together */
    size_t byte_count;
    fln_plane *planes; /* in the order above */
    fln_image image;
} picture;

picture new_picture(uint32_t width, uint32_t height);
uint32_t count_id(const picture *shot, uint32_t id);
bool pictures_match(const picture *first, const picture *second);

/* Looks along -Z from `distance` in front of the origin. */
fln_camera camera_facing_origin(float distance, float fov);

/* The way through a pixel's centre, scaled to advance 1 along the camera's axis. */
void pixel_ray(const fln_camera *camera, const picture *shot, uint32_t pixel, double ray[3]);

/* How far along `ray` it first meets the sphere, by the textbook formula; INFINITY for a miss. */
double ray_meets_sphere(const float origin[3], const double ray[3], const float center[3],
                        double radius);

/* A rigid square in the plane z = 0, from -1 to 1, that faces +Z and uses material 0. */
fln_mesh square_mesh(void);
fln_material plain_material(void);

/* Fills in the rig, one bone at rest as `bone` (NULL: the identity), and any missing material. */
fln_asset *new_asset(fln_asset_desc desc, const fln_transform *bone);
fln_asset *mesh_asset(const fln_mesh *mesh, const fln_material *material,
                      const fln_texture *texture);
fln_asset *load_dancer(fln_context *context);
const fln_clip *clip_named(const fln_asset *asset, const char *name);

fln_renderer *new_renderer(fln_context *context, const fln_asset *asset);
const fln_recipe *new_recipe(const char *json);

/* Draws `scene`, whose size is filled in, with a new renderer. */
void draw_scene(const fln_asset *asset, fln_scene scene, const char *recipe, const picture *shot);
