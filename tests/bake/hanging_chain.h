/* The rig that the bake is tested on: five bones of 10 cm that hang from the hips. */
#pragma once

#include "support/test.h"

#include <jansson.h>
#include <math.h>

enum { ROOT, HIPS, LEG, CHAIN, TIP = CHAIN + 5, BONE_COUNT };

#define TURN (2 * M_PI)
/* A recipe with one chain on this rig. Each argument is more members, or "". */
#define RECIPE(chain, others) "{\"chains\": [{\"root\": \"Chain0\"" chain "}]" others "}"
#define PLAYED_ONCE ", \"bake\": {\"loop\": \"off\"}"

typedef struct pose {
    fln_transform bones[BONE_COUNT];
} pose;

/* Changes a pose that starts at rest. */
typedef void (*animation)(double time, fln_transform *bones);

/* Objects from here are released when the test ends. */
const fln_rig *chain_rig(void);
/* Keys every bone on each of `frames` frames. */
const fln_clip *keyed_clip(const char *name, animation animate, uint32_t frames, double fps,
                           uint32_t interpolation);
const fln_clip *clip_at_30(animation animate, uint32_t frames);
const fln_baked *bake_among(const fln_clip *const *clips, uint32_t count, uint32_t wanted,
                            const char *recipe);
const fln_baked *bake(const fln_clip *clip, const char *recipe);
/* The same on a character of that rig with these meshes. */
const fln_baked *bake_dressed(const fln_clip *clip, const fln_mesh *meshes, uint32_t mesh_count,
                              const char *recipe);
/* The clip's item in its quality report. */
const json_t *report_on(const fln_baked *baked);
double finding(const fln_baked *baked, const char *check, const char *member);

pose pose_at(const fln_clip *clip, double time);
pose baked_at(const fln_baked *baked, double time);
fln_clip_desc simulated_tracks(const fln_baked *baked);

void set_rotation(fln_transform *bone, int axis, double degrees);
void joint_position(const pose *posed, int bone, float position[3]);
/* The most that a joint of the chain, or a bone's own rotation, differs: metres, and degrees. */
double joints_apart(pose a, pose b);
double rotations_apart(pose a, pose b);

/* The hips swing in all three axes, twice a second. */
void sway(double time, fln_transform *bones);
void stand_still(double time, fln_transform *bones);
