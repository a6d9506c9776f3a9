#include "importer/helper/bvh_space.h"

#include "importer/helper/space.h"
#include "model/clip.h"
#include "model/transform.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 32, AXIS_COUNT = 6, FEWEST_BODY_BONES = 10 };

/* In metres: the range of a person's height, and the height to scale to if no unit fits. */
#define SHORTEST_PERSON 1.3F
#define TALLEST_PERSON 2.2F
#define USUAL_SPAN 1.65F

/* The likelier first. */
static const float AXES[AXIS_COUNT][3] = {{0, 1, 0},  {0, 0, 1}, {0, 0, -1},
                                          {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}};

typedef struct skeleton {
    imported_scene *scene;
    int32_t hips;   /* the first fork; the bones above it only place the body */
    int32_t spine;  /* its child with the most bones */
    uint32_t *ends; /* a bone's branch runs from it to this index */
    fln_transform *pose;
    matrix *matrices;
} skeleton;

/* Bones are in depth-first order, as the file has them. */
static void find_hips(skeleton *body)
{
    const imported_scene *scene = body->scene;
    for (uint32_t bone = scene->bone_count; bone-- > 0;) {
        body->ends[bone] = body->ends[bone] ? body->ends[bone] : bone + 1;
        if (scene->parents[bone] != FLN_NONE && !body->ends[scene->parents[bone]]) {
            body->ends[scene->parents[bone]] = body->ends[bone];
        }
    }
    for (uint32_t bone = 0; bone + 1 < body->ends[bone];) {
        uint32_t largest = bone + 1;
        uint32_t limbs = 0;
        for (uint32_t child = bone + 1; child < body->ends[bone]; child = body->ends[child]) {
            limbs += body->ends[child] - child > 2;
            largest = body->ends[child] - child > body->ends[largest] - largest ? child : largest;
        }
        if (limbs >= 2) {
            body->hips = (int32_t)bone;
            body->spine = (int32_t)largest;
            return;
        }
        bone = largest;
    }
}

/* Position channels stand in place of a joint's offset. Some exporters write only the one and
 * leave zeros in the other, or write the two in different units. */
static void reconcile_offsets(skeleton *body)
{
    const fln_clip_desc *clip = body->scene->clips;
    for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (track->channel != FLN_CHANNEL_TRANSLATION || track->bone <= body->hips) {
            continue;
        }
        float *offset = body->scene->rest[track->bone].translation;
        float *values = (float *)track->values;
        float longest = 0;
        for (size_t key = 0; key < track->key_count; key++) {
            longest = fmaxf(longest, glm_vec3_norm(values + 3 * key));
        }
        const float length = glm_vec3_norm(offset);
        for (size_t key = 0; longest == 0 && key < track->key_count; key++) {
            glm_vec3_copy(offset, values + 3 * key);
        }
        if (glm_vec3_norm(values) > 2 * length || 2 * longest < length) {
            glm_vec3_copy(values, offset);
        }
    }
}

/* A time of NAN stands for the rest pose. */
static void pose_at(skeleton *body, double time)
{
    const imported_scene *scene = body->scene;
    memcpy(body->pose, scene->rest, scene->bone_count * sizeof *body->pose);
    for (uint32_t index = 0; !isnan(time) && index < scene->clips->track_count; index++) {
        track_apply(&scene->clips->tracks[index], time, body->pose);
    }
    const fln_rig rig = {.bone_count = scene->bone_count, .parents = scene->parents};
    rig_matrices(&rig, body->pose, body->matrices);
}

typedef struct pose_shape {
    vec3 low; /* the corners of the box around the body */
    vec3 high;
    vec3 up; /* from the legs to the rest of the body */
} pose_shape;

static pose_shape measure_pose(skeleton *body, double time)
{
    pose_at(body, time);
    pose_shape shape = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    const uint32_t first = (uint32_t)body->hips;
    const uint32_t spine = (uint32_t)body->spine;
    const float above = (float)(body->ends[spine] - spine);
    const float below = (float)(body->ends[first] - first) - above;
    for (uint32_t bone = first; bone < body->ends[first]; bone++) {
        float *place = body->matrices[bone].columns[3];
        glm_vec3_minv(shape.low, place, shape.low);
        glm_vec3_maxv(shape.high, place, shape.high);
        const bool is_above = bone >= spine && bone < body->ends[spine];
        glm_vec3_muladds(place, is_above ? 1 / above : -1 / below, shape.up);
    }
    glm_vec3_normalize(shape.up);
    return shape;
}

static float span_of(pose_shape shape)
{
    glm_vec3_sub(shape.high, shape.low, shape.high);
    return glm_vec3_max(shape.high);
}

/* Scores a candidate up axis: a body is mostly upright, and its lowest point keeps one height. */
static float score_axis(const float axis[3], pose_shape *shapes, pose_shape *rest, float span)
{
    vec3 up = {axis[0], axis[1], axis[2]};
    float mean = 0;
    float most = -1;
    float on_floor = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const float upright = glm_vec3_dot(shapes[sample].up, up);
        const float lowest =
            fminf(glm_vec3_dot(shapes[sample].low, up), glm_vec3_dot(shapes[sample].high, up));
        mean += upright / SAMPLES;
        most = fmaxf(most, upright);
        on_floor += lowest > -0.04F * span && lowest < 0.12F * span ? 1.0F / SAMPLES : 0;
    }
    return (mean + most) / 2 + 1.2F * on_floor * on_floor + 0.6F * glm_vec3_dot(rest->up, up);
}

static void stand_up(imported_scene *scene, pose_shape *shapes, pose_shape *rest, float span)
{
    const float *up = AXES[0];
    const float *resting_up = NULL;
    float best = -INFINITY;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float score = score_axis(AXES[axis], shapes, rest, span) + (axis == 0 ? 0.1F : 0);
        if (score > best) {
            best = score;
            up = AXES[axis];
        }
        resting_up = glm_vec3_dot(rest->up, (float *)AXES[axis]) > 0.85F ? AXES[axis] : resting_up;
    }
    /* The skeleton may rest along another axis than the motion's, and be stood up by root keys. */
    fln_transform root = scene->rest[0];
    float turn[4];
    if (up != AXES[0]) {
        quat_between(up, GLM_YUP, turn);
        turn_scene(scene, turn);
    }
    if (resting_up && resting_up != up) {
        quat_between(resting_up, GLM_YUP, turn);
        quat_rotate(turn, root.translation, scene->rest[0].translation);
        quat_multiply(turn, root.rotation, scene->rest[0].rotation);
    }
}

static float unit_of_person(float span)
{
    /* The metre, centimetre, inch, millimetre, decimetre and foot, and the unit of CMU's files. */
    static const float units[] = {1, 0.01F, 0.0254F, 0.001F, 0.1F, 0.3048F, 0.0254F / 0.45F};
    for (size_t index = 0; index < COUNT_OF(units); index++) {
        if (span * units[index] >= SHORTEST_PERSON && span * units[index] <= TALLEST_PERSON) {
            return units[index];
        }
    }
    return USUAL_SPAN / span;
}

/* For a skeleton that is not a body, such as a tail or a prop, and so may have any size. */
static float unit_of_thing(float span)
{
    return span <= 2 * LARGEST_TRUE_SIZE ? 1 : span <= 200 * LARGEST_TRUE_SIZE ? 0.01F : 0.001F;
}

void bvh_infer_space(import_job *job)
{
    imported_scene *scene = &job->scene;
    if (scene->clip_count == 0 || scene->bone_count == 0) {
        return;
    }
    skeleton body = {.scene = scene,
                     .ends = JOB_NEW(job, uint32_t, scene->bone_count),
                     .pose = JOB_NEW(job, fln_transform, scene->bone_count),
                     .matrices = JOB_NEW(job, matrix, scene->bone_count)};
    find_hips(&body);
    reconcile_offsets(&body);
    pose_shape rest = measure_pose(&body, NAN);
    pose_shape shapes[SAMPLES];
    const float span = span_of(rest);
    for (int sample = 0; sample < SAMPLES; sample++) {
        /* Never the first frame, which may be a bind pose. */
        shapes[sample] = measure_pose(&body, scene->clips->duration * (sample + 1) / SAMPLES);
    }
    if (!(span > 0) || !isfinite(span)) {
        return;
    }
    const bool is_body = body.spine != body.hips && scene->bone_count >= FEWEST_BODY_BONES;
    if (is_body) {
        stand_up(scene, shapes, &rest, span);
    }
    scale_rig_and_clips(scene, is_body ? unit_of_person(span) : unit_of_thing(span));
}
