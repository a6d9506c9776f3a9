#include "recipe/bake_keys.h"

#include "base/bounds.h"

#define BAKE(field, kind) KEY(bake_settings, field, kind)
#define QUALITY(field, kind) KEY(quality_settings, field, kind)

static const choice loops[] = {
    [LOOP_AUTO] = {.name = "auto", .help = "Closes cycles, and plays other clips once."},
    [LOOP_ON] = {.name = "on", .help = "Closes the clip whatever its ends look like."},
    [LOOP_OFF] = {.name = "off", .help = "Plays the clip once."},
    {0},
};

static const choice targets[] = {
    [INTO_AUTO] = {.name = "auto",
                   .help =
                       "The clip's file, if all clips come from one FBX file of the character's "
                       "own skeleton; otherwise the character's."},
    [INTO_CHARACTER] = {.name = "character",
                        .help = "The character's file gains a take for each clip."},
    [INTO_CLIP] = {.name = "clip", .help = "The clip's file gains the simulated bones' curves."},
    {0},
};

static const parameter bake_rows[] = {
    {BAKE(fps, KIND_TIME), "0", "Hz", RANGE(0, LIMIT_FPS),
     .help = "Keys a second. 0 is the source's rate, or 30 if it has none. It never changes the "
             "motion."},
    {BAKE(range, KIND_TIME), .unit = "frames", RANGE(-1e9, 1e9), .list = true,
     .help = "The first and last frame to simulate, as the clip's file numbers them: [10, 40]. "
             "Other frames keep their own motion. Default: the whole clip."},
    {BAKE(loop, KIND_CHOICE), "\"auto\"", .choices = loops,
     .help = "Whether the chains end as they began, in position and speed."},
    {BAKE(lead_in, KIND_TIME), .unit = "s", RANGE(0, 60),
     .help = "Time before the clip in which the limbs move from rest to the first pose, taking the "
             "chains along; 0: none. Default: 1 s where the chains would start tangled."},
    {BAKE(warm_up, KIND_TIME), "0", "s", RANGE(0, 600),
     .help = "How long the first pose is held before the clip starts, so that chains hang."},
    {BAKE(start_from, KIND_TEXT), .help = "A clip on whose last pose, and with whose speed, the "
                                          "chains start. Set it in a per-clip override."},
    {BAKE(cuts, KIND_TIME), .unit = "s", .is_instant = true, RANGE(0, LIMIT_DURATION_SECONDS),
     .list = true,
     .help = "Times of first frames after a cut. Chains are carried across, not flung."},
    {BAKE(cut_distance, KIND_NUMBER), .unit = "m", RANGE(0, 1e9),
     .help = "A lone jump this far in one frame is a cut; 0: never. Default: half the rig's size."},
    {BAKE(cut_angle, KIND_NUMBER), "90", "degrees", RANGE(0, 180),
     .help = "A lone turn this far in one frame is a cut; 0: never."},
    {BAKE(clean_up, KIND_BOOLEAN), "true",
     .help = "After the simulation, moves the bones of `pose` chains until the meshes are clear. "
             "Without it, a bake is a draft."},
    {BAKE(clean_up_shift, KIND_NUMBER), .unit = "m", RANGE(0, 1e9),
     .help = "How far the clean-up may move a bone against its parent; 0: it only turns bones. "
             "Default: 6 cm, scaled for characters under 1.6 m or over 4 m; and 0 for the bones of "
             "an FBX that Blender would connect."},
    {BAKE(contact_keys, KIND_BOOLEAN), "false",
     .help = "Adds keys between frames where interpolation would cut into a collider, or where an "
             "FBX curve would leave the motion. Engines that resample drop them."},
    {BAKE(reduce, KIND_NUMBER), "0", "m", RANGE(0, 1e9),
     .help = "Drops keys while no joint or tip moves by more than this; 0 keeps them all."},
    {BAKE(animation_only, KIND_BOOLEAN), "false",
     .help = "Writes the skeleton and the baked clips, with no mesh. For the whole file."},
    {BAKE(keep_springs, KIND_BOOLEAN), "false",
     .help = "Leaves a VRM's springs on the baked bones, so that players swing them on top of the "
             "keys. For the whole file."},
    {BAKE(into, KIND_CHOICE), "\"auto\"", .choices = targets,
     .help = "Which file an FBX output patches, for clips from other files. For the whole file."},
};

static const parameter quality_rows[] = {
    {QUALITY(clipping, KIND_NUMBER), "0.1", "m", RANGE(1e-9, 1e9),
     .help = "How long, in one frame, the visible lines may be along which garments pass through "
             "other things, as on a character 1.6 m tall."},
    {QUALITY(penetration, KIND_NUMBER), .unit = "m", RANGE(1e-9, 1e9),
     .help = "How deep a bone or link may lie in a collider on a frame. Default: 1 mm, scaled for "
             "rigs under "
             "0.25 m or over 4 m."},
    {QUALITY(penetration_between, KIND_NUMBER), .unit = "m", RANGE(1e-9, 1e9),
     .help =
         "The same between frames. Default: 5% of the character's size; with `contact_keys`, as "
         "`penetration`."},
    {QUALITY(seam_angle, KIND_NUMBER), "0.01", "degrees", RANGE(1e-6, 180),
     .help = "How far a loop's last key may be from its first."},
    {QUALITY(seam_kick, KIND_NUMBER), "1.5", RANGE(1e-6, 1e9),
     .help = "The acceleration of a chain's end at a loop's seam, over the greatest inside."},
    {QUALITY(jitter, KIND_NUMBER), "2", "degrees", RANGE(1e-6, 180),
     .help = "How far a bone may shake back and forth on successive frames."},
    {QUALITY(flip, KIND_NUMBER), "120", "degrees", RANGE(1e-6, 180),
     .help = "How far the simulation may turn a bone from one frame to the next."},
    {QUALITY(stretch, KIND_NUMBER), "0.02", RANGE(1e-9, 1e9),
     .help =
         "By what share a bone's length may differ from those that its chain's `stretch` allows."},
};

const parameter_group bake_group = GROUP(bake_settings, bake_rows);
const parameter_group quality_group = GROUP(quality_settings, quality_rows);
