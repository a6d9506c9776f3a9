/* One take of an FBX scene: its time span, its layers, and the values they give to properties. */
#pragma once

#include "formats/fbx/curve.h"
#include "formats/fbx/scene.h"

/* A record in each object that a bake added. In a take, it holds the frame rate of its keys. */
#define FBX_ADDED_RECORD "FlounceAdded"

/* A curve node that animates one property in one layer. */
typedef struct fbx_driver {
    fbx_link *to_layer;
    fbx_link *to_target;
    uint32_t layer;
} fbx_driver;

/* A driver's decoded curves. For a curve without keys, its fallback is the value. */
typedef struct fbx_input {
    const struct fbx_layer *layer;
    fbx_curve curves[3];
    double fallbacks[3];
} fbx_input;

/* The inputs of all layers that animate one property, lowest layer first. */
typedef struct fbx_channel {
    uint32_t input_count;
    fbx_input *inputs;
    bool varies;
    fbx_order order; /* in which layers of a rotation are composed */
} fbx_channel;

typedef enum fbx_blend { FBX_BLEND_ADD, FBX_BLEND_OVERRIDE, FBX_BLEND_PASS_THROUGH } fbx_blend;

typedef struct fbx_layer {
    fbx_object *object;
    bool is_base; /* the lowest layer sets values, whatever its mode and weight */
    bool silent;  /* muted, or another is solo */
    fbx_blend blend;
    bool composes_rotations; /* as rotations, and not angle by angle */
    bool multiplies_scales;
    double weight; /* per cent */
    fbx_channel weight_channel;
} fbx_layer;

typedef struct fbx_take {
    const fbx_scene *scene;
    arena *memory;
    fbx_object *stack;
    double start; /* seconds on the file's timeline, as are the times below */
    double duration;
    double fps;
    uint32_t layer_count;
    fbx_layer *layers;
    uint32_t driver_count;
    fbx_driver *drivers; /* sorted by target, then layer */
} fbx_take;

typedef struct fbx_motion {
    const fbx_model *model;
    fbx_channel channels[FBX_PART_COUNT];
    bool varies;
} fbx_motion;

/* The take, and all that is read from it, lives in `memory`. */
bool fbx_take_open(arena *memory, const fbx_scene *scene, uint32_t index, fbx_take *take,
                   fln_error *error);

/* The run of drivers on any property of `target`. */
const fbx_driver *fbx_take_drivers(const fbx_take *take, const fbx_object *target, uint32_t *count);

/* "d|X", "d|Y" or "d|Z": the property of a curve node that takes the curve for an axis. */
const char *fbx_axis_property(int axis);

bool fbx_channel_read(const fbx_take *take, const fbx_object *target, const char *property,
                      fbx_channel *channel, fln_error *error);
/* For a property that is one number, and `rest` where no layer sets it. */
double fbx_channel_number(const fbx_channel *channel, double time, double rest);
/* For one part of a model's transform. */
void fbx_channel_part(const fbx_channel *channel, const fbx_model *model, fbx_part part,
                      double time, double value[3]);

bool fbx_motion_read(const fbx_take *take, const fbx_model *model, fbx_motion *motion,
                     fln_error *error);
void fbx_motion_sample(const fbx_motion *motion, double time, fbx_parts *parts);
