/* Particles as plain arrays in world space: what writers, the renderer and hosts are given. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* The enumerator, the name that hosts use, and the 32-bit values a particle. */
#define PARTICLE_ATTRIBUTES(X)                                                                     \
    X(POSITION, "position", 3)                                                                     \
    X(VELOCITY, "velocity", 3) /* flows included */                                                \
    X(ROTATION, "rotation", 4) /* a piece lies in its own XZ plane, with its length along Z */     \
    X(NORMAL, "normal", 3)     /* its own Y */                                                     \
    X(COLOR, "color", 4)       /* linear RGBA */                                                   \
    X(SIZE, "size", 1)         /* a sphere's diameter or a piece's length */                       \
    X(EMISSION, "emission", 1) /* times the colour */                                              \
    X(AGE, "age", 1)                                                                               \
    X(BIRTH, "birth", 1)                                                                           \
    X(LIFE, "life", 1) /* 0: for ever */                                                           \
    X(EDGE, "edge", 1) /* a dissolve's edge rate at birth; else 0 */                               \
    X(ID, "id", 1)     /* the only one that holds uint32_t and not float */

#define PARTICLE_ENUMERATOR(id, name, width) PARTICLE_##id,
typedef enum particle_attribute {
    PARTICLE_ATTRIBUTES(PARTICLE_ENUMERATOR) PARTICLE_ATTRIBUTE_COUNT
} particle_attribute;

/* A set of attributes is these, joined with |. */
#define PARTICLE_BIT(id) (1U << PARTICLE_##id)

/* In the order of their ids. */
typedef struct particle_arrays {
    uint32_t count;
    float *values[PARTICLE_ATTRIBUTE_COUNT]; /* NULL: not wanted */
} particle_arrays;

const char *particle_attribute_name(particle_attribute attribute);
uint32_t particle_attribute_width(particle_attribute attribute);
/* The error suggests the nearest name. */
bool particle_attribute_find(const char *name, particle_attribute *attribute, fln_error *error);

/* Room for `capacity` particles in each of the `wanted` attributes. */
bool particle_arrays_allocate(arena *memory, uint32_t capacity, uint32_t wanted,
                              particle_arrays *arrays, fln_error *error);

uint32_t particle_id(const particle_arrays *arrays, uint32_t index);
