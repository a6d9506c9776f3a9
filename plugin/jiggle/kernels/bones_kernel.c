/* From the bones' turns and the points' positions to bone-local transforms. */
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/transfer.h"

/* A turn in component space, as the same turn in a frame's own space. */
LANE_INLINE vquat seen_from(const vframe *frame, vquat turn)
{
    const vvec3 axis = frame_transposed(frame, vq_vector(turn));
    const vfloat factor =
        vsqrt(v3_square(vq_vector(turn)) / vmax(v3_square(axis), vsplat(TINY_SQUARE)));
    return vq_join(v3_scale(axis, factor * vsign(frame_determinant(frame))), turn.w);
}

static void write_vectors(const layout *lanes, const row *points, vmask wanted, size_t field,
                          vvec3 values)
{
    for (uint32_t bits = vmask_bits(wanted); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        float *output = (float *)(lanes->outputs.at[lane] + INT_LANE(points->bones, lane) + field);
        output[0] = FLOAT_LANE(values.x, lane);
        output[1] = FLOAT_LANE(values.y, lane);
        output[2] = FLOAT_LANE(values.z, lane);
    }
}

/* `shift` is how far the points are from where the frames `above` would put them. Returns their
 * translations. */
static vvec3 write_translations(const layout *lanes, const row *points, const vframe *above,
                                vvec3 shift)
{
    const vvec3 local = frame_unturn(above, shift);
    const vmask is_moved = points->moves & vgreater(v3_length(shift), points->shortest) &
                           vless(v3_square(local), vsplat(1e36F));
    const vquat sum = with_plain_zeros(vq_join(v3_add(points->translation, local), vsplat(0)));
    const vvec3 moved = v3_select(is_moved, vq_vector(sum), points->translation);
    write_vectors(lanes, points, points->moves, offsetof(fln_transform, translation), moved);
    return moved;
}

/* Of the bone that ends at the row's points. */
LANE_INLINE vquat twisted_turn(const layout *lanes, const row *points)
{
    if (!lanes->has_twist) {
        return points->turn;
    }
    const vfloat sine = points->soft.twist;
    const vquat twist = vq_join(v3_scale(points->aim, sine), vsqrt(1.0F - sine * sine));
    return vq_select(points->soft.twists, vq_multiply(points->turn, twist), points->turn);
}

/* Of the bones that start at the row's points, in their parents' space. */
LANE_INLINE vquat own_turns(const layout *lanes, const row *points)
{
    vquat turn = points->child ? twisted_turn(lanes, points->child) : vq_identity();
    if (points->fork.arm_count > 0) {
        turn = vq_select(points->fork.lanes,
                         quat_gather(&lanes->rows->turn, points->fork.arms->points), turn);
    }
    return seen_from(&points->parent->frame,
                     vq_multiply(vq_conjugate(twisted_turn(lanes, points)), turn));
}

/* Corrects `turn` so that the bone, as it is written, points at its child. */
static vquat aim_again(const row *points, vquat turn)
{
    const row *child = points->child;
    const vvec3 aim = vq_rotate(turn, frame_vector(&points->local, child->translation));
    const vvec3 target =
        frame_unturn(&points->parent->written, v3_sub(child->position, points->written.origin));
    const vfloat lengths = vsqrt(v3_square(aim) * v3_square(target));
    const vmask aims = points->parent->is_sheared & child->swings &
                       vgreater(lengths, vsplat(1e-15F)) & vless(lengths, vsplat(1e15F));
    return vq_select(aims, vq_multiply(vq_normalize(shortest_arc(aim, target, lengths)), turn),
                     turn);
}

/* How much longer than animated each axis of the bones is to be. */
static vvec3 stretch_factors(const row *points)
{
    const vfloat one = vsplat(1);
    const row *child = points->child;
    if (!child) {
        return (vvec3){one, one, one};
    }
    const vfloat ratio =
        v3_length(v3_sub(child->position, points->position)) / v3_length(child->offset);
    const vmask stretches = child->swings & vgreater(child->soft.stretch, vsplat(0));
    const vfloat along = vselect(stretches, ratio, one);
    const vfloat across = vmix(one, 1.0F / vsqrt(along), child->soft.squash);
    const vvec3 way = v3_normalize(child->translation);
    return (vvec3){vmix(across, along, way.x * way.x), vmix(across, along, way.y * way.y),
                   vmix(across, along, way.z * way.z)};
}

LANE_INLINE vfloat rescaled(const row *points, vfloat scale, vvec3 animated_axis, vvec3 axis,
                            vfloat factor)
{
    factor *= vsqrt(v3_square(frame_vector(&points->parent->frame, animated_axis)) /
                    v3_square(frame_vector(&points->parent->written, axis)));
    const vmask is_changed =
        points->scales & vgreater(vabs(factor - 1.0F), vsplat(1e-5F)) & vless(factor, vsplat(1e6F));
    return vselect(is_changed, scale * factor, scale);
}

/* A bone inherits its parent's scale, so each one takes that out again. */
static vvec3 write_scales(const layout *lanes, const row *points, const vframe *local)
{
    const vvec3 factors = stretch_factors(points);
    const vvec3 scale = {rescaled(points, points->scale.x, points->local.x, local->x, factors.x),
                         rescaled(points, points->scale.y, points->local.y, local->y, factors.y),
                         rescaled(points, points->scale.z, points->local.z, local->z, factors.z)};
    write_vectors(lanes, points, points->scales, offsetof(fln_transform, scale), scale);
    return scale;
}

/* Below an uneven scale no local rotation gives a turn in component space exactly. So this follows
 * the frames that the output really has, and aims each bone at its point again. */
static void write_sheared_row(layout *lanes, row *points)
{
    const vframe *above = &points->parent->written;
    const vvec3 shift = v3_sub(points->position, frame_point(above, points->translation));
    points->written.origin = frame_point(above, write_translations(lanes, points, above, shift));
    vquat turn = vq_select(points->turns, own_turns(lanes, points), vq_identity());
    if (points->child) {
        turn = aim_again(points, turn);
    }
    const vquat turned = vq_multiply(turn, points->rotation);
    vframe local;
    frame_of_bone(turned, points->scale, &local);
    if (vany(points->scales)) {
        frame_of_bone(turned, write_scales(lanes, points, &local), &local);
    }
    frame_below(above, &local, &points->written);
    write_rotations(lanes, points, turn, turned);
}

static void write_sheared_bones(layout *lanes)
{
    EACH_ROW (points, lanes) {
        if (points->kind != ROW_HEAD) {
            write_sheared_row(lanes, points);
        } else if (points->bundle->is_branch) {
            points->written = frame_gather(&lanes->rows->written, points->bundle->forks);
        } else {
            points->written = points->frame;
        }
    }
}

void KERNEL(jiggle_write_bones)(layout *lanes)
{
    EACH_ROW (points, lanes) {
        if (vany(points->is_sheared)) {
            write_sheared_bones(lanes);
            return;
        }
        if (vany(points->turns)) {
            const vquat turn = own_turns(lanes, points);
            write_rotations(lanes, points, turn, vq_multiply(turn, points->rotation));
        }
        if (vany(points->moves)) {
            write_translations(lanes, points, &points->parent->frame,
                               v3_sub(points->position, points->frame.origin));
        }
    }
}
