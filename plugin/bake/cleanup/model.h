/* What the clean-up knows of a character, whatever the clip. Constant once it is made. */
#pragma once

#include "geometry/outfit.h"
#include "model/transform.h"

/* A point of a garment that is kept out of the body. */
typedef struct skin_sample {
    float3 shares; /* of its triangle's corners */
    uint32_t triangle;
    float margin; /* the distance to keep, in metres; negative where it is modelled inside */
} skin_sample;

/* An edge that bones can stretch. It stands for those around it. */
typedef struct skin_edge {
    uint32_t vertices[2];
    float length; /* at rest */
} skin_edge;

/* A sample that stays on its side of the limb that the garment is round. */
typedef struct lining {
    float4 middle;  /* of the limb, in its bone's space */
    float4 outward; /* from there to the sample, in the garment's bone's space */
    uint32_t sample;
    int32_t limb;
    int32_t bone;
    float radius; /* of the limb, in metres */
} lining;

/* The way out of a skirt at a sample, in the space of the bone that moves it most. */
typedef struct skirt_side {
    float4 outward;
    int32_t bone;
} skirt_side;

typedef struct garment_model {
    uint32_t sample_count;
    uint32_t first_sample; /* in a count through all garments */
    skin_sample *samples;
    float sample_area; /* square centimetres */
    uint32_t edge_count;
    skin_edge *edges;
    uint32_t lining_count;
    lining *linings;
    skirt_side *sides; /* one a sample; NULL unless it hangs from a person's waist or thighs */
} garment_model;

typedef struct cleanup_model {
    const outfit *worn;
    /* The same parts with fine detail merged. Its body is only the outside, and faces outward. */
    outfit coarse;
    const bool *is_boundary; /* for that body; see geometry/solid.h */
    bool *is_on_forearm;     /* for the same; hands count. NULL if this is no person */
    garment_model *garments; /* one a part */
    uint32_t sample_count;
} cleanup_model;

/* For a point, or for a direction, of the character at rest. */
static inline float4 in_bone_space(const fln_rig *rig, int32_t bone, float3 vector, bool is_point)
{
    matrix inverse = rig->rest_matrices[bone];
    glm_mat4_inv(inverse.columns, inverse.columns);
    vector[3] = is_point;
    return matrix_times(&inverse, vector);
}

static inline float3 skin_sample_place(const skin_sample *sample, const triangle *triangles,
                                       const float3 *points)
{
    const uint32_t *vertices = triangles[sample->triangle].vertices;
    return points[vertices[0]] * sample->shares[0] + points[vertices[1]] * sample->shares[1] +
           points[vertices[2]] * sample->shares[2];
}
