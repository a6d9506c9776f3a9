#include "recipe/effect_keys.h"

#include "base/text.h"

#define FLOW(field, kind) KEY(flow_settings, field, kind)
#define INFLUENCE(field, kind) KEY(influence_settings, field, kind)
#define PARENT(field, kind) KEY(parent_settings, field, kind)
#define EFFECT(field, kind) KEY(effect_settings, field, kind)
#define EMITTERS "confetti spheres"
#define BALLS "spheres dissolve"

static const parameter flow_rows[] = {
    {FLOW(amount, KIND_VECTOR), "[1, 1, 1]", "m/s", RANGE(-1e4, 1e4),
     .help = "About the top speed. For curl it scales the potential, so [0, 1, 0] swirls in XZ; "
             "for turbulence it scales each axis."},
    {FLOW(scale, KIND_NUMBER), "1", "1/m", RANGE(1e-6, 1e4), .help = "Noise cells in a metre."},
    {FLOW(speed, KIND_NUMBER), "0.1", "Hz", RANGE(0, 30), .help = "How fast the pattern changes."},
    {FLOW(octaves, KIND_INTEGER), "1", RANGE(1, 8),
     .help = "Layers, each twice as fine and half as fast as the last."},
    {FLOW(seed, KIND_INTEGER), "0", RANGE(0, 4294967295.0),
     .help = "Picks the pattern. Effects with the same settings share one flow."},
    {FLOW(loop, KIND_TIME), "0", "s", RANGE(0, 14400),
     .help = "The pattern repeats after this long; 0 for never."},
};

static const parameter_group flow_group = GROUP(flow_settings, flow_rows);

/* clang-format off */
#define INFLUENCE_ROWS                                                                             \
    {INFLUENCE(bone, KIND_BONE),                                                                   \
     .help = "The bone that carries it. Without one it stands in component space."},               \
    {INFLUENCE(position, KIND_VECTOR), "[0, 0, 0]", "m", RANGE(-1e6, 1e6),                         \
     .help = "Its centre, along the bone's normalised axes."},                                     \
    {INFLUENCE(radius, KIND_NUMBER), "0", "m", RANGE(0, 1e6),                                      \
     .help = "It fades to nothing at this distance; 0 reaches everywhere."}
/* clang-format on */

static const parameter attractor_rows[] = {
    INFLUENCE_ROWS,
    {INFLUENCE(strength, KIND_KEYS), "10", "m/s²", RANGE(-1e4, 1e4),
     .help = "The acceleration toward it, keyed from `start`. Below 0 it repels."},
};

static const parameter vortex_rows[] = {
    INFLUENCE_ROWS,
    {INFLUENCE(axis, KIND_VECTOR), "[0, 1, 0]", .help = "The line that particles circle."},
    {INFLUENCE(speed, KIND_KEYS), "2", "m/s", RANGE(-1e4, 1e4),
     .help = "How fast they circle, keyed from `start`: anticlockwise, seen from the axis's tip."},
    {INFLUENCE(core, KIND_NUMBER), "0.1", "m", RANGE(1e-6, 1e6),
     .help = "Nearer to the axis than this, they turn as one body and are pulled no farther."},
    {INFLUENCE(pull, KIND_NUMBER), "0", "m/s", RANGE(-1e4, 1e4),
     .help = "How fast they are drawn to the axis. Below 0 they spread."},
    {INFLUENCE(lift, KIND_NUMBER), "0", "m/s", RANGE(-1e4, 1e4),
     .help = "How fast they are carried along the axis."},
};

static const parameter_group attractor_group = GROUP(influence_settings, attractor_rows);
static const parameter_group vortex_group = GROUP(influence_settings, vortex_rows);

/* In the order of particle_event. */
static const choice events[] = {
    {"death", .help = "Where each of its particles dies."},
    {"collision",
     .help = "Where each first meets a collider. The launch cone is about the normal."},
    {0},
};

static const parameter parent_rows[] = {
    {PARENT(effect, KIND_TEXT), .help = "The name of the effect whose particles bear these."},
    {PARENT(on, KIND_CHOICE), "\"death\"", .choices = events, .help = "When they do."},
    {PARENT(count, KIND_INTEGER), "10", RANGE(0, 4294967295.0), .help = "How many each bears."},
    {PARENT(inherit_color, KIND_NUMBER), "0", RANGE(0, 1),
     .help = "How far a particle's colour tints those that it bears."},
};

static const parameter_group parent_group = GROUP(parent_settings, parent_rows);

/* In the order of effect_type. */
static const choice types[] = {
    {"confetti", "Pieces of paper that glide, tumble and land.",
     "{\"resistance\": 20, \"spread\": 35, \"mass_variation\": 0.25, \"wind_variation\": 0.3, "
     "\"size_variation\": 0.25, \"smoothness\": 0.7, \"metallic\": 0.25, \"palette\": "
     "[\"#ff3b4e\", \"#ff9124\", \"#ffdd2e\", \"#35d46a\", \"#22b8ff\", \"#8f5bff\", "
     "\"#ff6fc4\"]}"},
    {"spheres", .help = "Balls, sparks and dust."},
    {"dissolve", "Sparks born where the character's surface vanishes.",
     "{\"count\": 20000, \"life\": 1.5, \"spread\": 0, \"inherit_velocity\": 1, "
     "\"collide\": false}"},
    {0},
};

/* In the order of effect_space. */
static const choice spaces[] = {
    {"world", .help = "Particles stay behind when the emitter moves."},
    {"local", .help = "Particles move and turn with `bone`, or else with the character."},
    {0},
};

/* In the order of effect_look. */
static const choice looks[] = {
    {"auto", .help = "A liquid if it has `cohesion`, and otherwise solid."},
    {"solid", .help = "Lit spheres."},
    {"sprite", .help = "Soft discs of light that add up."},
    {"streak", .help = "Sprites drawn out along their velocity."},
    {"liquid", .help = "One smooth surface that reflects, refracts and absorbs."},
    {0},
};

static const parameter rows[] = {
    {EFFECT(type, KIND_CHOICE), .required = true, .choices = types, .help = "The kind of effect."},
    {EFFECT(name, KIND_TEXT), .help = "What caches call it. The default is its type."},
    {EFFECT(seed, KIND_INTEGER), "0", RANGE(0, 4294967295.0), .help = "Picks the particles."},

    {EFFECT(count, KIND_INTEGER), "1000", RANGE(0, 4294967295.0),
     .help = "How many particles are born. A recipe may bear 20,000,000 in all."},
    {EFFECT(start, KIND_TIME), "0", "s", .is_instant = true, RANGE(0, 14400),
     .help = "When the first is born. It delays a dissolve's `progress`."},
    {EFFECT(duration, KIND_TIME), "0", "s", RANGE(0, 14400), .when = EMITTERS,
     .help = "Births are spread evenly over this long; 0 is a burst."},
    {EFFECT(rate, KIND_KEYS), NULL, "1/s", RANGE(0, 1e9), .when = EMITTERS,
     .help = "Births a second, keyed from `start`, in place of `count`. It runs for `duration`, "
             "or else to its last key."},
    {EFFECT(bursts, KIND_INTEGER), "1", RANGE(1, 1e6), .when = EMITTERS,
     .help = "How many times the whole emission happens."},
    {EFFECT(burst_interval, KIND_TIME), "1", "s", RANGE(0, 14400), .when = EMITTERS,
     .help = "From the start of one burst to the start of the next."},
    {EFFECT(born_from, KIND_OBJECT), .group = &parent_group, .when = EMITTERS,
     .help = "Another effect's particles become the emitter, and `start` is a delay. Off until it "
             "names an effect."},
    {EFFECT(life, KIND_TIME), "0", "s", RANGE(0, 14400),
     .help = "How long each lives; 0 is for ever. Curves run over the life, or else hold their "
             "start."},
    {EFFECT(life_variation, KIND_NUMBER), "0", RANGE(0, 1),
     .help = "Each life is shorter by up to this share."},

    {EFFECT(bone, KIND_BONE),
     .help = "The bone that carries the emitter. Without one it stands in component space."},
    {EFFECT(space, KIND_CHOICE), "\"world\"", .choices = spaces,
     .help = "The space that particles are simulated in."},
    {EFFECT(position, KIND_VECTOR), "[0, 0, 0]", "m", RANGE(-1e6, 1e6), .when = EMITTERS,
     .help = "The emitter's centre, along the bone's normalised axes."},
    {EFFECT(box, KIND_VECTOR), "[0, 0, 0]", "m", RANGE(0, 1e6), .when = EMITTERS,
     .help = "The full size of the box that particles are born in."},
    {EFFECT(direction, KIND_VECTOR), "[0, 1, 0]", .when = EMITTERS,
     .help = "The axis of the launch cone. A dissolve uses the surface's normal."},
    {EFFECT(spread, KIND_NUMBER), "180", "degrees", RANGE(0, 180),
     .help = "The half-angle of the launch cone; 180 is every way."},
    {EFFECT(speed, KIND_NUMBER), NULL, "m/s", RANGE(0, 1e4),
     .help = "The launch speed. The default is 25 for confetti, 0.5 for spheres and 0 for a "
             "dissolve, beside a character 1.7 m tall, and follows its size."},
    {EFFECT(speed_variation, KIND_NUMBER), "0", RANGE(0, 1),
     .help = "Each launch is slower by up to this share."},
    {EFFECT(inherit_velocity, KIND_NUMBER), "0", RANGE(0, 10),
     .help = "The share of the emitter's or the surface's velocity that a particle starts with."},

    {EFFECT(gravity, KIND_VECTOR), "[0, -9.81, 0]", "m/s²", RANGE(-1e4, 1e4),
     .help = "Acceleration in world space."},
    {EFFECT(force, KIND_VECTOR), "[0, 0, 0]", "m/s²", RANGE(-1e4, 1e4),
     .help = "A further acceleration in world space, times `force_strength`."},
    {EFFECT(force_strength, KIND_CURVED), "1", RANGE(-100, 100),
     .help = "Multiplies `force` over the life."},
    {EFFECT(resistance, KIND_NUMBER), "0", "1/s", RANGE(0, 1e4),
     .help = "Air drag, through which wind acts. Confetti feels it across its face."},
    {EFFECT(mass_variation, KIND_NUMBER), "0", RANGE(0, 0.9),
     .help = "How much more or less each particle feels the air."},
    {EFFECT(wind, KIND_VECTOR), "[0, 0, 0]", "m/s", RANGE(-1e4, 1e4),
     .help = "Added to the recipe's wind, for this effect."},
    {EFFECT(wind_variation, KIND_NUMBER), "0", RANGE(0, 1),
     .help = "How much more or less wind each particle meets."},
    {EFFECT(curl, KIND_OBJECT), .group = &flow_group,
     .help = "A swirling flow that never clumps. Off unless given."},
    {EFFECT(turbulence, KIND_OBJECT), .group = &flow_group,
     .help = "A flow of one Perlin noise on each axis, which gathers particles into wisps. Off "
             "unless given."},
    {EFFECT(attractors, KIND_OBJECT), .list = true, .group = &attractor_group,
     .help = "Points that pull particles in or push them away."},
    {EFFECT(vortices, KIND_OBJECT), .list = true, .group = &vortex_group,
     .help = "Whirls that carry particles about an axis."},
    {EFFECT(cohesion, KIND_NUMBER), "0", RANGE(0, 1), .when = "spheres",
     .help = "Above 0 the spheres are a liquid, one `size` apart. More holds it in rounder drops "
             "and deeper puddles."},
    {EFFECT(viscosity, KIND_NUMBER), "0.05", RANGE(0, 1), .when = "spheres",
     .help = "How thick a liquid is, from water to syrup."},
    {EFFECT(bend, KIND_NUMBER), "0.1", RANGE(0, 1), .when = "confetti",
     .help = "How curved the paper is. It turns the face toward the air."},
    {EFFECT(tumble, KIND_NUMBER), "1", RANGE(0, 10), .when = "confetti",
     .help = "How strongly passing air spins a piece; at 0 pieces rock, level out and sink."},

    {EFFECT(collide, KIND_BOOLEAN), "true", .help = "Whether particles meet colliders."},
    {EFFECT(colliders, KIND_TEXT), .list = true,
     .help = "The names of the colliders to meet, where * is any text. The default is all."},
    {EFFECT(bounce, KIND_NUMBER), "0.4", RANGE(0, 1), .when = BALLS,
     .help = "The share of its approach speed that a particle leaves a collider with."},
    {EFFECT(friction, KIND_NUMBER), "0.1", RANGE(0, 1),
     .help = "The share of its sliding that a touching particle loses in each step, or the "
             "collider's if that is more."},
    {EFFECT(die_on_collision, KIND_BOOLEAN), "false",
     .help = "Whether a particle dies when it first meets a collider."},

    {EFFECT(size, KIND_CURVED), NULL, "m", RANGE(0, 1e6),
     .help = "A sphere's diameter or a piece's length, over the life. The default is 0.03 for "
             "confetti, 0.02 for spheres and 0.008 for a dissolve, beside a character 1.7 m tall, "
             "and follows its size."},
    {EFFECT(size_variation, KIND_NUMBER), "0", RANGE(0, 0.9),
     .help = "How much larger or smaller each particle is."},
    {EFFECT(aspect, KIND_NUMBER), "0.6", RANGE(0.01, 100), .when = "confetti",
     .help = "A piece's width over its length."},
    {EFFECT(palette, KIND_COLOR), "[\"#ffffff\"]", .list = true,
     .help = "Each particle takes one of these colours."},
    {EFFECT(gradient, KIND_COLOR), .list = true,
     .help = "Colours, evenly spaced over the life, that multiply the particle's own."},
    {EFFECT(alpha, KIND_CURVED), "1", RANGE(0, 1), .help = "Opacity over the life."},
    {EFFECT(emission, KIND_CURVED), "0", RANGE(0, 1e4),
     .help = "The light that a particle gives off, as a multiple of its colour, over the life."},
    {EFFECT(smoothness, KIND_NUMBER), "0.5", RANGE(0, 1), .help = "From matt to glossy."},
    {EFFECT(metallic, KIND_NUMBER), "0", RANGE(0, 1), .help = "From paper to foil."},
    {EFFECT(look, KIND_CHOICE), "\"auto\"", .choices = looks, .when = BALLS,
     .help = "How previews draw the particles."},
    {EFFECT(streak, KIND_NUMBER), "0.04", "s", RANGE(0, 10), .when = BALLS,
     .help = "A streak is as long as its particle travels in this time."},
    {EFFECT(clarity, KIND_NUMBER), NULL, "m", RANGE(1e-6, 1e6), .when = BALLS,
     .help = "Light that crosses this much of a liquid takes the particles' colour. Less is "
             "murkier. The default is four times `size`."},
    {EFFECT(refraction, KIND_NUMBER), "1.33", RANGE(1, 3), .when = BALLS,
     .help = "A liquid's index of refraction."},
    {EFFECT(picture, KIND_TEXT), .when = "confetti",
     .help = "A PNG or JPEG file, beside the recipe. Each piece shows it, cut out by its alpha."},
    {EFFECT(mesh, KIND_TEXT), .when = "confetti",
     .help = "A model file, beside the recipe. Each piece is a copy of its meshes."},

    {EFFECT(field, KIND_OBJECT), .group = &field_group, .when = "dissolve",
     .help = "Gives each surface point a value from 0 to 1."},
    {EFFECT(progress, KIND_KEYS), "[[0, 0], [2, 1]]", RANGE(0, 1), .when = "dissolve",
     .help = "The surface is gone where the field is below this. Particles are born where it "
             "first passes, in either direction."},
    {EFFECT(reverse, KIND_BOOLEAN), "false", .when = "dissolve",
     .help = "Runs it backward: particles fly in from `start`, and one `life` later begin to build "
             "the surface."},
    {EFFECT(width, KIND_NUMBER), "0.02", RANGE(1e-4, 1), .when = "dissolve",
     .help = "The width of the glowing edge, in field units."},
    {EFFECT(meshes, KIND_TEXT), .list = true, .when = "dissolve",
     .help = "The names of the meshes that dissolve, where * is any text. The default is all."},
    {EFFECT(surface_color, KIND_NUMBER), "1", RANGE(0, 1), .when = "dissolve",
     .help = "How far the surface's colour tints a particle."},
    {EFFECT(edge_color, KIND_COLOR), "\"#ff9a3c\"", .when = "dissolve",
     .help = "The colour of the edge in previews."},
    {EFFECT(edge_emission, KIND_NUMBER), "6", RANGE(0, 1e4), .when = "dissolve",
     .help = "The edge's light, as a multiple of its colour."},
};

const parameter_group effect_group = GROUP(effect_settings, rows);

const char *effect_type_name(effect_type type)
{
    return types[type].name;
}

const char *effect_name(const effect_settings *settings)
{
    return settings->name ? settings->name : effect_type_name(settings->type);
}

effect_look effect_look_of(const effect_settings *settings)
{
    if (settings->type != EFFECT_CONFETTI && settings->look != LOOK_AUTO) {
        return (effect_look)settings->look;
    }
    return settings->type == EFFECT_SPHERES && settings->cohesion > 0 ? LOOK_LIQUID : LOOK_SOLID;
}

bool effect_chooses(const name_list *patterns, const char *name)
{
    bool chosen = patterns->count == 0;
    for (uint32_t i = 0; i < patterns->count; i++) {
        chosen |= text_matches(patterns->items[i], name);
    }
    return chosen;
}
