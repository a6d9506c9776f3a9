#include "particle_peers.h"

#include <math.h>

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

#define STEP (1.0F / 60)
#define LENGTH 0.03F
#define WIDTH (0.6F * LENGTH)

static inline vector add_scaled(vector a, vector b, float factor)
{
    return (vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vector rotate(vector axis, float w, vector v)
{
    const vector once = cross(axis, v);
    const vector twice = {2 * once.x, 2 * once.y, 2 * once.z};
    return add_scaled(add_scaled(v, twice, w), cross(axis, twice), 1);
}

static inline float within(float value, float limit)
{
    const float raised = value > -limit ? value : -limit;
    return raised < limit ? raised : limit;
}

static uint32_t mix(uint32_t value)
{
    value = (value ^ (value >> 16)) * 0x21F0AAADU;
    value = (value ^ (value >> 15)) * 0x735A2D97U;
    return value ^ (value >> 15);
}

static float signed_unit(uint32_t bits)
{
    return (float)(int32_t)bits * 0x1p-31F;
}

void piece_set_traits(piece *paper, uint32_t id)
{
    const uint32_t body = id + mix(mix(0x9E3779B9U));
    const float drag = 20 * STEP / (1 + 20 * STEP);
    paper->drag = drag + drag * (1 - drag) * 0.25F * signed_unit(body * 0x6A09E667U);
    paper->wind_share = 1 + 0.3F * signed_unit(body * 0xBB67AE85U);
    paper->tumble = 0.13F * (1 + 0.9F * signed_unit(body * 0xA54FF53BU)) - 0.17F;
    paper->swirl = 0.035F * signed_unit(body * 0x510E527FU);
    paper->phase = body * 0x5BE0CD19U;
    paper->phase_step = ((body * 0x9B05688DU >> 18) + 10000) * 2400;
}

static inline void turn(piece *paper, vector air)
{
    const float nose = copysignf(0.1F, air.z);
    const float reach = fabsf(air.z);
    const vector half = {
        within((air.x * paper->swirl + within(air.y, reach) * nose - paper->pitch) *
                   (STEP / LENGTH),
               0.35F),
        within((air.y * paper->swirl - within(air.x, reach) * nose) * (STEP / LENGTH), 0.35F),
        within(air.z * paper->swirl * (STEP / LENGTH) + paper->roll * (STEP / WIDTH), 0.35F)};
    const quaternion q = paper->rotation;
    const vector axis = {q.x, q.y, q.z};
    const vector v = add_scaled(add_scaled(axis, half, q.w), cross(axis, half), 1);
    const float w = q.w - q.x * half.x - q.y * half.y - q.z * half.z;
    const float unit = 1 / sqrtf(v.x * v.x + v.y * v.y + v.z * v.z + w * w);
    paper->rotation = (quaternion){v.x * unit, v.y * unit, v.z * unit, w * unit};
}

void pieces_step(piece *pieces, size_t count, vector gravity, vector wind)
{
    const float flat = 1 / sqrtf(1.01F);
    const float bent = 0.1F * flat;
    for (piece *paper = pieces; paper < pieces + count; paper++) {
        const quaternion q = paper->rotation;
        const vector axis = {q.x, q.y, q.z};
        const vector falling = add_scaled(paper->velocity, gravity, STEP);
        const vector against = {-falling.x, -falling.y, -falling.z};
        const vector air = rotate(axis, -q.w, add_scaled(against, wind, paper->wind_share));
        paper->phase += paper->phase_step;
        const float tumble =
            paper->tumble + fabsf((float)(int32_t)paper->phase) * (0x1p-30F * 0.17F);
        const float lift = within(2.5F * tumble, 0.5F) * (1 - paper->drag);
        const vector felt = {air.x * paper->drag, air.y * paper->drag, air.z * paper->drag};
        const float along = (air.z * bent - paper->pitch * flat) * paper->drag;
        const float across = (air.x * bent - paper->roll * flat) * paper->drag;
        const vector push = {across * bent + felt.x * 0.12F + felt.y * lift,
                             felt.y * flat * flat - felt.x * lift, along * bent + felt.z * 0.12F};
        const vector velocity = add_scaled(falling, rotate(axis, q.w, push), 1);
        paper->position =
            add_scaled(paper->position, add_scaled(paper->velocity, velocity, 1), STEP / 2);
        paper->velocity = velocity;
        paper->pitch += along * flat;
        paper->roll += across * flat + (fabsf(felt.x) + fabsf(felt.y)) * tumble;
        turn(paper, air);
    }
}

static float slope(vector point, vector axis, int component)
{
    const float reach = 0.005F;
    const vector ahead = add_scaled(point, axis, reach);
    const vector behind = add_scaled(point, axis, -reach);
    return (stb_perlin_noise3_seed(ahead.x, ahead.y, ahead.z, 0, 0, 0, component) -
            stb_perlin_noise3_seed(behind.x, behind.y, behind.z, 0, 0, 0, component)) /
           (2 * reach);
}

static vector curl(vector point)
{
    const vector x = {1, 0, 0};
    const vector y = {0, 1, 0};
    const vector z = {0, 0, 1};
    const float strength = 0.155F;
    return (vector){strength * (slope(point, y, 2) - slope(point, z, 1)),
                    strength * (slope(point, z, 0) - slope(point, x, 2)),
                    strength * (slope(point, x, 1) - slope(point, y, 0))};
}

void points_drift(vector *points, size_t count)
{
    for (vector *point = points; point < points + count; point++) {
        *point = add_scaled(*point, curl(add_scaled(*point, curl(*point), STEP / 2)), STEP);
    }
}
