/* Motion that has no skeleton and names the bones and morphs that it drives, as a VMD file does;
 * and a model's table of morphs. All is in metres and right-handed. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

enum { NAMED_MOTION_FPS = 30 };

typedef enum named_kind { NAMED_BONE, NAMED_MORPH, NAMED_IK_SWITCH, NAMED_KIND_COUNT } named_kind;

/* The inner control points of a cubic Bezier curve from (0, 0) to (127, 127). */
typedef struct easing {
    uint8_t x1, y1, x2, y2;
} easing;

typedef struct named_key {
    uint32_t frame;
    float weight;      /* a morph's; for an IK switch, 0 or 1 */
    float move[3];     /* a bone's, from rest */
    float turn[4];     /* likewise */
    easing easings[4]; /* on the way to this key: of the move in X, Y and Z, and of the turn */
} named_key;

typedef struct named_channel {
    uint32_t kind;   /* a named_kind */
    uint32_t is_cut; /* the name filled its field, so it may be only the start of one */
    uint32_t first_key;
    uint32_t key_count; /* at least 1; their frames rise */
} named_channel;

typedef struct named_motion {
    uint32_t channel_count;
    uint32_t key_count;
    const char **names; /* one a channel */
    named_channel *channels;
    named_key *keys;
} named_motion;

/* One thing that a morph does at weight 1: it weights a morph target, or it poses a bone. */
typedef struct morph_effect {
    uint32_t morph; /* effects are sorted by this index */
    int32_t target; /* among the morph targets of the meshes; FLN_NONE for a bone */
    int32_t bone;   /* or FLN_NONE */
    float weight;
    float move[3];
    float turn[4];
} morph_effect;

/* Vertex, bone and group morphs. A group has the effects of its members. */
typedef struct morph_table {
    uint32_t morph_count;
    uint32_t effect_count;
    const char **names; /* one a morph */
    morph_effect *effects;
} morph_table;

/* Both check every index and number, and replace the arrays with copies in `memory`. */
bool named_motion_adopt(named_motion *motion, arena *memory, fln_error *error);
bool morph_table_adopt(morph_table *morphs, uint32_t bone_count, arena *memory, fln_error *error);

/* The channel's value at a frame. It holds its first and last key. */
named_key named_channel_sample(const named_motion *motion, const named_channel *channel,
                               uint32_t frame);
