#include "recipe/simulation_keys.h"

#define SIMULATION(field, kind) KEY(simulation_settings, field, kind)

static const parameter rows[] = {
    {SIMULATION(travel, KIND_VECTOR), "[0, 0, 0]", "m/s", RANGE(-1e4, 1e4),
     .help = "The velocity that an in-place clip stands for, in component space. Chains trail as "
             "if the character really moved."},
    {SIMULATION(teleport_distance, KIND_NUMBER), NULL, "m", RANGE(0, 1e9),
     .help = "A host that moves the character farther in one step has teleported it, and the "
             "chains do not feel it. 0: never. The default is twice the rig's size."},
    {SIMULATION(teleport_angle, KIND_NUMBER), "60", "degrees", RANGE(0, 180),
     .help = "The same for a turn in one step. 0: never."},
};

const parameter_group simulation_group = GROUP(simulation_settings, rows);
