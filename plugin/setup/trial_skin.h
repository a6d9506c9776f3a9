/* The skin that trials measure: simplified, and with each garment triangle put in a group. */
#pragma once

#include "geometry/outfit.h"
#include "setup/trial.h"

/* An edge of a garment, whose motion stands for that of the skin around it. */
typedef struct probe {
    const skinned_surface *surface;
    const uint32_t *vertices;
    uint32_t group;
} probe;

/* In centimetres. */
typedef struct probe_place {
    float3 end;
    float length;
} probe_place;

typedef struct trial_skin {
    outfit worn;
    uint32_t group_count;
    uint32_t **triangle_groups; /* for each garment and triangle */
    bool *arm_triangles;        /* for each of the body */
    uint32_t probe_count;
    probe *probes;
    uint32_t *probe_counts; /* for each group */
} trial_skin;

/* False if memory runs out. */
bool trial_skin_create(trial_skin *skin, const trial_desc *desc, arena *memory);
/* Writes the place of each probe. `placed` are the rig's component-space matrices. */
void trial_skin_read(const trial_skin *skin, const matrix *placed, probe_place *places);
