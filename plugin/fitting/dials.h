/* The numbers of a chain that a fit may change, each called a dial, and their place in its JSON. */
#pragma once

#include "base/json.h"

enum { MOST_DIALS = 15, MOST_STOPS = 7, MOST_DIGITS = 4 };

/* A setting with a curve has up to three dials, in this order. */
typedef enum dial_role {
    DIAL_ROOT,   /* its value at the root */
    DIAL_TIP,    /* its value at the tip, over that at the root */
    DIAL_MIDDLE, /* its value half way, over the mean of those two */
    DIAL_UP      /* the Y of a vector */
} dial_role;

typedef struct dial {
    const char *key;
    dial_role role;
    double minimum;
    double maximum;
    /* The search moves a dial by ratios above this size, and by differences below it. */
    double unit;
    bool is_main;     /* it sets most of the look, so it is fitted first */
    bool zero_is_off; /* so that 0 is far from the small values */
    /* Values that small steps may not lead to, such as a limit that starts to act. */
    uint32_t stop_count;
    double stops[MOST_STOPS];
    double
        typed_step; /* it is mostly typed as a multiple of this; 0 for the main dials and shapes */
} dial;

/* NaN for a dial that must be left alone, as a keyed setting must. */
typedef struct dial_values {
    double of[MOST_DIALS];
} dial_values;

typedef struct dial_set {
    uint32_t count;
    const dial *dials;
} dial_set;

dial_set dials_of_model(uint32_t model);
/* Whether it bends the curve of the setting before it. */
bool dial_is_shape(const dial *chosen);

/* `in_force` is a chain with its defaults filled in. */
dial_values dials_read(const dial_set *set, const json_t *in_force);
bool dials_are_equal(const dial_values *first, const dial_values *second);
/* The main settings of `values`, with their curves, and the rest of `others`. */
dial_values dials_main_only(const dial_set *set, const dial_values *values,
                            const dial_values *others);
/* Sets the keys of `chain` whose dials differ from those of `in_force`. False if memory ran out. */
bool dials_write(const dial_set *set, const dial_values *values, const json_t *in_force,
                 json_t *chain);

double round_to_digits(double value, int digits);
/* The significant ones, up to MOST_DIGITS. */
int digits_in(double value);
