/* An FBX animation curve: one number over time. */
#pragma once

#include "formats/fbx/graph.h"

/* A key's flags. Without the constant or cubic bit, the span after it is linear. */
enum {
    FBX_KEY_CONSTANT = 0x2,
    FBX_KEY_LINEAR = 0x4,
    FBX_KEY_CUBIC = 0x8,
    FBX_KEY_HOLD_NEXT = 0x100, /* with FBX_KEY_CONSTANT */
    FBX_KEY_AUTO = 0x100,
    FBX_KEY_TCB = 0x200,
    FBX_KEY_USER = 0x400,
    FBX_KEY_BROKEN = 0x800, /* with FBX_KEY_USER: the two slopes may differ */
    FBX_KEY_CLAMP = 0x1000,
    FBX_KEY_TIME_INDEPENDENT = 0x2000,
    FBX_KEY_NO_OVERSHOOT = 0x4000,
    FBX_KEY_WEIGHTED_RIGHT = 0x1000000,
    FBX_KEY_WEIGHTED_NEXT_LEFT = 0x2000000
};

/* The side of a key: its slope, and how far its handle reaches as a share of the span. */
typedef struct fbx_tangent {
    float slope;
    float weight;
} fbx_tangent;

/* The places of a key's attributes, for any tangent but TCB. */
enum { FBX_RIGHT_SLOPE, FBX_NEXT_LEFT_SLOPE, FBX_PACKED_WEIGHTS, FBX_ATTRIBUTE_WIDTH = 4 };
#define FBX_WHOLE_WEIGHT 9999

typedef struct fbx_key {
    double time; /* seconds on the file's timeline */
    double value;
    fbx_tangent left;
    fbx_tangent right;
    uint32_t flags;
    uint32_t
        attributes[FBX_ATTRIBUTE_WIDTH]; /* as the file has them; the tangents come from these */
} fbx_key;

/* `mode` is the file's letter: Constant, Keep the slope, Repeat, Mirror or Accumulate. */
typedef struct fbx_extrapolation {
    int64_t mode;
    double repetitions;
} fbx_extrapolation;

typedef struct fbx_curve {
    uint32_t key_count;
    fbx_key *keys;
    fbx_extrapolation before;
    fbx_extrapolation after;
} fbx_curve;

bool fbx_curve_read(arena *memory, const fbx_object *object, double ticks_per_second,
                    fbx_curve *curve, fln_error *error);
/* Adds a curve's keys to its record. It must have a key. */
void fbx_curve_write(fbx_tree *tree, fbx_node *node, const fbx_curve *curve,
                     double ticks_per_second);

/* A key whose outgoing span is linear. */
fbx_key fbx_linear_key(double time, double value);
/* Splits a span at `time` without changing its shape: returns the new key, and shortens the handles
 * of `from` and `to`. The caller sets the `attributes` of all three. */
fbx_key fbx_split_span(fbx_key *from, fbx_key *to, double time);

/* The curve must have a key. */
double fbx_curve_value(const fbx_curve *curve, double time);
/* Whether its value is the same at all times. */
bool fbx_curve_is_flat(const fbx_curve *curve);
