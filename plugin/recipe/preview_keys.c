#include "recipe/preview_keys.h"

#define CAMERA(field, kind) KEY(camera_settings, field, kind)
#define MOVING(field, kind) KEYED(camera_settings, field, kind)
#define SUN(field, kind) KEY(sun_settings, field, kind)
#define SKY(field, kind) KEY(sky_settings, field, kind)
#define LIGHT(field, kind) KEY(light_settings, field, kind)
#define GROUND(field, kind) KEY(ground_settings, field, kind)
#define PREVIEW(field, kind) KEY(preview_settings, field, kind)

static const parameter camera_rows[] = {
    {CAMERA(name, KIND_TEXT),
     .help = "A camera in the model's file to look through, in place of the keys below."},
    {CAMERA(file, KIND_TEXT),
     .help = "Another glTF, FBX or DAE file, beside the recipe, that holds the camera. Without "
             "`name` its first is used."},
    {MOVING(azimuth, KIND_NUMBER), NULL, "degrees", RANGE(-3600, 3600),
     .help = "Its place around the subject: 0 is on +Z and 90 on +X. The default is a "
             "three-quarter view, more from the side for a long animal."},
    {MOVING(elevation, KIND_NUMBER), "12", "degrees", RANGE(-90, 90),
     .help = "How far it looks down."},
    {MOVING(fov, KIND_NUMBER), "28", "degrees", RANGE(1, 150),
     .help = "The angle from the picture's bottom to its top."},
    {MOVING(zoom, KIND_NUMBER), "1", RANGE(0.01, 100),
     .help = "Moves it closer: 1 just frames the whole clip, 2 is half as far away."},
    {MOVING(roll, KIND_NUMBER), "0", "degrees", RANGE(-3600, 3600),
     .help = "How far it is tipped to its left, about its line of sight."},
    {CAMERA(turntable, KIND_NUMBER), "0", "turns", RANGE(-100, 100),
     .help = "How often it circles the subject over the preview's duration."},
    {CAMERA(follow, KIND_BONE), .help = "A bone that it travels with."},
    {MOVING(position, KIND_VECTOR), NULL, "m",
     .help = "Where it stands, in place of `azimuth`, `elevation` and `zoom`."},
    {MOVING(target, KIND_VECTOR), NULL, "m",
     .help = "What it looks at. The default is the middle of the subject. With `follow`, this "
             "and `position` are offsets from the bone."},
    {CAMERA(smooth, KIND_BOOLEAN), "true",
     .help = "Whether keys are joined by curves that ease in and out, or by straight lines."},
};

static const parameter sun_rows[] = {
    {SUN(direction, KIND_VECTOR),
     .help = "Toward the sun. By default it stays above and to the left of the camera."},
    {SUN(color, KIND_COLOR), "\"#fff3e2\"", .help = "The colour of its light."},
    {SUN(intensity, KIND_NUMBER), "1", RANGE(0, 1000),
     .help = "At 1, a white surface that faces it is white."},
    {SUN(shadows, KIND_BOOLEAN), "true", .help = "Whether it casts shadows."},
};

static const parameter sky_rows[] = {
    {SKY(color, KIND_COLOR), "\"#e6ecff\"", .help = "The colour of the soft light from above."},
    {SKY(intensity, KIND_NUMBER), "0.6", RANGE(0, 1000), .help = "Its strength."},
    {SKY(rim, KIND_NUMBER), "0.7", RANGE(0, 100),
     .help = "A light from behind that outlines the subject."},
    {SKY(occlusion, KIND_NUMBER), "1", RANGE(0, 4),
     .help = "How much creases and contacts darken."},
};

static const parameter light_rows[] = {
    {LIGHT(position, KIND_VECTOR), "[0, 2, 0]", "m", .help = "Where it is."},
    {LIGHT(color, KIND_COLOR), "\"#ffffff\"", .help = "The colour of its light."},
    {LIGHT(intensity, KIND_NUMBER), "1", RANGE(0, 1e9),
     .help = "At 1, a white surface that faces it from 1 m away is white."},
};

static const parameter ground_rows[] = {
    {GROUND(visible, KIND_BOOLEAN), "true", .help = "Whether there is a ground."},
    {GROUND(height, KIND_NUMBER), NULL, "m",
     .help = "The default is a level plane collider, else 0 or just under the subject."},
    {GROUND(color, KIND_COLOR), "\"#848ca3\"", .help = "Its colour under the subject."},
    {GROUND(grid, KIND_NUMBER), "0.12", RANGE(0, 1), .help = "How strongly its grid shows."},
};

static const parameter_group camera_group = GROUP(camera_settings, camera_rows);
static const parameter_group sun_group = GROUP(sun_settings, sun_rows);
static const parameter_group sky_group = GROUP(sky_settings, sky_rows);
static const parameter_group light_group = GROUP(light_settings, light_rows);
static const parameter_group ground_group = GROUP(ground_settings, ground_rows);

static const parameter rows[] = {
    {PREVIEW(camera, KIND_OBJECT), .group = &camera_group, .help = "The camera."},
    {PREVIEW(sun, KIND_OBJECT), .group = &sun_group, .help = "The main light."},
    {PREVIEW(sky, KIND_OBJECT), .group = &sky_group, .help = "The light from all around."},
    {PREVIEW(lights, KIND_OBJECT), .group = &light_group, .list = true,
     .help = "Point lights, which cast no shadows."},
    {PREVIEW(ground, KIND_OBJECT), .group = &ground_group, .help = "The floor that takes shadows."},
    {PREVIEW(background, KIND_COLOR), "\"#394158\"",
     .help = "The colour of the backdrop. With an alpha of 0, as in \"#00000000\", the picture "
             "is transparent there, and the ground shows only its shadows."},
    {PREVIEW(holdout, KIND_BOOLEAN), "false",
     .help = "Whether the character is a transparent hole that hides the effects behind it."},
    {PREVIEW(shutter, KIND_NUMBER), "0", "degrees", RANGE(0, 720),
     .help = "Motion blur: at 180 the shutter is open for half a frame."},
    {PREVIEW(shutter_samples, KIND_INTEGER), "16", RANGE(2, 256),
     .help = "The moments that a blurred frame is the mean of, in place of `samples`."},
    {PREVIEW(exposure, KIND_NUMBER), "0", "stops", RANGE(-20, 20),
     .help = "Brightens or darkens the picture."},
    {PREVIEW(bloom, KIND_NUMBER), "0.9", RANGE(0, 10),
     .help = "The share of the light beyond white that spreads as a glow."},
    {PREVIEW(samples, KIND_INTEGER), "13", RANGE(1, 16),
     .help = "Samples in each pixel, for smooth edges and see-through surfaces. An even number "
             "is rounded up."},
    {PREVIEW(trail, KIND_TIME), "0.4", "s", RANGE(0, 10),
     .help = "The length of the tips' trails in a debug view."},
    {PREVIEW(sheet_frames, KIND_INTEGER), "12", RANGE(1, 256),
     .help = "The number of pictures in a contact sheet."},
};

const parameter_group preview_group = GROUP(preview_settings, rows);
