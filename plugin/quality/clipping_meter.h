/* Measures one pose on the meshes: the lines along which garments pass through other things, where
 * a camera could see them, less those that were modelled at rest. */
#pragma once

#include "geometry/outfit.h"
#include "jiggle/chains/chains.h"

/* What a garment crosses. A partner counts as a prop. */
typedef enum clipping_kind {
    CLIPS_BODY,
    CLIPS_GARMENT,
    CLIPS_FLOOR,
    CLIPS_PROP,
    CLIPPING_KINDS
} clipping_kind;

typedef struct clipping_line {
    clipping_kind kind;
    int32_t bone;  /* that moves the garment most there */
    int32_t other; /* the same for what it crosses; FLN_NONE for the floor; or which prop */
    float3 ends[2];
    float length; /* like clipping_lengths */
} clipping_line;

/* In metres, as on a character 1.6 m tall. */
typedef struct clipping_lengths {
    float of_kind[CLIPPING_KINDS];
    float total;
} clipping_lengths;

/* For one thread. */
typedef struct clipping_meter {
    posed_outfit posed;
    float floor;
    matrix *bones;        /* of the last pose, in component space */
    posed_scenery *props; /* NULL if there are none */
    prop_mask *met;       /* by each part */
    double time;          /* in the whole clip, at which they are taken */
} clipping_meter;

/* The recipe's first level plane that has no bone, or NULL. */
const bound_collider *floor_collider(const chain_set *chains);

/* The height of that plane; failing that 0, if the character stands there at rest;
 * and otherwise NAN, for no floor. */
float clipping_floor(const outfit *worn, const chain_set *chains);

/* False if memory ran out. */
bool clipping_meter_init(clipping_meter *meter, const outfit *worn, float floor, arena *memory);

/* `around` may be NULL. False if memory ran out. */
bool clipping_meter_add_props(clipping_meter *meter, const scenery *around, const chain_set *chains,
                              arena *memory);

typedef void (*clipping_visitor)(void *data, const clipping_line *line);

/* `pose` is bone-local, with every bone of the rig. `visit` may be NULL. Allocates nothing. */
clipping_lengths clipping_meter_measure(clipping_meter *meter, const fln_transform *pose,
                                        clipping_visitor visit, void *data);
