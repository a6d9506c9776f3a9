/* A character's skin, split into the body and its garments. It depends only on the character and
 * on which bones swing, and is constant once made, so clips and threads share it. */
#pragma once

#include "geometry/scenery.h"
#include "geometry/skinned_surface.h"
#include "geometry/tree_queries.h"

/* The body is skinned under 5% to swinging bones, a garment at least half, and seams are what lies
 * between: they hide things, and cross nothing. */
enum { PART_BODY, PART_SEAMS, FIRST_GARMENT };

#define OUTFIT_HEIGHT_CM 160

typedef struct outfit_part {
    skinned_surface surface;
    /* The triangles that lie by a crossing that was modelled at rest, as neighbour_balls: of a
     * garment with the body, and of two garments. The others' balls are endless. */
    float4 *overlaps[2];
} outfit_part;

/* A garment is the skin of chains that share triangles, or that hang from one another. */
typedef struct outfit {
    const fln_rig *rig;
    float centimetre; /* of a character 160 cm tall, in this one's metres */
    float floor;      /* the height of its lowest point at rest */
    uint32_t part_count;
    outfit_part *parts;
    uint32_t *bone_parts; /* for each bone, its garment or PART_BODY */
} outfit;

/* `swings` has a flag a bone; what hangs from such a bone swings too. These two return false if
 * memory runs out. */
bool outfit_create(outfit *made, const fln_asset *asset, const bool *swings, arena *memory);

/* For an outfit whose surfaces have been replaced. */
bool outfit_find_overlaps(outfit *made, arena *memory);

/* An outfit in one pose, for one thread. */
typedef struct posed_outfit {
    const outfit *worn;
    fitted_tree *parts;
    struct sight_memory *sights;
} posed_outfit;

/* At rest. A failure sets `memory->failed`. */
posed_outfit posed_outfit_create(const outfit *worn, arena *memory);
/* `bones` are the rig's component-space matrices. */
void posed_outfit_set(posed_outfit *posed, const matrix *bones);

/* Visits the crossings of a garment, which comes first in each, with the body or another garment,
 * but for those that were modelled at rest. */
void outfit_cross(const posed_outfit *posed, uint32_t garment, uint32_t other,
                  crossing_visitor visit, void *data);

/* Whether a point on the skin shows from any of eight far cameras round the character, which look
 * down by 15 degrees. */
bool outfit_shows(const posed_outfit *posed, float3 point);
/* The same with props, which hide what is in them or just behind them. The cameras stand inside a
 * set's walls. */
bool outfit_shows_among(const posed_outfit *posed, const posed_scenery *props, float3 point);
