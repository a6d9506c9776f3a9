/* The viewport's camera, and conversions between its pixels and the scene. */
#pragma once

#include "viewer/state/values.h"

#include <flounce/render.h>

#define STEEPEST_PITCH 1.55F

typedef struct orbit {
    vec3s target;
    float yaw; /* radians; at 0 the camera looks along -Z */
    float pitch;
    float distance;
} orbit;

/* An orbit's camera, in a view of some size. */
typedef struct projection {
    vec3s eye;
    vec3s right;
    vec3s up;
    vec3s forward;
    vec2s centre; /* the pixel that it looks at */
    float focal;  /* in pixels */
    float near;
} projection;

orbit orbit_from_camera(const fln_camera *camera);
fln_camera orbit_camera(const orbit *view);

/* `motion` is the pointer's, in pixels. The scene follows it. */
void orbit_turn(orbit *view, vec2s motion);
void orbit_pan(orbit *view, const projection *eye, vec2s motion);
/* Positive steps move away. The distance stays within reason for a scene of that size. */
void orbit_zoom(orbit *view, float steps, float scene_size);
/* Keeps the direction, and shows the whole box in a view of that width over height. */
void orbit_frame(orbit *view, vec3s low, vec3s high, float aspect);

/* The view is `width` by `height` pixels, and starts `left` pixels into the picture. */
projection orbit_projection(const orbit *view, float left, float width, float height);

float projection_depth(const projection *eye, vec3s point);
/* Meaningful only for a point deeper than `near`. */
vec2s project_point(const projection *eye, vec3s point);
/* The point at that depth under the pixel. */
vec3s unproject_pixel(const projection *eye, vec2s pixel, float depth);
/* The unit direction from the eye through the pixel. */
vec3s projection_ray(const projection *eye, vec2s pixel);
/* The metres that one pixel covers at the point. */
float projection_pixel_size(const projection *eye, vec3s point);

/* from + direction × distance */
vec3s point_along(vec3s from, vec3s direction, float distance);
