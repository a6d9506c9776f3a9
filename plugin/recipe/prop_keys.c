#include "recipe/prop_keys.h"

#include "base/bounds.h"

#define PROP(field, kind) KEY(prop_settings, field, kind)

/* clang-format off */
#define NAMING_ROWS                                                                                \
    {PROP(file, KIND_TEXT), .required = true,                                                      \
     .help = "A model in any format that Flounce reads, beside the recipe."},                      \
    {PROP(name, KIND_TEXT),                                                                        \
     .help = "What the report and `ignore_colliders` call it. Default: its file's name, without "  \
             "the extension."}

#define PLACING_ROWS                                                                               \
    {PROP(offset, KIND_VECTOR), "[0, 0, 0]", "m", .help = "Where its file's origin goes."},        \
    {PROP(rotation, KIND_VECTOR), "[0, 0, 0]", "degrees",                                          \
     .help = "Its turn about the fixed X, then Y, then Z."},                                       \
    {PROP(scale, KIND_NUMBER), "1", RANGE(1e-6, 1e6), .help = "Multiplies its size."},             \
    {PROP(friction, KIND_NUMBER), "0.2", RANGE(0, 1),                                              \
     .help = "The share of its sliding that a touching point loses in each step."},                \
    {PROP(show, KIND_BOOLEAN), "true", .help = "Whether previews draw it."}
/* clang-format on */

static const parameter prop_rows[] = {
    NAMING_ROWS,
    {PROP(bone, KIND_BONE),
     .help = "The character's bone that carries it, along whose normalised axes it is then placed. "
             "Without one it stands in the world."},
    PLACING_ROWS,
    {PROP(clip, KIND_TEXT),
     .help = "The clip of its file that it plays; \"\": none. Default: the one named as the "
             "character's clip, or else its first."},
    {PROP(delay, KIND_TIME), "0", "s", RANGE(-LIMIT_DURATION_SECONDS, LIMIT_DURATION_SECONDS),
     .is_instant = true, .help = "The time in the character's clip at which that clip starts."},
    {PROP(loop, KIND_BOOLEAN), "false", .help = "Repeats that clip, rather than holding its ends."},
};

static const parameter partner_rows[] = {
    NAMING_ROWS,
    PLACING_ROWS,
    {PROP(recipe, KIND_TEXT),
     .help = "The partner's own recipe, beside this one. Default: its automatic set-up."},
    {PROP(clips_from, KIND_TEXT),
     .help = "A file whose clips are retargeted to the partner, and take the place of its own."},
    {PROP(clip, KIND_TEXT),
     .help = "The clip that it plays. Default: the one named as the character's clip; or else its "
             "only one; or else the character's, retargeted."},
};

const parameter_group prop_group = GROUP(prop_settings, prop_rows);
const parameter_group partner_group = GROUP(prop_settings, partner_rows);
