/* Key poses on a mannequin, joined by Catmull-Rom splines and retargeted as any clip is. */
#include "setup/test_motions.h"

#include "model/humanoid.h"
#include "model/transform.h"
#include "retarget/retarget.h"

#include <cglm/bezier.h>

#include <math.h>
#include <string.h>

enum { FPS = 30 };

/* The mannequin stands in a T and faces +Z. Its right side follows its left, mirrored. */
enum { HIPS, SPINE, CHEST, NECK, HEAD, TRUNK_BONES };
enum { THIGH, SHIN, FOOT, TOES, UPPER_ARM, FOREARM, HAND, SIDE_BONES };
enum { BONE_COUNT = TRUNK_BONES + SIDE_COUNT * SIDE_BONES };

static const char *const bone_names[BONE_COUNT] = {
    "Hips",   "Spine", "Chest",      "Neck",       "Head",   "Thigh_L", "Shin_L",
    "Foot_L", "Toe_L", "UpperArm_L", "LowerArm_L", "Hand_L", "Thigh_R", "Shin_R",
    "Foot_R", "Toe_R", "UpperArm_R", "LowerArm_R", "Hand_R"};
/* In metres, from the parent. */
static const float bone_offsets[TRUNK_BONES + SIDE_BONES][3] = {
    {0, 0.95F, 0},      {0, 0.1F, 0},       {0, 0.18F, 0},  {0, 0.22F, 0},
    {0, 0.09F, 0},      {0.09F, -0.04F, 0}, {0, -0.42F, 0}, {0, -0.41F, 0},
    {0, -0.06F, 0.13F}, {0.18F, 0.17F, 0},  {0.27F, 0, 0},  {0.25F, 0, 0}};

/* In degrees, but for LIFT, which is the height of the lower foot in centimetres. A pitch is
 * forward, and a turn is to the left. */
enum { LIFT, HIPS_PITCH, HIPS_TURN, BACK_PITCH, BACK_TURN, HEAD_PITCH, HEAD_TURN, TRUNK_VALUES };
enum { LEG_FORWARD, LEG_OUT, KNEE, ARM_FORWARD, ARM_OUT, ARM_INWARD, ELBOW, WRIST, SIDE_VALUES };
enum { POSE_VALUES = TRUNK_VALUES + SIDE_COUNT * SIDE_VALUES };

typedef struct key_pose {
    uint32_t frames; /* until the next; 0 for the last */
    float values[POSE_VALUES];
} key_pose;

/* clang-format off */
#define STANDING        0,  4,   5,   0, 18, 15,  15,   0
#define ARM_AWAY        0,  4,   5,   0, 45,  0,  10,   0
#define WALK_FRONT     28,  2,   8, -22, 16, 10,  15,  10
#define WALK_STANCE     3,  2,  10,   0, 17, 15,  20,   0
#define WALK_BACK     -16,  2,  20,  20, 15, 20,  35, -10
#define WALK_SWING     22,  2,  60,   0, 17, 15,  20,   0
#define RUN_FRONT      58,  3,  35, -55, 26, 10,  75,  15
#define RUN_STANCE     22,  2,  42, -10, 22, 20,  85,   0
#define RUN_BACK      -25,  3,  55,  38, 18, 35,  95, -15
#define RUN_SWING      35,  3, 115, -10, 22, 20,  85,   0
#define JUMP_CLOSED    14,  2,  28,   0, 16, 10,  10,   0
#define JUMP_OPEN      10, 20,  22,   0, 150, 0,  25,   0
#define KICK           60,  8,  15, -40, 30,  0,  25,  20
#define KICK_STANCE    10,  4,  22,  45, 20, 35,  60, -20
#define BOWING         32,  3,   5,  15, 14, 25,  20,   0
#define CROUCH_FRONT  100, 14, 100,   5, 22, 20,  45,  10
#define CROUCH_BACK    55, 10, 115,  45, 20, 25,  55, -10
#define SITTING        82,  8,  85,  15, 16, 30,  55, -15
#define LUNGE_FRONT    65, 18,  65,  80, 25, 50,  30,  20
#define LUNGE_BACK    -15, 15,  30, -35, 40,  0,  50,   0

static const key_pose walk_and_run[] = {
    { 9, { 0,  0,   0,  0,   0,   0,  0, ARM_AWAY,    ARM_AWAY}},
    {12, { 0,  0,   0,  2,   0,   3,  0, STANDING,    STANDING}},
    { 8, { 0,  0,   0,  2,   0,   3,  0, STANDING,    STANDING}},
    { 8, { 0,  2,  -6,  3,  12,   3, -6, WALK_FRONT,  WALK_BACK}},
    { 8, { 0,  2,   0,  3,   0,   3,  0, WALK_STANCE, WALK_SWING}},
    { 8, { 0,  2,   6,  3, -12,   3,  6, WALK_BACK,   WALK_FRONT}},
    { 7, { 0,  4,   0,  6,   0,   0,  0, WALK_SWING,  WALK_STANCE}},
    { 6, { 8, 10, -10, 10,  28,  -8, -16, RUN_FRONT,  RUN_BACK}},
    { 6, { 0, 10,   0, 14,   0,  -8,  0, RUN_STANCE,  RUN_SWING}},
    { 6, {14, 10,  10, 10, -28, -10, 16, RUN_BACK,    RUN_FRONT}},
    { 6, { 0, 12,   0, 16,   0, -10,  0, RUN_SWING,   RUN_STANCE}},
    { 5, {14, 14, -10, 14,  28, -14, -16, RUN_FRONT,  RUN_BACK}},
    { 5, { 0, 14,   0, 18,   0, -14,  0, RUN_STANCE,  RUN_SWING}},
    { 5, {14, 14,  10, 14, -28, -14, 16, RUN_BACK,    RUN_FRONT}},
    { 0, { 0, 14,   0, 18,   0, -14,  0, RUN_SWING,   RUN_STANCE}},
};

static const key_pose dance_and_bow[] = {
    { 8, { 0,  0,   0,  0,   0,   0,   0, ARM_AWAY,    ARM_AWAY}},
    { 7, { 0,  4,   0,  2,   0,   0,   0, JUMP_CLOSED, JUMP_CLOSED}},
    { 7, {12,  0,   0,  0,   0,   0,   0, ARM_AWAY,    ARM_AWAY}},
    { 7, { 0,  0,   0, -3,   0,  -5,   0, JUMP_OPEN,   JUMP_OPEN}},
    { 7, {12,  0,   0,  0,   0,   0,   0, ARM_AWAY,    ARM_AWAY}},
    {11, { 0,  4,   0,  2,   0,   0,   0, JUMP_CLOSED, JUMP_CLOSED}},
    {14, { 0, -4, -25,  6,  20,   8,  25, KICK,        KICK_STANCE}},
    {14, { 0, -4,  25,  6, -20,   8, -25, KICK_STANCE, KICK}},
    {16, { 0,  0,   0,  2,   0,   0,   0, STANDING,    STANDING}},
    {10, { 0, 30,   0, 28,   0,  18,   0, BOWING,      BOWING}},
    { 0, { 0, 30,   0, 28,   0,  18,   0, BOWING,      BOWING}},
};

static const key_pose crouch_and_sit[] = {
    {12, { 0,  0,   0,  0,   0,   0,   0, ARM_AWAY,     ARM_AWAY}},
    {12, { 0, 10, -40, 12, -20,   0,  35, LUNGE_BACK,   LUNGE_FRONT}},
    {14, { 0, 14,  45, 18,  25,   0, -30, LUNGE_FRONT,  LUNGE_BACK}},
    {18, { 0, 25,   0, 28,   8, -25,   0, CROUCH_FRONT, CROUCH_BACK}},
    {16, { 0, 25,   0, 28,  -8, -25,   0, CROUCH_BACK,  CROUCH_FRONT}},
    {14, { 0, -6,   0, 12,   0,   4,   0, SITTING,      SITTING}},
    { 0, { 0, -6,   0, 12,   0,   4,   0, SITTING,      SITTING}},
};
/* clang-format on */

static const key_pose *const motions[TEST_MOTION_COUNT] = {walk_and_run, dance_and_bow,
                                                           crouch_and_sit};

static int32_t side_bone(int side, int bone)
{
    return TRUNK_BONES + side * SIDE_BONES + bone;
}

static fln_rig *create_mannequin(fln_context *context, fln_error *error)
{
    int32_t parents[BONE_COUNT];
    fln_transform rest[BONE_COUNT];
    for (int32_t bone = 0; bone < BONE_COUNT; bone++) {
        const bool is_right = bone >= side_bone(SIDE_RIGHT, 0);
        const int32_t left = is_right ? bone - SIDE_BONES : bone;
        parents[bone] = left == side_bone(SIDE_LEFT, THIGH)       ? HIPS
                        : left == side_bone(SIDE_LEFT, UPPER_ARM) ? CHEST
                                                                  : bone - 1;
        rest[bone] = TRANSFORM_IDENTITY;
        memcpy(rest[bone].translation, bone_offsets[left], sizeof bone_offsets[left]);
        rest[bone].translation[0] *= is_right ? -1 : 1;
    }
    return rig_create(
        context,
        &(fln_rig_desc){sizeof(fln_rig_desc), BONE_COUNT, "test motion", bone_names, parents, rest},
        error);
}

/* Turns a bone further, about its parent's X, then Y, then Z. */
static void turn(fln_transform *bone, float x, float y, float z)
{
    versor rotation;
    quat_from_degrees((float[]){x, y, z}, rotation);
    quat_multiply(rotation, bone->rotation, bone->rotation);
}

static void pose_side(const float values[SIDE_VALUES], float outward, fln_transform *bones)
{
    turn(&bones[THIGH], 0, 0, outward * values[LEG_OUT]);
    turn(&bones[THIGH], -values[LEG_FORWARD], 0, 0);
    turn(&bones[SHIN], values[KNEE], 0, 0);
    turn(&bones[UPPER_ARM], values[ARM_INWARD], 0, outward * (values[ARM_OUT] - 90));
    turn(&bones[UPPER_ARM], -values[ARM_FORWARD], 0, 0);
    turn(&bones[FOREARM], 0, -outward * values[ELBOW], 0);
    turn(&bones[HAND], 0, 0, -outward * values[WRIST]);
}

static void pose_mannequin(const fln_rig *rig, const float values[POSE_VALUES], fln_transform *pose)
{
    memcpy(pose, rig->rest, BONE_COUNT * sizeof *pose);
    turn(&pose[HIPS], values[HIPS_PITCH], values[HIPS_TURN], 0);
    for (int half = 0; half < 2; half++) {
        turn(&pose[SPINE + half], values[BACK_PITCH] / 2, values[BACK_TURN] / 2, 0);
        turn(&pose[NECK + half], values[HEAD_PITCH] / 2, values[HEAD_TURN] / 2, 0);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        pose_side(&values[TRUNK_VALUES + side * SIDE_VALUES], side == SIDE_LEFT ? 1 : -1,
                  pose + side_bone(side, 0));
    }
    pose[HIPS].translation[1] += values[LIFT] / 100;
}

/* Turns each key's LIFT into the rise of the hips, so that their path is as smooth as the rest. */
static void ground_keys(const fln_rig *rig, key_pose *keys, uint32_t count)
{
    for (key_pose *key = keys; key < keys + count; key++) {
        fln_transform pose[BONE_COUNT];
        matrix placed[BONE_COUNT];
        pose_mannequin(rig, key->values, pose);
        rig_matrices(rig, pose, placed);
        const int32_t ankles[] = {side_bone(SIDE_LEFT, FOOT), side_bone(SIDE_RIGHT, FOOT)};
        const float height =
            fminf(placed[ankles[0]].columns[3][1], placed[ankles[1]].columns[3][1]);
        key->values[LIFT] =
            2 * key->values[LIFT] - 100 * (height - rig->rest_matrices[ankles[0]].columns[3][1]);
    }
}

static void values_at(const key_pose *first, uint32_t frame, float values[POSE_VALUES])
{
    const key_pose *from = first;
    for (; from[1].frames > 0 && frame >= from->frames; from++) {
        frame -= from->frames;
    }
    const key_pose *before = from == first ? from : from - 1;
    const key_pose *after = from[1].frames > 0 ? from + 2 : from + 1;
    const float span = (float)from->frames;
    const float t = (float)frame / span;
    for (int index = 0; index < POSE_VALUES; index++) {
        const float a = from->values[index];
        const float b = from[1].values[index];
        const float leaving = (b - before->values[index]) * span / (span + (float)before->frames);
        const float arriving = (after->values[index] - a) * span / (span + (float)from[1].frames);
        values[index] = glm_hermite(t, a, leaving, arriving, b);
    }
}

/* A rotation track for each bone, and then the translation of the hips. */
static fln_clip *key_motion(const fln_rig *rig, const key_pose *motion, fln_error *error)
{
    SCRATCH_ARENA(scratch, rig->base.context);
    uint32_t count = 1;
    uint32_t key_count = 1;
    for (const key_pose *key = motion; key->frames > 0; key++, key_count++) {
        count += key->frames;
    }
    key_pose *keys = ARENA_COPY(&scratch, motion, key_count);
    double *times = ARENA_NEW(&scratch, double, count);
    versor *rotations = ARENA_NEW(&scratch, versor, (size_t)BONE_COUNT * count);
    vec3 *places = ARENA_NEW(&scratch, vec3, count);
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    ground_keys(rig, keys, key_count);
    for (uint32_t frame = 0; frame < count; frame++) {
        float values[POSE_VALUES];
        fln_transform pose[BONE_COUNT];
        values_at(keys, frame, values);
        pose_mannequin(rig, values, pose);
        times[frame] = (double)frame / FPS;
        glm_vec3_copy(pose[HIPS].translation, places[frame]);
        for (size_t bone = 0; bone < BONE_COUNT; bone++) {
            glm_vec4_ucopy(pose[bone].rotation, rotations[bone * count + frame]);
        }
    }
    fln_track tracks[BONE_COUNT + 1];
    for (int32_t bone = 0; bone < BONE_COUNT; bone++) {
        tracks[bone] = (fln_track){sizeof(fln_track),
                                   bone,
                                   FLN_CHANNEL_ROTATION,
                                   FLN_INTERPOLATION_LINEAR,
                                   4,
                                   count,
                                   times,
                                   rotations[(size_t)bone * count]};
    }
    tracks[BONE_COUNT] = (fln_track){
        sizeof(fln_track), HIPS, FLN_CHANNEL_TRANSLATION, FLN_INTERPOLATION_LINEAR, 3, count, times,
        places[0]};
    return clip_create(rig,
                       &(fln_clip_desc){sizeof(fln_clip_desc), BONE_COUNT + 1, "test motion",
                                        tracks, times[count - 1], .fps = FPS},
                       error);
}

fln_clip *test_motion_create(const fln_asset *character, uint32_t index, fln_error *error)
{
    SCRATCH_BUFFER(explanation, character->base.context);
    fln_rig *rig = create_mannequin(character->base.context, error);
    fln_clip *keyed = rig ? key_motion(rig, motions[index], error) : NULL;
    fln_asset *mannequin =
        keyed ? asset_create(&(fln_asset_desc){sizeof(fln_asset_desc), .rig = rig}, NULL, error)
              : NULL;
    const fln_retarget_desc desc = {sizeof desc, FLN_RETARGET_HUMANOID};
    fln_clip *result =
        mannequin ? retarget_clip(mannequin, keyed, character, &desc, NULL, &explanation, error)
                  : NULL;
    object_release(mannequin);
    object_release(keyed);
    object_release(rig);
    return result;
}
