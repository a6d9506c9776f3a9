/* The top level of a recipe. */
#include "recipe/recipe.h"

#include "base/bounds.h"

static const parameter override_rows[] = {
    {KEY(clip_override, name, KIND_TEXT), .required = true,
     .help = "The clips that it is for, in any case and with or without an exporter's prefix; * "
             "matches any run of characters and ? any one."},
    {KEY(clip_override, set, KIND_EDITS), .required = true,
     .help = "Values by JSON pointer, as for `--set`: {\"/chains/*/damping\": 0.3}. A null removes "
             "the setting."},
};

static const parameter_group override_group = GROUP(clip_override, override_rows);

#define ROOT(field, kind) KEY(recipe_settings, field, kind)

static const parameter rows[] = {
    {"$schema", offsetof(recipe_settings, schema), KIND_TEXT,
     .help = "For editors that complete keys from the output of `flounce schema`."},
    {ROOT(version, KIND_INTEGER), "1", RANGE(1, RECIPE_VERSION),
     .help = "Pins the defaults and what each key means. A later release may improve the motion."},
    {ROOT(checksum, KIND_TEXT),
     .help = "Written by `flounce setup`, which by it knows a recipe that nobody has edited and "
             "that it may replace. It has no other effect."},
    {ROOT(frame_rate, KIND_TIME), NULL, "Hz", RANGE(1, LIMIT_FPS),
     .help = "The rate of times that are written as frames, such as \"20f\". The default is the "
             "clip's own, and 30 in a live host."},
    {ROOT(chains, KIND_OBJECT), .list = true, .group = &chain_group,
     .help = "The bones that swing."},
    {ROOT(colliders, KIND_OBJECT), .list = true, .group = &collider_group,
     .help = "The shapes that chains and particles stay out of."},
    {ROOT(links, KIND_OBJECT), .list = true, .group = &link_group,
     .help = "Ties between neighbouring chains, for skirts and capes."},
    {ROOT(props, KIND_OBJECT), .list = true, .group = &prop_group,
     .help = "Meshes from other files that garments stay out of."},
    {ROOT(partners, KIND_OBJECT), .list = true, .group = &partner_group,
     .help = "Other characters that are baked with this one. Each meets the others' bodies, and is "
             "written to a file of its own."},
    {ROOT(simulation, KIND_OBJECT), .group = &simulation_group, .help = "What all chains share."},
    {ROOT(effects, KIND_OBJECT), .list = true, .group = &effect_group, .counts_from_range = true,
     .help = "The particles."},
    {ROOT(wind, KIND_OBJECT), .group = &wind_group, .help = "The air that blows on both."},
    {ROOT(bake, KIND_OBJECT), .group = &bake_group, .help = "How motion becomes keys."},
    {ROOT(quality, KIND_OBJECT), .group = &quality_group,
     .help = "The limits of the quality report and of `--strict`."},
    {ROOT(preview, KIND_OBJECT), .group = &preview_group, .counts_from_range = true,
     .help = "How previews look."},
    {ROOT(clips, KIND_OBJECT), .list = true, .group = &override_group,
     .help = "Changes for particular clips, applied in order."},
};

const parameter_group recipe_group = GROUP(recipe_settings, rows);
