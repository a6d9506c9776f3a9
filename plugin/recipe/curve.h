/* Piecewise linear curves, which hold their first and last value. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct curve_point {
    float x, y;
} curve_point;

typedef struct curve {
    uint32_t count;
    const curve_point *points; /* x never decreases */
} curve;

/* A value times a curve, clamped to its key's range. */
typedef struct curved {
    float value;
    float minimum;
    float maximum;
    curve shape;
} curved;

/* The first point beyond `x`, or the count. */
uint32_t curve_point_after(const curve *shape, float x);
/* A curve with no points is 1. */
float curve_at(const curve *shape, float x);
float curved_at(const curved *setting, float rate);
bool curve_is_one(const curve *shape);
