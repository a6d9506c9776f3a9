#include "formats/fbx/curve.h"
#include "formats/fbx/encodings.h"

#include <math.h>
#include <string.h>

enum { NARROW_KEY_VERSION = 4008, WIDE_KEY_VERSION = 4009, THIRD = FBX_WHOLE_WEIGHT / 3 };

fbx_key fbx_linear_key(double time, double value)
{
    return (fbx_key){.time = time,
                     .value = value,
                     .flags = FBX_KEY_LINEAR | FBX_KEY_AUTO | FBX_KEY_TIME_INDEPENDENT |
                              FBX_KEY_NO_OVERSHOOT,
                     .attributes[FBX_PACKED_WEIGHTS] = THIRD << 16 | THIRD};
}

static bool starts_run(const fbx_key *keys, uint32_t i)
{
    return i == 0 || keys[i].flags != keys[i - 1].flags ||
           memcmp(keys[i].attributes, keys[i - 1].attributes, sizeof keys->attributes) != 0;
}

static void write_runs(fbx_tree *tree, fbx_node *node, const fbx_curve *curve)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < curve->key_count; i++) {
        count += starts_run(curve->keys, i);
    }
    uint32_t *flags = ARENA_NEW(tree->memory, uint32_t, count);
    uint32_t *lengths = ARENA_NEW(tree->memory, uint32_t, count);
    uint32_t *attributes = ARENA_NEW(tree->memory, uint32_t, (size_t)count * FBX_ATTRIBUTE_WIDTH);
    if (tree->memory->failed) {
        return;
    }
    for (size_t i = 0, run = 0; i < curve->key_count; i++) {
        const fbx_key *key = &curve->keys[i];
        run += i > 0 && starts_run(curve->keys, (uint32_t)i);
        flags[run] = key->flags;
        lengths[run]++;
        memcpy(&attributes[run * FBX_ATTRIBUTE_WIDTH], key->attributes, sizeof key->attributes);
    }
    fbx_add(tree, node, "KeyAttrFlags", FBX_VALUES(fbx_array('i', flags, count)));
    fbx_add(
        tree, node, "KeyAttrDataFloat",
        FBX_VALUES(fbx_array(tree->ascii ? 'i' : 'f', attributes, count * FBX_ATTRIBUTE_WIDTH)));
    fbx_add(tree, node, "KeyAttrRefCount", FBX_VALUES(fbx_array('i', lengths, count)));
}

void fbx_curve_write(fbx_tree *tree, fbx_node *node, const fbx_curve *curve,
                     double ticks_per_second)
{
    const bool wide = tree->version >= FBX_FIRST_WIDE_VERSION;
    int64_t *ticks = ARENA_NEW(tree->memory, int64_t, curve->key_count);
    float *values = ARENA_NEW(tree->memory, float, curve->key_count);
    if (tree->memory->failed) {
        return;
    }
    for (uint32_t i = 0; i < curve->key_count; i++) {
        ticks[i] = llround(curve->keys[i].time * ticks_per_second);
        values[i] = (float)curve->keys[i].value;
    }
    fbx_add(tree, node, "Default", FBX_VALUES(fbx_double((double)values[0])));
    fbx_add(tree, node, "KeyVer",
            FBX_VALUES(fbx_int32(wide ? WIDE_KEY_VERSION : NARROW_KEY_VERSION)));
    fbx_add(tree, node, "KeyTime", FBX_VALUES(fbx_array('l', ticks, curve->key_count)));
    fbx_add(tree, node, "KeyValueFloat", FBX_VALUES(fbx_array('f', values, curve->key_count)));
    write_runs(tree, node, curve);
}
