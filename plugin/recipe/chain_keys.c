#include "recipe/chain_keys.h"

#define CHAIN(field, kind) KEY(chain_settings, field, kind)

static const parameter rows[] = {
    {CHAIN(root, KIND_BONE), .required = true,
     .help = "The bone that the chain hangs from. All its descendants swing."},
    {CHAIN(exclude, KIND_BONE), .list = true,
     .help = "Bones to leave animated, each with everything below it."},
    {CHAIN(damping, KIND_CURVED), "0.1", RANGE(0, 1),
     .help = "The share of its speed that a point loses in each step."},
    {CHAIN(stiffness, KIND_CURVED), "0.05", RANGE(0, 1),
     .help = "The share of the way back to the animated pose that a point goes in each step."},
    {CHAIN(gravity, KIND_VECTOR), "[0, 0, 0]", "m/s²", .help = "Acceleration in world space."},
};

const parameter_group chain_group = GROUP(chain_settings, rows);
