/* Random curves keep their keys and their shape around a stretch that is replaced. */
#include "formats/fbx/splice.h"
#include "support/test.h"

#include <math.h>

enum { KEYS = 9, TRIALS = 400, FPS = 24 };

#define TICKS_PER_SECOND 46186158000.0

static uint32_t random_below(uint32_t *seed, uint32_t limit)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8) % limit;
}

static uint32_t random_float_bits(uint32_t *seed, float size)
{
    const float number = size * ((float)random_below(seed, 201) / 100 - 1);
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static fbx_key random_key(uint32_t *seed, double time)
{
    static const uint32_t kinds[] = {FBX_KEY_LINEAR,
                                     FBX_KEY_CONSTANT,
                                     FBX_KEY_CONSTANT | FBX_KEY_HOLD_NEXT,
                                     FBX_KEY_CUBIC | FBX_KEY_USER,
                                     FBX_KEY_CUBIC | FBX_KEY_USER | FBX_KEY_WEIGHTED_RIGHT,
                                     FBX_KEY_CUBIC | FBX_KEY_USER | FBX_KEY_WEIGHTED_NEXT_LEFT,
                                     FBX_KEY_CUBIC | FBX_KEY_AUTO,
                                     FBX_KEY_CUBIC | FBX_KEY_AUTO | FBX_KEY_NO_OVERSHOOT,
                                     FBX_KEY_CUBIC | FBX_KEY_TCB,
                                     FBX_KEY_CUBIC | FBX_KEY_TCB};
    fbx_key key = {.time = time, .value = random_below(seed, 90)};
    key.flags = kinds[random_below(seed, COUNT_OF(kinds))];
    for (int i = 0; i < 3; i++) {
        key.attributes[i] = random_float_bits(seed, key.flags & FBX_KEY_TCB ? 0.9F : 60);
    }
    if (!(key.flags & FBX_KEY_TCB)) {
        key.attributes[FBX_PACKED_WEIGHTS] = (1000 + random_below(seed, 5000)) * 0x10001U;
    }
    return key;
}

static fbx_curve write_and_read(arena *memory, const fbx_curve *curve)
{
    fbx_tree tree = fbx_tree_start(memory, false, 7400);
    const fbx_object object = {.node = fbx_add_block(&tree, &tree.root, "AnimationCurve")};
    fbx_curve result;
    fbx_curve_write(&tree, object.node, curve, TICKS_PER_SECOND);
    ck_assert(fbx_curve_read(memory, &object, TICKS_PER_SECOND, &result, &test_error));
    return result;
}

static bool has_key(const fbx_curve *curve, const fbx_key *key)
{
    for (uint32_t i = 0; i < curve->key_count; i++) {
        if (curve->keys[i].time == key->time && curve->keys[i].value == key->value) {
            return true;
        }
    }
    return false;
}

static void check_trial(uint32_t seed)
{
    SCRATCH_ARENA(scratch, test_context);
    fbx_key keys[KEYS];
    fbx_curve made = {1 + random_below(&seed, KEYS), keys};
    for (uint32_t i = 0, frame = random_below(&seed, 30); i < made.key_count; i++) {
        keys[i] = random_key(&seed, (double)frame / FPS);
        frame += 1 + random_below(&seed, 12);
    }
    const fbx_curve old = write_and_read(&scratch, &made);
    const int first = 10 + (int)random_below(&seed, 20);
    const int last = first + 1 + (int)random_below(&seed, 20);
    const fbx_take take = {.duration = 4, .fps = FPS};
    const fbx_curve inner = {2, (fbx_key[]){fbx_linear_key((double)first / FPS, -7),
                                            fbx_linear_key((double)last / FPS, -7)}};
    const fbx_curve spliced = fbx_splice(&scratch, &take, &old, 0, &inner);
    const fbx_curve result = write_and_read(&scratch, &spliced);
    double worst = 0;
    for (int third = 0; third < 3 * 130; third++) {
        const double frame = third / 3.0;
        const double value = fbx_curve_value(&result, frame / FPS);
        if (frame <= first - 1 || frame >= last + 1) {
            worst = fmax(worst, fabs(value - fbx_curve_value(&old, frame / FPS)));
        } else if (frame >= first && frame <= last) {
            worst = fmax(worst, fabs(value + 7));
        }
    }
    /* A file holds a handle's weight in ten-thousandths. */
    ck_assert_double_lt(worst, 0.05);
    for (const fbx_key *key = old.keys; key < old.keys + old.key_count; key++) {
        const long frame = lround(key->time * FPS);
        ck_assert(has_key(&result, key) == (frame < first || frame > last));
    }
}

TEST(test_keys_and_shape_stay_outside_the_replaced_stretch)
{
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        check_trial(trial * 7919);
    }
}

TEST(test_a_curve_with_no_keys_holds_its_value_for_the_rest_of_the_take)
{
    SCRATCH_ARENA(scratch, test_context);
    const fbx_take take = {.duration = 4, .fps = FPS};
    const fbx_curve inner = {2, (fbx_key[]){fbx_linear_key(1, 5), fbx_linear_key(4, 6)}};
    const fbx_curve spliced = fbx_splice(&scratch, &take, &(fbx_curve){0}, 30, &inner);
    ck_assert_uint_eq(spliced.key_count, 3);
    ck_assert_double_eq(fbx_curve_value(&spliced, 23.0 / FPS), 30);
}
