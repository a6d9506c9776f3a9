/* Contacts with colliders: bouncing, sliding, and confetti coming to lie flat. */
#include "particles/kernels/traits.h"
#include "particles/surface/cover.h"

#include <flounce/collider.h>

enum { SWEEP_PASSES = 3 };

/* The share of its tilt that a landed piece loses in a second, at first. */
#define SETTLING_RATE 18.0F
/* In its own lengths a second. */
#define LEAVING_RATE 4.0F
/* Liquid clings to a collider up to this many radii away. At the surface it is pulled in by this
 * share of gravity, so that it still drips, and slowed this many times as much as a sphere. */
#define WETTING_REACH 3.0F
#define WETTING_PULL 0.6F
#define WETTING_GRIP 4.0F
/* Drops rest at slightly different heights, or a single layer of them could never pile up. */
#define DROP_UNEVENNESS 0.3F

/* How far a point is from a shape, and the way out. */
typedef struct gap {
    vfloat distance;
    vvec3 normal;
} gap;

LANE_INLINE vvec3 unit_or_up(vvec3 vector, vfloat length)
{
    const vvec3 up = {vsplat(0), vsplat(1), vsplat(0)};
    const vfloat least = vsplat(1e-12F);
    return v3_select(vless(least, length), v3_scale(vector, 1.0F / vmax(length, least)), up);
}

/* A sphere is a capsule with no length. */
LANE_INLINE gap capsule_gap(const obstacle *shape, vvec3 point)
{
    const float half = shape->half_extent[1];
    const float taper = half > 0 ? (shape->end_radius - shape->radius) / (2 * half) : 0;
    const vfloat along = vclamp(point.y, vsplat(-half), vsplat(half));
    const vvec3 outward = {point.x, point.y - along, point.z};
    const vfloat length = v3_length(outward);
    return (gap){length - (shape->radius + (along + half) * taper), unit_or_up(outward, length)};
}

LANE_INLINE vfloat with_sign_of(vfloat side, vfloat value)
{
    return vselect(vless(side, vsplat(0)), -value, value);
}

LANE_INLINE gap box_gap(const obstacle *shape, vvec3 point)
{
    const vfloat zero = vsplat(0);
    const vvec3 past =
        v3_sub((vvec3){vabs(point.x), vabs(point.y), vabs(point.z)}, v3_splat(shape->half_extent));
    const vfloat most = vmax(past.x, vmax(past.y, past.z));
    const vmask outside = vless(vsplat(1e-12F), most);
    const vvec3 beyond = {vmax(past.x, zero), vmax(past.y, zero), vmax(past.z, zero)};
    const vmask by_y = vequal(past.y, most);
    const vmask by_x = vequal(past.x, most) & vnot(by_y);
    const vvec3 face = {vselect(by_x, vsplat(1), zero), vselect(by_y, vsplat(1), zero),
                        vselect(by_x | by_y, zero, vsplat(1))};
    const vfloat length = v3_length(beyond);
    const vvec3 normal = v3_select(outside, unit_or_up(beyond, length), face);
    return (gap){vselect(outside, length, most),
                 {with_sign_of(point.x, normal.x), with_sign_of(point.y, normal.y),
                  with_sign_of(point.z, normal.z)}};
}

LANE_INLINE gap solid_gap(const obstacle *shape, vvec3 point)
{
    return shape->shape == FLN_SHAPE_BOX ? box_gap(shape, point) : capsule_gap(shape, point);
}

LANE_INLINE vvec3 into_shape(const obstacle *shape, vvec3 vector)
{
    return (vvec3){v3_dot(vector, v3_splat(shape->axes[0])),
                   v3_dot(vector, v3_splat(shape->axes[1])),
                   v3_dot(vector, v3_splat(shape->axes[2]))};
}

LANE_INLINE vvec3 out_of_shape(const obstacle *shape, vvec3 vector)
{
    const vvec3 sum = v3_scale(v3_splat(shape->axes[0]), vector.x);
    return v3_add_scaled(v3_add_scaled(sum, v3_splat(shape->axes[1]), vector.y),
                         v3_splat(shape->axes[2]), vector.z);
}

/* Conservative advancement: moves along the path to the tangent plane of the nearest point,
 * repeatedly. A convex shape lies behind each such plane, so no particle can tunnel through it. The
 * result is the gap of the path's end from the last plane. */
LANE_INLINE gap swept_gap(const obstacle *shape, vvec3 start, vvec3 path, vfloat radius)
{
    vfloat share = vsplat(0);
    gap nearest = solid_gap(shape, start);
    for (int pass = 0; pass < SWEEP_PASSES; pass++) {
        const vfloat closing = vmax(-v3_dot(nearest.normal, path), vsplat(1e-20F));
        share = vmin(share + vmax(nearest.distance - radius, vsplat(0)) / closing, vsplat(1));
        nearest = solid_gap(shape, v3_add_scaled(start, path, share));
    }
    nearest.distance += v3_dot(nearest.normal, path) * (1.0F - share);
    return nearest;
}

typedef struct mover {
    vvec3 start;
    vvec3 position;
    vvec3 velocity;
    vfloat elapsed;
    vfloat radius;
    float *touch; /* its touch rows, or NULL */
} mover;

LANE_INLINE void note_touch(const step_input *input, const mover *particle, vmask touching,
                            vvec3 position, vvec3 normal)
{
    float *rows = particle->touch;
    if (!rows) {
        return;
    }
    const vint tick = vload_int(rows + TOUCH_TICK);
    const vmask first = touching & vequal_int(tick, vsplat_int(0));
    vstore_int(rows + TOUCH_TICK, vselect_int(first, vsplat_int(input->end), tick));
    v3_store(rows + TOUCH_POSITION, ROW,
             v3_select(first, position, v3_load(rows + TOUCH_POSITION, ROW)));
    v3_store(rows + TOUCH_NORMAL, ROW, v3_select(first, normal, v3_load(rows + TOUCH_NORMAL, ROW)));
}

LANE_INLINE vvec3 surface_velocity(const obstacle *shape, vvec3 point)
{
    const vvec3 arm = v3_sub(point, v3_splat(shape->center));
    return v3_add(v3_splat(shape->velocity), v3_cross(v3_splat(shape->spin), arm));
}

/* The particle's start, moved with the shape through the step. */
LANE_INLINE vvec3 carried_start(const obstacle *shape, const mover *particle)
{
    return v3_add_scaled(particle->start, surface_velocity(shape, particle->start),
                         particle->elapsed);
}

LANE_INLINE vfloat height_over(const obstacle *plane, vvec3 point)
{
    return v3_dot(v3_sub(point, v3_splat(plane->center)), v3_splat(plane->axes[1]));
}

/* Which third of a shape's width a coordinate is in: 0, 1 or 2. */
LANE_INLINE vfloat third_along(const obstacle *shape, int axis, vfloat coordinate)
{
    const vfloat radius = vmax(vsplat(shape->radius), vsplat(shape->end_radius));
    const vfloat edge = (radius + shape->half_extent[axis]) * (1.0F / 3);
    return vselect(vless(edge, coordinate), vsplat(2),
                   vselect(vless(coordinate, -edge), vsplat(0), vsplat(1)));
}

/* Which particles meet a part that has not dissolved. One that has fallen in through a hole meets
 * nothing. The vectors are along the shape's axes. */
LANE_INLINE vmask meet_skin(const obstacle *shape, vvec3 start, vvec3 path, gap contact)
{
    const vvec3 point = v3_add_scaled(v3_add(start, path), contact.normal, -contact.distance);
    const vfloat cell = third_along(shape, 0, point.x) + 3.0F * third_along(shape, 1, point.y) +
                        9.0F * third_along(shape, 2, point.z);
    const vint gone = vsplat_int((int32_t)shape->gone_cells) >> vto_int(cell) & 1;
    return vequal_int(gone, vsplat_int(0)) & vless(vsplat(0), solid_gap(shape, start).distance);
}

/* Which particles touch the shape. `found` is set if any does. */
LANE_INLINE vmask find_contact(const obstacle *shape, const mover *particle, gap *found)
{
    const vvec3 center = v3_splat(shape->center);
    const vvec3 end = v3_sub(particle->position, center);
    if (shape->shape == FLN_SHAPE_PLANE) {
        *found = (gap){height_over(shape, particle->position), v3_splat(shape->axes[1])};
        return vless(found->distance, particle->radius);
    }
    if (shape->inside) {
        const gap solid = solid_gap(shape, into_shape(shape, end));
        *found = (gap){-solid.distance, out_of_shape(shape, v3_scale(solid.normal, vsplat(-1)))};
        return vless(found->distance, particle->radius);
    }
    const vvec3 start = v3_sub(carried_start(shape, particle), center);
    const vvec3 path = v3_sub(end, start);
    const vfloat reach =
        shape->reach + particle->radius + (vabs(path.x) + vabs(path.y) + vabs(path.z));
    vmask near = vless(v3_dot(end, end), reach * reach);
    if (!vany(near)) {
        return near;
    }
    const vvec3 own_start = into_shape(shape, start);
    const vvec3 own_path = into_shape(shape, path);
    *found = swept_gap(shape, own_start, own_path, particle->radius);
    if (shape->gone_cells) {
        near &= meet_skin(shape, own_start, own_path, *found);
    }
    found->normal = out_of_shape(shape, found->normal);
    return near & vless(found->distance, particle->radius);
}

/* Goes back to the moment of impact and flies on from there, so that a bounce gains no height
 * and a particle whose next hop would end within the step comes to rest. */
LANE_INLINE void rebound(const step_input *input, const obstacle *shape, gap contact,
                         vmask touching, mover *particle)
{
    const effect_settings *settings = input->rules->settings;
    const float bounce =
        settings->type == EFFECT_CONFETTI || input->rules->is_liquid ? 0 : settings->bounce;
    const vfloat zero = vsplat(0);
    const vvec3 carried = surface_velocity(shape, particle->position);
    const vvec3 relative = v3_sub(particle->velocity, carried);
    const vfloat approach = -v3_dot(relative, contact.normal);
    const vfloat depth = particle->radius - contact.distance;
    const vfloat pull = vmax(-v3_dot(v3_splat(input->gravity), contact.normal), zero);
    const vfloat impact = vsqrt(vmax(approach * approach - 2.0F * pull * depth, zero));
    const vfloat since =
        vmin(2.0F * depth / vmax(approach + impact, vsplat(1e-12F)), particle->elapsed);
    const vfloat height = vmax((impact * bounce - 0.5F * pull * since) * since, zero);
    const vmask arriving = vless(zero, approach);
    const vmask hopping = arriving & vless(zero, height);
    const vfloat leaving = vselect(hopping, impact * bounce - pull * since, vmax(-approach, zero));

    const vfloat grip = particle->elapsed * (60 * shape->friction);
    const vvec3 sliding = v3_add_scaled(relative, contact.normal, approach);
    const vvec3 velocity = v3_add_scaled(v3_add_scaled(carried, sliding, vmax(1.0F - grip, zero)),
                                         contact.normal, leaving);
    const vvec3 slid = v3_add_scaled(particle->position, sliding, -grip * since);
    const vvec3 position =
        v3_add_scaled(slid, contact.normal, depth + vselect(hopping, height, zero));
    const vvec3 at_impact = v3_add_scaled(particle->position, sliding, -since);
    note_touch(input, particle, touching, v3_add_scaled(at_impact, contact.normal, depth),
               contact.normal);
    particle->position = v3_select(touching, position, particle->position);
    particle->velocity = v3_select(touching, velocity, particle->velocity);
}

/* Without this, liquid would skate over a floor in beads and leave a curved surface at once.
 * Returns the shape's part of STATE_WALLS. */
LANE_INLINE vfloat cling(const step_input *input, const obstacle *shape, mover *drop)
{
    mover wide = *drop;
    wide.radius *= WETTING_REACH;
    gap contact = {0};
    const vmask near = find_contact(shape, &wide, &contact);
    if (!vany(near)) {
        return vsplat(0);
    }
    const vfloat nearness =
        vsaturate((wide.radius - contact.distance) / (wide.radius - drop->radius));
    const vfloat felt = drop->elapsed * nearness;
    const vvec3 relative = v3_sub(drop->velocity, surface_velocity(shape, drop->position));
    const vvec3 sliding =
        v3_add_scaled(relative, contact.normal, -v3_dot(relative, contact.normal));
    const vvec3 slowed = v3_add_scaled(drop->velocity, sliding,
                                       -vsaturate(felt * (60 * WETTING_GRIP * shape->friction)));
    const vfloat pull = felt * WETTING_PULL * v3_length(v3_splat(input->gravity));
    drop->velocity = v3_select(near, v3_add_scaled(slowed, contact.normal, -pull), drop->velocity);
    return vselect(near, nearness * nearness, vsplat(0));
}

/* The height of a piece's centre when its lowest corner touches a plane. */
LANE_INLINE vfloat tilt_height(vquat rotation, vvec3 normal, vfloat length, const float sides[2])
{
    const vvec3 own = vq_rotate(vq_conjugate(rotation), normal);
    return 0.5F * length * (vabs(own.z) + vabs(own.x) * sides[0] + vabs(own.y) * sides[1]);
}

LANE_INLINE vquat toward_flat(vquat rotation, vvec3 normal, vfloat share)
{
    const vvec3 up = own_up(rotation);
    const vfloat amount = with_sign_of(v3_dot(up, normal), 0.5F * share);
    const vvec3 axis = v3_scale(v3_cross(up, normal), amount);
    return vq_normalize(vq_multiply((vquat){axis.x, axis.y, axis.z, vsplat(1)}, rotation));
}

LANE_INLINE vquat quat_select(vmask mask, vquat yes, vquat no)
{
    return (vquat){vselect(mask, yes.x, no.x), vselect(mask, yes.y, no.y),
                   vselect(mask, yes.z, no.z), vselect(mask, yes.w, no.w)};
}

/* A piece that touches a floor stays where it is and tips over. Each lies at a slightly different
 * height, so that a pile does not flicker in a renderer. */
LANE_INLINE void land(const step_input *input, const obstacle *floor, const batch *part,
                      uint32_t slot, vfloat length, mover *piece)
{
    vfloat height = height_over(floor, piece->position);
    if (input->has_flow) {
        /* A flow would lift a lying piece slightly in each step, so it would never come to rest. */
        const vvec3 unaided = v3_add_scaled(piece->start, piece->velocity, piece->elapsed);
        height = vmin(height, height_over(floor, unaided));
    }
    const float *sides = input->rules->piece_sides;
    const vmask near = vless(height, length * (1 + sides[0]));
    if (!vany(near)) {
        return;
    }
    float *state = batch_state(part, slot);
    const vvec3 normal = v3_splat(floor->axes[1]);
    const vfloat layer = vhash_unit(particle_hash(part, slot, input->rules->launch_seed - 1));
    const vfloat pile = length * (0.005F + 0.025F * layer);
    const vquat before = rotation_load(batch_before(part, slot));
    const vquat flying = rotation_load(state);
    const vfloat lowest = vmax(tilt_height(before, normal, length, sides),
                               tilt_height(flying, normal, length, sides));
    /* A piece that is thrown up from the floor has not landed on it. */
    const vvec3 thrown = v3_sub(v3_load(batch_before(part, slot) + STATE_VELOCITY, ROW),
                                surface_velocity(floor, piece->start));
    const vmask leaving =
        vless(length * LEAVING_RATE, v3_dot(thrown, normal)) & vless_equal(vsplat(0), height);
    const vmask landed = near & vless(height, lowest + pile) & vnot(leaving);

    const vquat lying = toward_flat(before, normal, piece->elapsed * SETTLING_RATE);
    const vvec3 held = carried_start(floor, piece);
    const vfloat rise = tilt_height(lying, normal, length, sides) + pile - height_over(floor, held);
    piece->position = v3_select(landed, v3_add_scaled(held, normal, rise), piece->position);
    note_touch(input, piece, landed, piece->position, normal);
    piece->velocity = v3_select(landed, surface_velocity(floor, held), piece->velocity);
    rotation_store(state, quat_select(landed, lying, flying));
    vstore(state + STATE_PITCH, vselect(landed, vsplat(LYING_PITCH), vload(state + STATE_PITCH)));
    vstore(state + STATE_ROLL, vselect(landed, vsplat(0), vload(state + STATE_ROLL)));
}

LANE_INLINE vfloat size_at_end(const step_input *input, const batch *part, uint32_t slot)
{
    const effect_rules *rules = input->rules;
    const vfloat rate = life_rate(rules, part, slot, particle_age(part, slot, input->end));
    const uint32_t body = body_of(rules, part, slot);
    return over_life(&rules->size, rate) * size_trait(rules, body) * input->size_scale;
}

void KERNEL(collide_with_obstacles)(const step_input *input, const batch *part)
{
    const bool confetti = input->rules->settings->type == EFFECT_CONFETTI;
    /* The part of a step that leads up to a read notes nothing. */
    const uint32_t touch_rows = input->is_whole ? input->rules->touch_rows : 0;
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        float *state = batch_state(part, slot);
        const vfloat size = size_at_end(input, part, slot);
        mover particle = {v3_load(batch_before(part, slot) + STATE_POSITION, ROW),
                          v3_load(state + STATE_POSITION, ROW),
                          v3_load(state + STATE_VELOCITY, ROW),
                          time_in_step(input, part, slot),
                          size * (confetti ? 0.25F : 0.5F),
                          touch_rows ? state + touch_rows : NULL};
        if (input->rules->is_liquid) {
            const vuint bits = trait_bits(body_of(input->rules, part, slot), SWIRL_TRAIT);
            particle.radius *= 1.0F + trait_within(bits, vsplat(DROP_UNEVENNESS));
        }
        vfloat walls = vsplat(0);
        for (uint32_t i = 0; i < input->obstacle_count; i++) {
            const obstacle *shape = &input->obstacles[i];
            if (shape->gone_cells == COVER_ALL_GONE) {
                continue;
            }
            if (confetti && shape->is_floor) {
                land(input, shape, part, slot, size, &particle);
                continue;
            }
            if (input->rules->is_liquid) {
                walls += cling(input, shape, &particle);
            }
            gap contact = {0};
            const vmask touching = find_contact(shape, &particle, &contact);
            if (vany(touching)) {
                rebound(input, shape, contact, touching, &particle);
            }
        }
        if (input->rules->is_liquid) {
            vstore(state + STATE_WALLS, walls);
        }
        v3_store(state + STATE_POSITION, ROW, particle.position);
        v3_store(state + STATE_VELOCITY, ROW, particle.velocity);
    }
}
