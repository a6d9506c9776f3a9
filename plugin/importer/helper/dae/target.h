/* What COLLADA channels drive: the transform elements of a node, or the weights of a morph. Both
 * are a row of numbers, and a channel overwrites a run of them. */
#pragma once

#include "importer/helper/dae/curve.h"

typedef struct dae_channel {
    dae_curve curve;
    size_t offset; /* of its first number in the row */
    bool is_angle;
    struct dae_channel *next; /* an earlier one, which wins where they overlap */
} dae_channel;

typedef enum dae_element { DAE_TRANSLATE, DAE_ROTATE, DAE_SCALE, DAE_MATRIX } dae_element;

typedef struct dae_target {
    bool is_morph;
    size_t element_count;
    dae_element *elements;
    size_t width;
    double *rest; /* the row where nothing drives it */
    dae_channel *channels;
} dae_target;

/* The target of a <node> or a <morph>, made when it is first asked for. */
dae_target *dae_target_of(const dae_document *document, xmlNode *element);

/* Adds a <channel> to the target that it names. Others, such as a material's, are skipped. */
bool dae_bind_channel(const dae_document *document, const xmlNode *channel, fln_error *error);

/* The row at `time`, in `row`. */
void dae_target_sample(const dae_target *target, double time, double *row);
/* The transform that a node's row of numbers composes to. */
fln_transform dae_target_transform(const dae_target *target, const double *row);
