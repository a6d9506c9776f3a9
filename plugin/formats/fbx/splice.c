/* Automatic and TCB tangents depend on a key's neighbours. So a key that gets other neighbours has
 * the slopes that it had written out, as user tangents. */
#include "formats/fbx/splice.h"

#include "formats/fbx/times.h"

#include <math.h>
#include <string.h>

enum { MOST_CUTS = 2 };

static bool is_cubic(const fbx_key *key)
{
    return key->flags & FBX_KEY_CUBIC && !(key->flags & FBX_KEY_CONSTANT);
}

static bool is_tcb(const fbx_key *key)
{
    return is_cubic(key) && key->flags & FBX_KEY_TCB;
}

static void set_slope(fbx_key *key, int attribute, float slope)
{
    memcpy(&key->attributes[attribute], &slope, sizeof slope);
}

static uint32_t packed_weight(fbx_tangent side)
{
    return (uint32_t)lroundf(fminf(fmaxf(side.weight, 0), 1) * FBX_WHOLE_WEIGHT);
}

static void use_user_tangent(fbx_curve *curve, uint32_t index)
{
    const uint32_t solved = FBX_KEY_AUTO | FBX_KEY_TCB | FBX_KEY_CLAMP | FBX_KEY_TIME_INDEPENDENT |
                            FBX_KEY_NO_OVERSHOOT;
    fbx_key *key = &curve->keys[index];
    const fbx_key *next = index + 1 < curve->key_count ? key + 1 : key;
    if (!is_cubic(key)) {
        return;
    }
    if (is_tcb(key)) {
        memset(key->attributes, 0, sizeof key->attributes);
    }
    key->flags = (key->flags & ~solved) | FBX_KEY_USER | FBX_KEY_BROKEN;
    set_slope(key, FBX_RIGHT_SLOPE, key->right.slope);
    key->attributes[FBX_PACKED_WEIGHTS] =
        packed_weight(next->left) << 16 | packed_weight(key->right);
}

/* A key's left slope is stored with the key before it, and a TCB key has no room for it. */
static void fix_slopes(fbx_curve *curve, uint32_t index)
{
    use_user_tangent(curve, index);
    for (bool goes_on = true; goes_on && index > 0; index--) {
        fbx_key *before = &curve->keys[index - 1];
        goes_on = is_tcb(before);
        if (goes_on) {
            use_user_tangent(curve, index - 1);
        }
        if (is_cubic(before)) {
            set_slope(before, FBX_NEXT_LEFT_SLOPE, curve->keys[index].left.slope);
        }
    }
}

static void straighten(fbx_key *key)
{
    if (is_cubic(key)) {
        *key = fbx_linear_key(key->time, key->value);
    }
}

static void insert_key(fbx_curve *curve, uint32_t place, double time, double unkeyed)
{
    fbx_key *keys = curve->keys;
    const bool is_inside = place > 0 && place < curve->key_count;
    const fbx_key added =
        is_inside ? fbx_split_span(&keys[place - 1], &keys[place], time)
                  : fbx_linear_key(time, curve->key_count ? fbx_curve_value(curve, time) : unkeyed);
    memmove(&keys[place + 1], &keys[place], (curve->key_count++ - place) * sizeof *keys);
    keys[place] = added;
    for (uint32_t i = place > 0 ? place - 1 : 0; i <= place + 1 && i < curve->key_count; i++) {
        fix_slopes(curve, i);
    }
    if (place > 0 && !is_inside) {
        straighten(&keys[place - 1]);
    }
}

/* The place of a key at `time`, which is added if there is none. The curve has room for it. */
static uint32_t cut(fbx_curve *curve, double time, double unkeyed)
{
    uint32_t place = 0;
    while (place < curve->key_count && curve->keys[place].time < time - FBX_SAME_TIME_SECONDS) {
        place++;
    }
    if (place < curve->key_count && curve->keys[place].time <= time + FBX_SAME_TIME_SECONDS) {
        fix_slopes(curve, place);
    } else {
        insert_key(curve, place, time, unkeyed);
    }
    return place;
}

/* Where the old curve takes over past one end of the new keys, or NaN if there is nothing to keep
 * there. `side` is -1 before them and 1 after. */
static double rejoining_time(const fbx_take *take, const fbx_curve *old, double end, double side)
{
    const double take_end = side < 0 ? take->start : take->start + take->duration;
    const double left_in_take = (take_end - end) * side;
    double gap = left_in_take > FBX_SAME_TIME_SECONDS ? left_in_take : (double)INFINITY;
    for (uint32_t i = 0; i < old->key_count; i++) {
        const double beyond = (old->keys[i].time - end) * side;
        gap = beyond > FBX_SAME_TIME_SECONDS ? fmin(gap, beyond) : gap;
    }
    if (isinf(gap)) {
        return (double)NAN;
    }
    return end + side * fmin(gap, 1 / take->fps);
}

static void append_keys(fbx_curve *curve, const fbx_key *keys, uint32_t count)
{
    if (count > 0) {
        memcpy(&curve->keys[curve->key_count], keys, count * sizeof *keys);
        curve->key_count += count;
    }
}

fbx_curve fbx_splice(arena *memory, const fbx_take *take, const fbx_curve *old, double unkeyed,
                     const fbx_curve *inner)
{
    const size_t room = (size_t)old->key_count + MOST_CUTS;
    const double before = rejoining_time(take, old, inner->keys[0].time, -1);
    const double after = rejoining_time(take, old, inner->keys[inner->key_count - 1].time, 1);
    fbx_curve outer = {0, ARENA_NEW(memory, fbx_key, room), old->before, old->after};
    fbx_curve result = {.keys = ARENA_NEW(memory, fbx_key, room + inner->key_count)};
    if (memory->failed) {
        return result;
    }
    append_keys(&outer, old->keys, old->key_count);
    if (!isnan(before)) {
        const uint32_t last = cut(&outer, before, unkeyed);
        append_keys(&result, outer.keys, last + 1);
        straighten(&result.keys[last]);
    }
    append_keys(&result, inner->keys, inner->key_count);
    if (!isnan(after)) {
        const uint32_t first = cut(&outer, after, unkeyed);
        append_keys(&result, outer.keys + first, outer.key_count - first);
    }
    return result;
}
