#include "recipe/chain_presets.h"

/* The text of a JSON object, without an escape at every quotation mark. */
#define JSON(...) #__VA_ARGS__

/* clang-format off */
const choice chain_presets[] = {
    {"none", .help = "The plain defaults."},
    {"hair", "Locks and fringes that sway and keep their style.", JSON({
        "damping": 0.2,
        "stiffness": {"value": 0.1, "curve": [[0, 1], [1, 0.5]]},
        "gravity": [0, -9.81, 0], "keep_shape": 1,
        "limit_angle": {"value": 80, "curve": [[0, 0.5], [1, 1]]}, "bend_limit": 20
    })},
    {"ponytail", "Long, heavy hair that swings wide and follows through.", JSON({
        "damping": {"value": 0.11, "curve": [[0, 1], [1, 1.5]]},
        "stiffness": {"value": 0.07, "curve": [[0, 1], [0.5, 0.2], [1, 0.12]]},
        "gravity": [0, -9.81, 0], "keep_shape": 1,
        "limit_angle": {"value": 90, "curve": [[0, 0.5], [1, 1]]}, "bend_limit": 15
    })},
    {"skirt", "Cloth around the legs. Link its chains in a ring.", JSON({
        "damping": 0.2,
        "stiffness": {"value": 0.13, "curve": [[0, 1], [1, 0.55]]},
        "gravity": [0, -9.81, 0], "keep_shape": 1, "bend_limit": 30
    })},
    {"cape", "A wide sheet that catches the air. Link its chains.", JSON({
        "damping": 0.15,
        "stiffness": {"value": 0.04, "curve": [[0, 1], [1, 0.3]]},
        "gravity": [0, -9.81, 0], "keep_shape": 0.8, "bend_limit": 25
    })},
    {"tail", "A muscular tail that lags behind its animation.", JSON({
        "damping": 0.25,
        "stiffness": {"value": 0.22, "curve": [[0, 1], [1, 0.4]]},
        "limit_angle": {"value": 65, "curve": [[0, 0.4], [1, 1]]}, "bend_limit": 20
    })},
    {"ears", "Short and springy, with a quick bounce.", JSON({
        "damping": 0.15,
        "stiffness": {"value": 0.25, "curve": [[0, 1], [1, 0.6]]},
        "limit_angle": 35
    })},
    {"chest", "Soft mass with a small, quickly fading bounce.", JSON({
        "damping": 0.18, "stiffness": 0.2, "limit_angle": 15
    })},
    {"rope", "Limp and heavy: it hangs wherever gravity takes it.", JSON({
        "damping": 0.08, "stiffness": 0, "gravity": [0, -9.81, 0], "bend_limit": 45,
        "world_damping_location": 0.4, "world_damping_rotation": 0.4
    })},
    {"soft", "Flesh that bounces, stretches and squashes: a belly or a cheek, even of one bone.", JSON({
        "damping": 0.16, "stiffness": 0.14, "limit_angle": 20,
        "bounce": true, "stretch": 0.5, "squash": 1
    })},
    {0},
};
/* clang-format on */
