#include "recipe/collider_keys.h"

#define COLLIDER(field, kind) KEYED(collider_settings, field, kind)

/* In the order of the FLN_SHAPE_ values. */
static const choice shapes[] = {
    {"sphere", .help = "A ball around the offset."},
    {"capsule", .help = "A rod with round ends, centred on the offset, along its own Y."},
    {"plane", .help = "Everything behind an endless plane through the offset."},
    {"box", .help = "A box centred on the offset."},
    {0},
};

static const parameter rows[] = {
    {COLLIDER(shape, KIND_CHOICE), .required = true, .choices = shapes, .help = "The shape."},
    {COLLIDER(name, KIND_TEXT), .help = "What chains, effects and the report call it."},
    {COLLIDER(bone, KIND_BONE),
     .help = "The bone that carries it. Without one it stands in component space."},
    {COLLIDER(offset, KIND_VECTOR), "[0, 0, 0]", "m",
     .help = "Its centre, along the bone's normalised axes."},
    {COLLIDER(rotation, KIND_VECTOR), "[0, 0, 0]", "degrees",
     .help = "Its turn about the bone's fixed X, then Y, then Z."},
    {COLLIDER(radius, KIND_NUMBER), NULL, "m", RANGE(0, 1e6), .when = "sphere capsule",
     .help = "Its radius. The default is 5% of the rig's size."},
    {COLLIDER(end_radius, KIND_NUMBER), NULL, "m", RANGE(0, 1e6), .when = "capsule",
     .help = "The radius at a tapered capsule's +Y end. The default is `radius`."},
    {COLLIDER(length, KIND_NUMBER), NULL, "m", RANGE(0, 1e6), .when = "capsule",
     .help = "Its length without the caps. The default is 10% of the rig's size."},
    {COLLIDER(size, KIND_VECTOR), NULL, "m", RANGE(0, 1e6), .when = "box",
     .help = "Its full size. The default is 10% of the rig's size each way."},
    {COLLIDER(normal, KIND_VECTOR), "[0, 1, 0]", .when = "plane",
     .help = "The direction of the free side, before `rotation`."},
    {COLLIDER(inside, KIND_BOOLEAN), "false", .when = "sphere capsule",
     .help = "Keeps things in rather than out."},
    {COLLIDER(friction, KIND_NUMBER), "0", RANGE(0, 1),
     .help = "The share of its sliding that a touching point loses in each step."},
    {COLLIDER(mirror, KIND_BOOLEAN), "false",
     .help = "Adds a twin, of the same name, on the bone of the other side."},
};

const parameter_group collider_group = GROUP(collider_settings, rows);
