#include "recipe/chain_keys.h"

#include "recipe/chain_presets.h"

#define PIN(field, kind) KEYED(pin_settings, field, kind)
#define SYNC(field, kind) KEYED(sync_settings, field, kind)
#define FORCE(field, kind) KEYED(chain_force_settings, field, kind)
#define MULTIPLIER(field) KEY(multiplier_settings, field, KIND_KEYS), "1"
#define LIMIT(field, kind) KEYED(limit_settings, field, kind)
#define JOINT(field, kind) KEYED(joint_settings, field, kind)
#define CHAIN(field, kind) KEYED(chain_settings, field, kind)

static const parameter pin_rows[] = {
    {PIN(joint, KIND_BONE),
     .help = "The bone of the chain whose origin is held. The default is the chain's far end."},
    {PIN(bone, KIND_BONE),
     .help = "The bone that holds it. With no bone and no `point`, it stays where it is animated."},
    {PIN(offset, KIND_VECTOR), "[0, 0, 0]", "m", RANGE(-1e6, 1e6),
     .help = "Where it is held, along that bone's normalised axes."},
    {PIN(point, KIND_VECTOR), NULL, "m", RANGE(-1e6, 1e6),
     .help = "In place of `bone`: where it is held in component space."},
    {PIN(weight, KIND_NUMBER), "1", RANGE(0, 1),
     .help = "0 lets go and 1 holds fast. In between the joint is drawn toward the place."},
};
static const parameter_group pin_group = GROUP(pin_settings, pin_rows);

static const parameter sync_rows[] = {
    {SYNC(bone, KIND_BONE), .required = true,
     .help = "The bone to follow, such as a knee. Its offset from rest shifts the chain's target."},
    {SYNC(amount, KIND_CURVED), "0.5", RANGE(0, 4),
     .help = "The share of that offset that the tip's target takes. The root's takes none."},
    {SYNC(range, KIND_NUMBER), "0", "m", RANGE(0, 1e6),
     .help = "The effect fades out at this distance from the bone. 0: it never fades."},
    {SYNC(positive, KIND_VECTOR), "[1, 1, 1]", RANGE(-4, 4),
     .help = "Multiplies an offset toward +X, +Y and +Z. The axes are the character's at rest, and "
             "turn with the bone that the chain hangs from."},
    {SYNC(negative, KIND_VECTOR), "[1, 1, 1]", RANGE(-4, 4),
     .help = "The same toward -X, -Y and -Z. A 0 in only one of the two makes that axis one-way."},
};
static const parameter_group sync_group = GROUP(sync_settings, sync_rows);

static const choice force_spaces[] = {
    [CHAIN_SPACE_COMPONENT] = {"component", .help = "The character's own axes."},
    [CHAIN_SPACE_WORLD] = {"world", .help = "The world's axes, as for `gravity`."},
    [CHAIN_SPACE_BONE] = {"bone",
                          .help = "The normalised axes of each bone that it pushes, as animated."},
    {0},
};

static const parameter force_rows[] = {
    {FORCE(acceleration, KIND_VECTOR), "[0, 0, 0]", "m/s²", RANGE(-1e6, 1e6),
     .help = "What it gives to the far end of each bone."},
    {FORCE(space, KIND_CHOICE), "\"world\"", .choices = force_spaces,
     .help = "The axes of `acceleration`."},
    {FORCE(amount, KIND_CURVED), "1", RANGE(-100, 100), .help = "Multiplies it along the chain."},
    {FORCE(bones, KIND_BONE), .list = true,
     .help = "The bones that it pushes. With none listed, it pushes all."},
    {FORCE(ignore_bones, KIND_BONE), .list = true, .help = "The bones that it does not push."},
};
static const parameter_group force_group = GROUP(chain_force_settings, force_rows);

static const parameter multiplier_rows[] = {
    {MULTIPLIER(weight), RANGE(0, 1), .help = "Multiplies `weight`."},
    {MULTIPLIER(damping), RANGE(0, 100), .help = "Multiplies `damping` or `drag`."},
    {MULTIPLIER(stiffness), RANGE(0, 100), .help = "Multiplies `stiffness` or `stiffness_force`."},
    {MULTIPLIER(gravity), RANGE(-100, 100), .help = "Multiplies `gravity` or `gravity_power`."},
    {MULTIPLIER(wind), RANGE(0, 100), .help = "Multiplies `wind`."},
    {MULTIPLIER(forces), RANGE(-100, 100), .help = "Multiplies `forces`."},
};
static const parameter_group multiplier_group = GROUP(multiplier_settings, multiplier_rows);

static const choice limit_types[] = {
    [JOINT_LIMIT_CONE] = {"cone", .help = "The bone stays within `angle` of the limit's Y."},
    [JOINT_LIMIT_HINGE] = {"hinge", .help = "It turns only about the limit's X, by up to `angle`."},
    [JOINT_LIMIT_SPHERICAL] = {"spherical",
                               .help = "It has one limit about X and another toward X."},
    {0},
};

static const parameter limit_rows[] = {
    {LIMIT(type, KIND_CHOICE), "\"cone\"", .choices = limit_types, .help = "The limit's shape."},
    {LIMIT(angle, KIND_NUMBER), "180", "degrees", RANGE(0, 180), .when = "cone hinge",
     .help = "The greatest swing."},
    {LIMIT(pitch, KIND_NUMBER), "180", "degrees", RANGE(0, 180), .when = "spherical",
     .help = "The greatest turn about the limit's X."},
    {LIMIT(yaw, KIND_NUMBER), "90", "degrees", RANGE(0, 90), .when = "spherical",
     .help = "The greatest swing toward the limit's X."},
    {LIMIT(rotation, KIND_VECTOR), "[0, 0, 0]", "degrees",
     .help =
         "Turns the limit about its fixed X, then Y, then Z. Unturned, its axes are the bone's, "
         "swung by the shortest arc until Y points at the tail."},
};
static const parameter_group limit_group = GROUP(limit_settings, limit_rows);

static const parameter joint_rows[] = {
    {JOINT(bone, KIND_BONE), .required = true, .help = "The bone that turns."},
    {JOINT(stiffness_force, KIND_NUMBER), NULL, "m/s", RANGE(0, 1e6),
     .help = "Replaces the chain's."},
    {JOINT(drag, KIND_NUMBER), RANGE(0, 1), .help = "Replaces the chain's."},
    {JOINT(gravity_power, KIND_NUMBER), NULL, "m/s", RANGE(-1e6, 1e6),
     .help = "Replaces the chain's."},
    {JOINT(gravity_direction, KIND_VECTOR), RANGE(-1e3, 1e3), .help = "Replaces the chain's."},
    {JOINT(radius, KIND_NUMBER), NULL, "m", RANGE(0, 1e6),
     .help = "Replaces the chain's, at this bone's tail."},
    {JOINT(tail, KIND_VECTOR), NULL, "m", RANGE(-1e6, 1e6),
     .help = "The point that swings, along the bone's normalised axes. The default is its first "
             "child in the chain."},
    {JOINT(rigid, KIND_BOOLEAN), "false", .help = "The bone does not turn; it is only carried."},
    {JOINT(limit, KIND_OBJECT), .group = &limit_group,
     .help = "How far the bone may swing from its rest direction, as in VRMC_springBone_limit."},
};
static const parameter_group joint_group = GROUP(joint_settings, joint_rows);

static const choice models[] = {
    {"pose", .help = "Points are pulled toward the animated pose, and whole bones collide."},
    {"vrm", "The spring bones of VRM 0.x and 1.0.", "{\"radius\": 0}"},
    {0},
};

static const choice spaces[] = {
    {"component", .help = "The character's own space. World damping sets how much of the "
                          "character's motion in the world is felt; the `vrm` model feels it all."},
    {"world", .help = "All of the character's motion in the world is felt."},
    {"bone", .help = "The space of `base_bone`. World damping sets how much of that bone's motion "
                     "is felt; the `vrm` model feels none, as with VRM's `center`."},
    {0},
};

static const parameter rows[] = {
    {CHAIN(name, KIND_TEXT),
     .help = "What pointers, `links` and `meets` call it, as in /chains/hair/damping."},
    {CHAIN(root, KIND_BONE), .required = true,
     .help = "The bone that the chain hangs from. All its descendants swing. With * or ?, each "
             "topmost bone that matches is the root of a chain."},
    {CHAIN(mirror, KIND_BOOLEAN), "false",
     .help = "Adds the chain of the other side, with its bones and directions mirrored."},
    {CHAIN(exclude, KIND_BONE), .list = true,
     .help = "Bones to leave animated, each with everything below it."},
    {CHAIN(model, KIND_CHOICE), "\"pose\"", .choices = models, .help = "How the chain moves."},
    {CHAIN(preset, KIND_CHOICE), "\"none\"", .choices = chain_presets, .when = "pose",
     .help = "Tuned defaults for the keys that are left out."},
    {CHAIN(reversed, KIND_BOOLEAN), "false", .when = "pose",
     .help = "The bones run from the free end to the body, as in a Rigify tail. The chain hangs "
             "from its far end, where its curves start, and `root` swings."},
    {CHAIN(weight, KIND_CURVED), "1", RANGE(0, 3),
     .help = "Blends the output from the animated pose (0) to the simulated one (1). More "
             "exaggerates the swing, as far as the colliders allow."},
    {CHAIN(freeze, KIND_NUMBER), "0", RANGE(0, 1),
     .help = "At 1 the chain keeps its shape, and is carried by the bone that it hangs from."},

    {CHAIN(damping, KIND_CURVED), "0.1", RANGE(0, 1), .when = "pose",
     .help = "The share of its speed that a point loses in each step."},
    {CHAIN(stiffness, KIND_CURVED), "0.05", RANGE(0, 1), .when = "pose",
     .help = "The share of the way back to the animated pose that a point goes in each step."},
    {CHAIN(gravity, KIND_VECTOR), "[0, 0, 0]", "m/s²", RANGE(-1e6, 1e6), .when = "pose",
     .help = "Acceleration in world space."},
    {CHAIN(keep_shape, KIND_NUMBER), "0", RANGE(0, 1), .when = "pose",
     .help = "The share of gravity that the modelled shape already shows. At 1 the rest pose does "
             "not sag, and gravity acts only as the bones tilt."},
    {CHAIN(wind, KIND_CURVED), "1", RANGE(0, 100), .help = "How much the chain feels the wind."},
    {CHAIN(forces, KIND_OBJECT), .list = true, .group = &force_group, .when = "pose",
     .help = "Further forces, on all of the chain's bones or on some."},
    {CHAIN(mass, KIND_CURVED), "1", RANGE(0.1, 10), .when = "pose",
     .help = "A heavier point gives less to `stiffness`, `damping` and wind, and pulls lighter "
             "ones along."},

    {CHAIN(stretch, KIND_CURVED), "0", RANGE(0, 1), .when = "pose",
     .help = "How easily a bone lengthens and shortens, from half to twice its length. 0 is rigid. "
             "The bones get scale keys."},
    {CHAIN(squash, KIND_NUMBER), "0", RANGE(0, 1), .when = "pose",
     .help = "How much a bone thins as it stretches. At 1 it keeps its volume."},
    {CHAIN(twist, KIND_CURVED), "0", RANGE(0, 1), .when = "pose",
     .help = "How easily a bone lags about its own axis, up to 90 degrees. 0 is rigid."},
    {CHAIN(bounce, KIND_BOOLEAN), "false", .when = "pose",
     .help = "The root moves too, on a spring to its animated place, as a belly or a cheek does. "
             "It gets translation keys."},
    {CHAIN(bounce_limit, KIND_NUMBER), NULL, "m", RANGE(1e-9, 1e6), .when = "pose",
     .help = "The farthest that the root bounces. The default is 2.5% of the rig's size."},

    {CHAIN(stiffness_force, KIND_CURVED), "1", "m/s", RANGE(0, 1e6), .when = "vrm",
     .help = "VRM's `stiffness`: the push toward the rest direction."},
    {CHAIN(drag, KIND_CURVED), "0.5", RANGE(0, 1), .when = "vrm", .help = "VRM's `dragForce`."},
    {CHAIN(gravity_power, KIND_CURVED), "0", "m/s", RANGE(-1e6, 1e6), .when = "vrm",
     .help = "VRM's `gravityPower`."},
    {CHAIN(gravity_direction, KIND_VECTOR), "[0, -1, 0]", RANGE(-1e3, 1e3), .when = "vrm",
     .help = "VRM's `gravityDir`, in world space."},
    {CHAIN(joints, KIND_OBJECT), .list = true, .group = &joint_group, .when = "vrm",
     .help = "Settings for single bones."},

    {CHAIN(radius, KIND_CURVED), NULL, "m", RANGE(0, 1e6),
     .help = "The bones' thickness in collisions. The default is 1% of the rig's size."},
    {CHAIN(colliders, KIND_TEXT), .list = true,
     .help = "The names of the colliders that the chain meets, in order, where * is any text. "
             "An empty list meets none; without the key it meets all."},
    {CHAIN(ignore_colliders, KIND_TEXT), .list = true,
     .help = "The names of the colliders that it does not meet, even if `colliders` has them, "
             "where * is any text."},
    {CHAIN(meets, KIND_TEXT), .list = true, .when = "pose",
     .help = "The names or roots of chains that it collides with, where * is any text. Their links "
             "count too, and one of the two chains need say so."},
    {CHAIN(tip_length, KIND_NUMBER), "0", "m", RANGE(0, 1e6),
     .help = "Adds a point this far past each last bone, so that it turns too."},
    {CHAIN(tip_direction, KIND_VECTOR), "[0, 0, 0]",
     .help = "The way to that point in the last bone's space. Zero: straight on from its parent."},

    {CHAIN(limit_angle, KIND_CURVED), "0", "degrees", RANGE(0, 180), .when = "pose",
     .help = "How far a bone may swing from its animated direction. 0: no limit."},
    {CHAIN(bend_limit, KIND_CURVED), "0", "degrees", RANGE(0, 180), .when = "pose",
     .help = "How much more a bone may swing than its parent has, which stops kinks and whipping "
             "tips. 0: no limit."},
    {CHAIN(hinge_axis, KIND_VECTOR), "[0, 0, 0]", .when = "pose",
     .help = "Each bone swings only in the plane across this axis of its own. Zero: any way."},
    {CHAIN(hinge_min, KIND_NUMBER), "-180", "degrees", RANGE(-180, 180), .when = "pose",
     .help = "The least turn about `hinge_axis`, from the animated direction."},
    {CHAIN(hinge_max, KIND_NUMBER), "180", "degrees", RANGE(-180, 180), .when = "pose",
     .help = "The greatest turn about `hinge_axis`."},
    {CHAIN(pin, KIND_OBJECT), .group = &pin_group, .when = "pose",
     .help = "Ties the chain's far end down too, as for a strap. The chain keeps its limits."},
    {CHAIN(pins, KIND_OBJECT), .list = true, .group = &pin_group,
     .help = "Grab joints of the chain, and hold them to bones or points. As their weight rises, "
             "`limit_angle` and `bend_limit` give way."},
    {CHAIN(sync, KIND_OBJECT), .list = true, .group = &sync_group, .when = "pose",
     .help = "Bones that lead the chain, as a leg leads a skirt."},

    {CHAIN(space, KIND_CHOICE), "\"component\"", .choices = spaces,
     .help = "What the chain's inertia is measured against."},
    {CHAIN(base_bone, KIND_BONE), .help = "The bone of the `bone` space."},
    {CHAIN(world_damping_location, KIND_CURVED), "0.8", RANGE(0, 1), .when = "pose",
     .help = "The share of its space's travel that the chain does not feel."},
    {CHAIN(world_damping_rotation, KIND_CURVED), "0.8", RANGE(0, 1), .when = "pose",
     .help = "The share of its space's turning that the chain does not feel."},
    {CHAIN(over_time, KIND_OBJECT), .group = &multiplier_group,
     .help = "Multipliers keyed over the clip's time."},

    /* Last, so that a mistake in the entry is found there and not in a copy. */
    {CHAIN(more_roots, KIND_VARIANT), .list = true, .group = &chain_group,
     .help = "Further roots or patterns. One that is an object has a `root` and settings of its "
             "own, whose lists add to the entry's."},
};

const parameter_group chain_group = GROUP(chain_settings, rows);
