/* Spatial vectors, as in Featherstone's "Rigid Body Dynamics Algorithms": a small motion of a bone
 * (a twist) or a load on it (a wrench), in the bone's own frame. Radians and centimetres. */
#pragma once

#include "geometry/float3.h"

typedef struct spatial {
    float3 angular;
    float3 linear;
} spatial;

typedef struct spatial_matrix {
    spatial columns[6];
} spatial_matrix;

/* A frame inside another. */
typedef struct spatial_frame {
    float3 axes[3];
    float3 rows[3]; /* the transpose of the axes */
    float3 origin;
} spatial_frame;

static inline spatial spatial_scale(spatial a, float factor)
{
    return (spatial){a.angular * factor, a.linear * factor};
}

static inline spatial spatial_add(spatial a, spatial b)
{
    return (spatial){a.angular + b.angular, a.linear + b.linear};
}

static inline spatial spatial_add_scaled(spatial a, spatial b, float factor)
{
    return spatial_add(a, spatial_scale(b, factor));
}

static inline spatial spatial_times(const spatial_matrix *by, spatial a)
{
    const spatial *columns = by->columns;
    spatial turned = spatial_scale(columns[0], a.angular[0]);
    spatial shifted = spatial_scale(columns[3], a.linear[0]);
    for (int axis = 1; axis < 3; axis++) {
        turned = spatial_add_scaled(turned, columns[axis], a.angular[axis]);
        shifted = spatial_add_scaled(shifted, columns[3 + axis], a.linear[axis]);
    }
    return spatial_add(turned, shifted);
}

/* Adds factor times a times its transpose. */
static inline void spatial_add_square(spatial_matrix *sum, spatial a, float factor)
{
    const spatial scaled = spatial_scale(a, factor);
    for (int axis = 0; axis < 3; axis++) {
        sum->columns[axis] = spatial_add_scaled(sum->columns[axis], scaled, a.angular[axis]);
        sum->columns[3 + axis] = spatial_add_scaled(sum->columns[3 + axis], scaled, a.linear[axis]);
    }
}

static inline spatial twist_into(const spatial_frame *inner, spatial twist)
{
    return (spatial){combine3(inner->rows, twist.angular),
                     combine3(inner->rows, twist.linear + cross3(twist.angular, inner->origin))};
}

static inline spatial wrench_out_of(const spatial_frame *inner, spatial wrench)
{
    const float3 force = combine3(inner->axes, wrench.linear);
    return (spatial){combine3(inner->axes, wrench.angular) + cross3(inner->origin, force), force};
}

/* The wrench of a force at a point, both given outside the frame. */
static inline spatial wrench_at(const spatial_frame *inner, float3 point, float3 force)
{
    return (spatial){combine3(inner->rows, cross3(point - inner->origin, force)),
                     combine3(inner->rows, force)};
}

/* `frame` as seen from `base`. */
static inline spatial_frame frame_within(const spatial_frame *base, const spatial_frame *frame)
{
    spatial_frame result;
    for (int axis = 0; axis < 3; axis++) {
        result.axes[axis] = combine3(base->rows, frame->axes[axis]);
    }
    transpose4(result.axes[0], result.axes[1], result.axes[2], splat4(0), result.rows);
    result.origin = combine3(base->rows, frame->origin - base->origin);
    return result;
}
