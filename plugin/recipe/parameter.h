/* The parameter table. One row gives a recipe key its type, unit, default, range and help, and
 * parsing, checking, the JSON Schema and docs/recipe.md all come from the rows. */
#pragma once

#include "recipe/curve.h"

#include <stdbool.h>
#include <stddef.h>

/* Each kind, with the C type that it is decoded into. */
typedef enum parameter_kind {
    KIND_BOOLEAN, /* bool */
    KIND_INTEGER, /* uint32_t */
    KIND_NUMBER,  /* float */
    KIND_TIME,    /* double */
    KIND_VECTOR,  /* float[3] */
    KIND_COLOR,   /* float[4], linear RGBA; written as sRGB "#rrggbb[aa]" or linear numbers */
    KIND_TEXT,    /* const char * */
    KIND_BONE,    /* const char * */
    KIND_CHOICE,  /* uint32_t, an index into `choices` */
    KIND_CURVED,  /* curved: a number, or {"value", "curve"} over a rate from 0 to 1 */
    KIND_KEYS,    /* curve: a number, or [[time, value], ...] */
    KIND_EDITS,   /* const json_t *: {"/json/pointer": value, ...}; NULL if absent */
    KIND_VARIANT, /* variant: see variants.h */
    KIND_OBJECT   /* the struct that `group` describes */
} parameter_kind;

/* A parameter marked `list` is decoded into one of these. */
#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        uint32_t count;                                                                            \
        type const *items;                                                                         \
    }

typedef LIST_OF(const char *) name_list;

/* The first member of every group's struct. */
typedef struct recipe_place {
    const char *path;               /* JSON pointer, for messages */
    bool given;                     /* false for an object that the recipe leaves out */
    const struct keyed_value *keys; /* of its members: see keys.h */
} recipe_place;

typedef struct variant {
    recipe_place place;
    const char *root;
    const void *settings; /* its own, or else the struct that lists it */
} variant;

typedef struct choice {
    const char *name;
    const char *help;
    const char *defaults; /* a JSON object: other defaults for the keys beside this one */
} choice;

typedef struct parameter {
    const char *key;
    size_t offset;
    parameter_kind kind;
    /* The default, as JSON. Without one, numbers and vectors are NaN, for the engine to fill in as
     * `help` describes; text is NULL, lists are empty, and the rest is zero. */
    const char *fallback;
    const char *unit;
    const char *help;
    double minimum; /* for each number in the value; both 0: any finite number up to 1e9 */
    double maximum;
    bool required;
    bool list;
    bool keyed;      /* a number, vector or curved value may be [[time, value], ...]: see keys.h */
    bool is_instant; /* a time that says when, not how long */
    bool counts_from_range; /* the times in this object start at the first frame that is played */
    const char *when;       /* the choices that use it, such as "sphere capsule" */
    const choice *choices;  /* ends with a NULL name */
    const struct parameter_group *group; /* for KIND_OBJECT and KIND_VARIANT */
} parameter;

typedef struct parameter_group {
    const parameter *parameters;
    size_t count;
    size_t size; /* of the struct */
} parameter_group;

/* Starts a row whose key is the name of its field. */
#define KEY(type, field, kind_) .key = #field, .offset = offsetof(type, field), .kind = (kind_)
/* The same for a row that takes keys if its kind can. */
#define KEYED(type, field, kind_)                                                                  \
    .keyed = (kind_) == KIND_NUMBER || (kind_) == KIND_VECTOR || (kind_) == KIND_CURVED,           \
    KEY(type, field, kind_)
#define RANGE(low, high) .minimum = (low), .maximum = (high)
#define GROUP(type, rows)                                                                          \
    {                                                                                              \
        rows, sizeof(rows) / sizeof((rows)[0]), sizeof(type)                                       \
    }
