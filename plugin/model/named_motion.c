#include "model/named_motion.h"

#include "base/text.h"
#include "model/transform.h"

enum { EASING_RANGE = 127, BISECTIONS = 20 };

static const char **copy_names(arena *memory, const char *const *names, uint32_t count)
{
    const char **copies = ARENA_NEW(memory, const char *, count);
    for (uint32_t index = 0; copies && index < count; index++) {
        copies[index] = text_copy(memory, names[index]);
    }
    return copies;
}

static bool channel_is_sound(const named_motion *motion, const named_channel *channel)
{
    bool sound = channel->kind < NAMED_KIND_COUNT && channel->key_count > 0 &&
                 (uint64_t)channel->first_key + channel->key_count <= motion->key_count;
    for (uint32_t index = 0; sound && index < channel->key_count; index++) {
        const named_key *key = &motion->keys[channel->first_key + index];
        sound = (index == 0 || key->frame > key[-1].frame) && isfinite(key->weight) &&
                floats_are_finite(key->move, 3) && floats_are_finite(key->turn, 4);
    }
    return sound;
}

bool named_motion_adopt(named_motion *motion, arena *memory, fln_error *error)
{
    motion->names = copy_names(memory, motion->names, motion->channel_count);
    motion->channels = ARENA_COPY(memory, motion->channels, motion->channel_count);
    motion->keys = ARENA_COPY(memory, motion->keys, motion->key_count);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t index = 0; index < motion->channel_count; index++) {
        if (!channel_is_sound(motion, &motion->channels[index])) {
            return fail(error, FLN_ERROR_FORMAT,
                        "a key of \"%s\" is damaged or not finite; save the motion again",
                        motion->names[index]);
        }
    }
    return true;
}

bool morph_table_adopt(morph_table *morphs, uint32_t bone_count, arena *memory, fln_error *error)
{
    for (uint32_t index = 0; index < morphs->effect_count; index++) {
        const morph_effect *effect = &morphs->effects[index];
        if (effect->morph >= morphs->morph_count ||
            (index > 0 && effect->morph < effect[-1].morph) ||
            (effect->bone != FLN_NONE && (uint32_t)effect->bone >= bone_count) ||
            !isfinite(effect->weight) || !floats_are_finite(effect->move, 3) ||
            !floats_are_finite(effect->turn, 4)) {
            return fail(error, FLN_ERROR_FORMAT, "morph %u is damaged", effect->morph);
        }
    }
    morphs->names = copy_names(memory, morphs->names, morphs->morph_count);
    morphs->effects = ARENA_COPY(memory, morphs->effects, morphs->effect_count);
    return !memory->failed || fail_memory(error);
}

static float bezier(uint8_t first, uint8_t second, float t)
{
    const float rest = 1 - t;
    return 3 * rest * t * (rest * (float)first + t * (float)second) / EASING_RANGE + t * t * t;
}

/* The curve's y where its x is `share`, by bisection. */
static float ease(easing curve, float share)
{
    if (curve.x1 == curve.y1 && curve.x2 == curve.y2) {
        return share;
    }
    float t = 0.5F;
    float step = 0.25F;
    for (int round = 0; round < BISECTIONS; round++) {
        t += bezier(curve.x1, curve.x2, t) < share ? step : -step;
        step /= 2;
    }
    return bezier(curve.y1, curve.y2, t);
}

named_key named_channel_sample(const named_motion *motion, const named_channel *channel,
                               uint32_t frame)
{
    const named_key *keys = motion->keys + channel->first_key;
    uint32_t low = 0;
    for (uint32_t high = channel->key_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(keys[middle].frame <= frame ? &low : &high) = middle;
    }
    named_key value = keys[low];
    if (frame <= value.frame || low + 1 == channel->key_count || channel->kind == NAMED_IK_SWITCH) {
        return value;
    }
    const named_key *next = &keys[low + 1];
    const float share = (float)(frame - value.frame) / (float)(next->frame - value.frame);
    value.weight += (next->weight - value.weight) * share;
    if (channel->kind == NAMED_BONE) {
        for (int axis = 0; axis < 3; axis++) {
            const float change = next->move[axis] - value.move[axis];
            value.move[axis] += change == 0 ? 0 : change * ease(next->easings[axis], share);
        }
        quat_slerp(value.turn, next->turn, ease(next->easings[3], share), value.turn);
    }
    return value;
}
