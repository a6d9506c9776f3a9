/* From bone-local transforms to points in component space, and back. */
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/transfer.h"

/* The shortest arc spins about the bone as the bone nears the reverse of its animated direction.
 * Past the first cosine the roll may therefore lag behind it, and past the second it is held. */
#define ROLL_LAGS_BELOW (-0.5F)
#define ROLL_HOLDS_BELOW (-0.9F)
#define ROLL_PER_STEP 0.05F /* in half radians */

LANE_INLINE void find_hinges(row *points)
{
    const vframe *parent = &points->parent->frame;
    const vvec3 axis = frame_vector(parent, points->hinge_axis);
    /* Made square to the bone, so that the animated direction always lies in the plane. */
    const vvec3 forward = v3_direction(v3_cross(axis, points->aim), v3_across(points->aim));
    const vfloat sine = points->hinge_middle_sine * vsign(frame_determinant(parent));
    points->hinge_normal = v3_cross(points->aim, forward);
    points->hinge_middle =
        v3_add_scaled(v3_scale(points->aim, points->hinge_middle_cosine), forward, sine);
}

LANE_INLINE void animate_row(const layout *lanes, row *points)
{
    const vframe *parent = &points->parent->frame;
    if (lanes->must_load_bones) {
        load_bones(lanes, points);
        points->translation = v3_select(points->is_tip, points->tip, points->translation);
        frame_of_bone(points->rotation, points->scale, &points->local);
    }
    const vvec3 offset = frame_vector(parent, points->translation);
    points->frame.origin = v3_add(parent->origin, offset);
    points->is_sheared = points->parent->is_sheared | points->is_uneven;
    if (points->child) {
        frame_below(parent, &points->local, &points->frame);
    }
    if (points->kind == ROW_BONE) {
        points->offset = offset;
        points->length = v3_length(offset);
        points->swings = points->is_live & vgreater(points->length, points->shortest);
        points->aim = v3_select(points->swings, v3_scale(offset, 1.0F / points->length),
                                (vvec3){vsplat(0), vsplat(1), vsplat(0)});
    }
}

bool KERNEL(jiggle_animate)(layout *lanes)
{
    vmask has_collapsed = vmask_from_bits(0);
    EACH_ROW (points, lanes) {
        if (points->kind != ROW_HEAD) {
            animate_row(lanes, points);
        } else {
            hang_head(lanes, points);
        }
        if (points->kind == ROW_BONE) {
            has_collapsed |= vnot(points->swings) & vgreater(points->rest_length, points->shortest);
            if (points->bundle->has_hinges) {
                find_hinges(points);
            }
        }
    }
    return vany(has_collapsed);
}

LANE_INLINE vquat on_side_of(vquat q, vquat other)
{
    return vq_scale(q, vsign(vq_dot(q, other)));
}

/* Carries the last turn on to the new direction without rolling, and then rolls it a little toward
 * the shortest arc. */
static vquat roll_gently(row *points, vquat shortest, vfloat cosine, vmask lags)
{
    const vvec3 last_direction = vq_rotate(points->turn, points->aim);
    const vquat onward = shortest_arc(last_direction, points->direction, vsplat(1));
    const vquat carried = vq_normalize(vq_multiply(onward, points->turn));
    const vquat target = on_side_of(shortest, carried);
    const vquat gap = vq_join(v3_sub(vq_vector(target), vq_vector(carried)), target.w - carried.w);
    const vfloat freedom =
        vsaturate((cosine - ROLL_HOLDS_BELOW) / (ROLL_LAGS_BELOW - ROLL_HOLDS_BELOW));
    const vfloat share =
        ROLL_PER_STEP * freedom / vsqrt(vmax(vq_dot(gap, gap), vsplat(TINY_SQUARE)));
    const vquat rolled = vq_normalize(vq_join(
        v3_add_scaled(vq_vector(carried), vq_vector(gap), share), carried.w + gap.w * share));
    const vmask is_rolled = lags & vless(share, vsplat(1));
    points->is_rolled = vselect(is_rolled, vsplat(1), vsplat(0));
    return vq_select(is_rolled, rolled, shortest);
}

void KERNEL(jiggle_find_turns)(layout *lanes)
{
    EACH_ROW (points, lanes) {
        if (points->kind != ROW_BONE) {
            continue;
        }
        const vfloat cosine = v3_dot(points->aim, points->direction);
        const vmask aims = points->swings & vnot(points->moves);
        const vmask lags = aims & (vless(cosine, vsplat(ROLL_LAGS_BELOW)) |
                                   vgreater(points->is_rolled, vsplat(0)));
        vquat turn = vq_normalize(shortest_arc(points->aim, points->direction, vsplat(1)));
        points->is_rolled = vsplat(0);
        if (vany(lags)) {
            turn = roll_gently(points, turn, cosine, lags);
        }
        turn = on_side_of(turn, points->turn);
        if (!vall(aims)) {
            /* A fork does not turn, and a bone without length turns with its parent. */
            turn = vq_select(aims, turn,
                             vq_select(points->moves, vq_identity(), points->parent->turn));
        }
        points->turn = turn;
    }
}

/* A turn in component space, as the same turn in a frame's own space. */
LANE_INLINE vquat seen_from(const vframe *frame, vquat turn)
{
    const vvec3 axis = frame_transposed(frame, vq_vector(turn));
    const vfloat factor =
        vsqrt(v3_square(vq_vector(turn)) / vmax(v3_square(axis), vsplat(TINY_SQUARE)));
    return vq_join(v3_scale(axis, factor * vsign(frame_determinant(frame))), turn.w);
}

/* `shift` is how far the points are from where the frames `above` would put them. Returns their
 * translations. */
static vvec3 write_translations(const layout *lanes, const row *points, const vframe *above,
                                vvec3 shift)
{
    const vvec3 local = frame_unturn(above, shift);
    const vmask is_moved = points->moves & vgreater(v3_length(shift), points->length * 4e-6F) &
                           vless(v3_square(local), vsplat(1e36F));
    const vquat sum = with_plain_zeros(vq_join(v3_add(points->translation, local), vsplat(0)));
    const vvec3 moved = v3_select(is_moved, vq_vector(sum), points->translation);
    for (uint32_t bits = vmask_bits(points->moves); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        float *output = (float *)(lanes->outputs.at[lane] + INT_LANE(points->bones, lane));
        output[0] = FLOAT_LANE(moved.x, lane);
        output[1] = FLOAT_LANE(moved.y, lane);
        output[2] = FLOAT_LANE(moved.z, lane);
    }
    return moved;
}

/* In their parents' space. */
LANE_INLINE vquat own_turns(const row *points)
{
    return seen_from(&points->parent->frame,
                     vq_multiply(vq_conjugate(points->turn), points->child->turn));
}

LANE_INLINE vvec3 shift_from_parent(const row *points)
{
    return v3_sub(v3_sub(points->position, points->parent->position), points->offset);
}

/* Below an uneven scale no local rotation gives a turn in component space exactly. So this follows
 * the frames that the output really has, and aims each bone at its point again. */
static void write_sheared_row(layout *lanes, row *points)
{
    const vframe *above = &points->parent->written;
    const vmask is_sheared = points->parent->is_sheared;
    const vvec3 shift = v3_sub(points->position, frame_point(above, points->translation));
    const vframe *animated = &points->parent->frame;
    const vframe chosen = {v3_select(is_sheared, above->x, animated->x),
                           v3_select(is_sheared, above->y, animated->y),
                           v3_select(is_sheared, above->z, animated->z)};
    const vvec3 translation = write_translations(
        lanes, points, &chosen, v3_select(is_sheared, shift, shift_from_parent(points)));
    points->written.origin = frame_point(above, translation);
    const row *child = points->child;
    if (!child) {
        return;
    }
    vquat turn = vq_select(points->turns, own_turns(points), vq_identity());
    const vvec3 aim = vq_rotate(turn, frame_vector(&points->local, child->translation));
    const vvec3 target = frame_unturn(above, v3_sub(child->position, points->written.origin));
    const vfloat lengths = vsqrt(v3_square(aim) * v3_square(target));
    const vmask aims = is_sheared & child->swings & vnot(child->moves) &
                       vgreater(lengths, vsplat(1e-15F)) & vless(lengths, vsplat(1e15F));
    turn =
        vq_select(aims, vq_multiply(vq_normalize(shortest_arc(aim, target, lengths)), turn), turn);
    const vquat turned = vq_multiply(turn, points->rotation);
    vframe local;
    frame_of_bone(turned, points->scale, &local);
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
            const vquat turn = own_turns(points);
            write_rotations(lanes, points, turn, vq_multiply(turn, points->rotation));
        }
        if (vany(points->moves)) {
            write_translations(lanes, points, &points->parent->frame, shift_from_parent(points));
        }
    }
}
