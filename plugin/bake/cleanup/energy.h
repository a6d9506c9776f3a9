/* What is wrong with the meshes in one pose, as a quadratic in the motion of each bone: depth in
 * the body and under the floor, the length of crossings, stretch, and pins that have moved. */
#pragma once

#include "bake/cleanup/joints.h"
#include "geometry/solid.h"

/* A garment with fewer centimetres counts as clear. */
#define SLIGHT_CROSSING 1.0F

/* Where a sample was when it was last measured, and what was found. */
typedef struct sample_memory {
    float place[3];
    float distance;
    int32_t triangle;
} sample_memory;

/* How a garment was when it was last measured in a look, and how far it has moved since.
 * Lengths are centimetres. */
typedef struct garment_memory {
    float growth; /* that it was measured at; 0 before that */
    float energy;
    float crossing;
    float depth; /* of its deepest sample */
    float travel;
} garment_memory;

/* One time at which the meshes are looked at. Its arrays last from one iteration to the next. */
typedef struct look {
    double time; /* in the whole clip */
    bool is_far_from_props;
    fln_transform *simulated; /* every bone */
    sample_memory *samples;
    garment_memory *garments; /* one a part */
    /* For each joint. The curvature couples no two bones: it is a bound from above. */
    spatial *corrections; /* that the slopes are for */
    spatial *slopes;
    spatial_matrix *curvatures;
    bool *is_loaded;
    spatial_frame *links; /* its frame within its parent's */
} look;

typedef struct energy_settings {
    float growth;   /* the share of the way from the rest pose */
    float depth;    /* the price of a centimetre of depth, for each square centimetre */
    float crossing; /* and of a centimetre of crossing */
    float stride;   /* centimetres: the longer, the further a crossing moves the skin in one step */
    bool coasts;    /* the last quadratics are trusted, whatever has happened since */
} energy_settings;

/* One thread's room for that. */
typedef struct energy_meter {
    const joint_set *set;
    posed_outfit posed;
    solid body;
    posed_scenery *props; /* NULL if there are none */
    matrix *simulated;    /* each bone's, in component space */
    matrix *corrected;
    spatial_frame *frames; /* each joint's */
    spatial *twists;
    bool *is_measured; /* for each part */
} energy_meter;

/* These set `memory->failed` on failure. */
look look_create(const joint_set *set, arena *memory);
energy_meter energy_meter_create(const joint_set *set, arena *memory);

/* Starts a look afresh, for another time. */
void look_forget(look *at, const joint_set *set);

/* `corrections` has an entry a joint, and `is_free` one a part. A free garment that was clear and
 * has hardly moved is not measured again: its quadratic still holds. */
void energy_measure(energy_meter *meter, look *at, const spatial *corrections, const bool *is_free,
                    const energy_settings *settings);
