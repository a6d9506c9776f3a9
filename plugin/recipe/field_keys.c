#include "recipe/field_keys.h"

#define FIELD(field, kind) KEY(field_settings, field, kind)

/* clang-format off */
#define PLAIN_TYPES                                                                                \
    {"noise", .help = "Holes that open everywhere at once."},                                      \
    {"sweep", .help = "From 0 to 1 across the bind pose, along `direction`."},                     \
    {"sphere", .help = "From 0 at `center` to 1 at `radius`."},                                    \
    {"texture", .help = "The red channel of an image, as stored, by UV."}

#define PLAIN_ROWS                                                                                 \
    {FIELD(coordinates, KIND_CHOICE), "\"position\"", .choices = coordinates,                      \
     .when = "noise sweep sphere", .help = "What the value is worked out from."},                  \
    {FIELD(invert, KIND_BOOLEAN), "false", .help = "Takes 1 minus the value."},                    \
    {FIELD(scale, KIND_NUMBER), NULL, "1/m", RANGE(1e-6, 1e6), .when = "noise",                    \
     .help = "Noise cells in a metre, or in a unit of UV. The default is 8 across the surface."},  \
    {FIELD(octaves, KIND_INTEGER), "3", RANGE(1, 8), .when = "noise",                              \
     .help = "Layers of ever finer detail."},                                                      \
    {FIELD(seed, KIND_INTEGER), "0", RANGE(0, 4294967295.0), .when = "noise",                      \
     .help = "Picks the pattern."},                                                                \
    {FIELD(direction, KIND_VECTOR), "[0, 1, 0]", .when = "sweep",                                  \
     .help = "The way that the edge travels."},                                                    \
    {FIELD(center, KIND_VECTOR), NULL, "m", .when = "sphere",                                      \
     .help = "Where the hole opens. The default is the middle of the bind pose."},                 \
    {FIELD(radius, KIND_NUMBER), NULL, "m", RANGE(1e-6, 1e6), .when = "sphere",                    \
     .help = "Where the value reaches 1. The default is at the farthest vertex."},                 \
    {FIELD(file, KIND_TEXT), .when = "texture",                                                    \
     .help = "A PNG or JPEG file, beside the recipe."}
/* clang-format on */

/* In the order of field_type and field_coordinates. */
static const choice layer_types[] = {PLAIN_TYPES, {0}};
static const choice types[] = {PLAIN_TYPES, {"blend", .help = "A weighted mean of `layers`."}, {0}};
static const choice coordinates[] = {
    {"position", .help = "The point's place in the bind pose, in component space."},
    {"uv", .help = "The point (u, v, 0), with v = 0 at the top."},
    {0},
};

static const parameter layer_rows[] = {
    {FIELD(type, KIND_CHOICE), "\"noise\"", .choices = layer_types, .help = "The pattern."},
    {FIELD(weight, KIND_NUMBER), "1", RANGE(1e-6, 1e6), .help = "Its share of the blend."},
    PLAIN_ROWS,
};

static const parameter_group layer_group = GROUP(field_settings, layer_rows);

static const parameter rows[] = {
    {FIELD(type, KIND_CHOICE), "\"noise\"", .choices = types, .help = "The pattern."},
    PLAIN_ROWS,
    {FIELD(layers, KIND_OBJECT), .list = true, .group = &layer_group, .when = "blend",
     .help = "The fields to blend. A sweep with a little noise gives a ragged edge."},
};

const parameter_group field_group = GROUP(field_settings, rows);
