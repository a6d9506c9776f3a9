#include "character.h"

vector vector_of(const float values[3])
{
    return (vector){values[0], values[1], values[2]};
}

void set_vector(float values[3], vector value)
{
    values[0] = (float)value.x;
    values[1] = (float)value.y;
    values[2] = (float)value.z;
}

vector add(vector a, vector b)
{
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

vector subtract(vector a, vector b)
{
    return add(a, scaled(b, -1));
}

vector scaled(vector a, double factor)
{
    return (vector){a.x * factor, a.y * factor, a.z * factor};
}

vector mixed(vector a, vector b, double share)
{
    return add(a, scaled(subtract(b, a), share));
}

vector unit(vector a)
{
    return scaled(a, 1 / norm(a));
}

vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

double norm(vector a)
{
    return sqrt(dot(a, a));
}

double distance(vector a, vector b)
{
    return norm(subtract(a, b));
}

double degrees_between(vector a, vector b)
{
    return atan2(norm(cross(a, b)), dot(a, b)) * 180 / M_PI;
}

rotation rotation_of(const float values[4])
{
    const double size = hypot(norm(vector_of(values)), values[3]);
    return (rotation){scaled(vector_of(values), 1 / size), values[3] / size};
}

void set_rotation(float values[4], vector axis, double degrees)
{
    set_vector(values, scaled(unit(axis), sin(degrees * M_PI / 360)));
    values[3] = (float)cos(degrees * M_PI / 360);
}

rotation inverse(rotation a)
{
    return (rotation){scaled(a.axis, -1), a.w};
}

rotation composed(rotation outer, rotation inner)
{
    const vector sum = add(scaled(inner.axis, outer.w), scaled(outer.axis, inner.w));
    return (rotation){add(sum, cross(outer.axis, inner.axis)),
                      outer.w * inner.w - dot(outer.axis, inner.axis)};
}

vector rotated(rotation turn, vector a)
{
    return composed(composed(turn, (rotation){a, 0}), inverse(turn)).axis;
}

double degrees_apart(rotation a, rotation b)
{
    const rotation change = composed(a, inverse(b));
    return atan2(norm(change.axis), fabs(change.w)) * 360 / M_PI;
}

static double distance_to_capsule(const fln_collider *shape, vector local)
{
    const double end_radius = shape->end_radius > 0 ? shape->end_radius : shape->radius;
    double low = 0;
    double high = 1;
    double gaps[2] = {0};
    for (int round = 0; round < (shape->length > 0 ? 20 : 1); round++) {
        const double shares[2] = {low + 0.49 * (high - low), low + 0.51 * (high - low)};
        for (int i = 0; i < 2; i++) {
            gaps[i] = distance(local, (vector){0, (shares[i] - 0.5) * shape->length, 0}) -
                      shape->radius - (end_radius - shape->radius) * shares[i];
        }
        *(gaps[0] < gaps[1] ? &high : &low) = shares[gaps[0] < gaps[1]];
    }
    return shape->flags & FLN_COLLIDER_INSIDE ? -gaps[0] : gaps[0];
}

static double distance_to(const fln_collider *shape, vector local)
{
    if (shape->shape == FLN_SHAPE_PLANE) {
        return local.y;
    }
    if (shape->shape != FLN_SHAPE_BOX) {
        return distance_to_capsule(shape, local);
    }
    const vector past = subtract((vector){fabs(local.x), fabs(local.y), fabs(local.z)},
                                 scaled(vector_of(shape->extent), 0.5));
    return norm((vector){fmax(past.x, 0), fmax(past.y, 0), fmax(past.z, 0)}) +
           fmin(fmax(past.x, fmax(past.y, past.z)), 0);
}

double depth_in(const fln_collider *shape, vector start, vector end, double radius,
                double end_radius)
{
    enum { SAMPLES = 40 };
    const rotation back = inverse(rotation_of(shape->rotation));
    start = rotated(back, subtract(start, vector_of(shape->position)));
    end = rotated(back, subtract(end, vector_of(shape->position)));
    double deepest = -INFINITY;
    for (int i = 0; i <= SAMPLES; i++) {
        const double share = (double)i / SAMPLES;
        deepest = fmax(deepest, radius + (end_radius - radius) * share -
                                    distance_to(shape, mixed(start, end, share)));
    }
    return deepest;
}
