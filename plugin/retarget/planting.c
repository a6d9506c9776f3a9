/* Footskate clean-up with soft contacts. Each limb's end gets a correction over time, fitted by
 * least squares to four goals: to be small, to be smooth, to make the end move as the source's does
 * where that is still, and to put it at the source's height near the floor. Where both figures have
 * the same proportions, the correction is zero. Two-bone IK then applies it.
 *
 * Positions here are along the target's `world_axes`, so Y is up. Speeds are in leg lengths a
 * second. */
#include "retarget/planting.h"

#include "retarget/body_hull.h"
#include "retarget/two_bone_ik.h"

/* A correction fades over this time once nothing needs it. */
#define FADE_SECONDS 0.08
/* A point is held for HOLD / (speed² + STILL²) seconds. */
#define HOLD 0.06
#define STILL 0.04
#define FLOOR_HOLD_SECONDS 0.2
#define DROP_SECONDS 0.12

/* Shares of a leg's length. */
#define NEAR_FLOOR 0.1F
#define LARGEST_DROP 0.2F
#define USUAL_FOOT_LENGTH 0.16F
#define USUAL_HAND_LENGTH 0.15F
#define HAND_THICKNESS 0.03F

/* The ankle and the ball of a foot, or the wrist and a finger of a hand. */
enum { POINT_COUNT = 2, MIDDLE_FINGER = LIMB_FINGERS + 2 * FINGER_JOINTS };

typedef struct contact_point {
    int32_t bone;
    vec3 position; /* in the bone's space */
    float level;   /* when it is on the floor */
} contact_point;

typedef struct limb_sample {
    vec3 joints[3];
    vec3 points[POINT_COUNT];
    vec3 source_points[POINT_COUNT];
    /* Of the lower point above its place on the floor. The source's is scaled. */
    float height;
    float source_height;
} limb_sample;

typedef struct planted_limb {
    bool exists; /* both figures have its end */
    contact_point source_points[POINT_COUNT];
    contact_point target_points[POINT_COUNT];
    limb_sample *samples;
    float *moves[3]; /* the correction along each axis */
} planted_limb;

struct planter {
    const retarget_plan *plan;
    const key_span *span;
    versor to_world;
    vec3 floor_step; /* how far the floor moves in a key, under a clip that walks in place */
    planted_limb limbs[LIMB_COUNT];
    fit_terms *terms;
    float *drops;
    float *spare;
    double *fit_spare;
};

static contact_point make_point(const stance *figure, int32_t bone, vec3 place, float level)
{
    contact_point point = {.bone = bone, .level = level};
    matrix inverse;
    glm_mat4_inv(figure->survey->rig->rest_matrices[bone].columns, inverse.columns);
    matrix_point(inverse.values, place, point.position);
    if (!floats_are_finite(point.position, 3)) {
        glm_vec3_zero(point.position);
    }
    return point;
}

/* A shoe with no toes to bend rolls about its front. */
static void find_foot_points(const stance *figure, int side, bool by_skin, contact_point *points)
{
    const rig_survey *survey = figure->survey;
    const int32_t foot = figure->parts->limbs[side][LIMB_FOOT];
    const int32_t toes = figure->parts->limbs[side][LIMB_TOES];
    float *ankle = survey->bones[foot].position;
    vec3 up;
    vec3 forward;
    vec3 ball = {0};
    quat_rotate(figure->body, GLM_YUP, up);
    quat_rotate(figure->body, GLM_ZUP, forward);
    if (toes != FLN_NONE) {
        glm_vec3_sub(survey->bones[toes].position, ankle, ball);
    } else if (figure->neutral) {
        glm_vec3_scale(forward, USUAL_FOOT_LENGTH * figure->leg_length, ball);
        glm_vec3_muladds(up, 0.8F * (figure->floor_level - figure->ankle_level), ball);
    }
    if (by_skin && figure->neutral && (toes == FLN_NONE || survey->bones[toes].branch_skin == 0)) {
        const float front = 0.8F * skin_reach(survey, foot, forward);
        glm_vec3_muladds(forward, fmaxf(front - glm_vec3_dot(ball, forward), 0), ball);
    }
    const float level = figure->neutral || toes == FLN_NONE
                            ? figure->ankle_level + glm_vec3_dot(ball, up)
                            : glm_lerp(figure->floor_level, figure->ankle_level, 0.25F);
    glm_vec3_add(ball, ankle, ball);
    points[0] = make_point(figure, foot, ankle, figure->ankle_level);
    points[1] = make_point(figure, foot, ball, level);
}

static void find_hand_points(const stance *figure, int side, bool by_finger, contact_point *points)
{
    const int32_t *limbs = figure->parts->limbs[side];
    const float level = figure->floor_level + HAND_THICKNESS * figure->leg_length;
    float *wrist = stance_joint(figure, side, LIMB_HAND);
    points[0] = make_point(figure, limbs[LIMB_HAND], wrist, level);
    if (by_finger) {
        points[1] = (contact_point){.bone = limbs[MIDDLE_FINGER + 1], .level = level};
        return;
    }
    vec3 tip;
    glm_vec3_sub(wrist, stance_joint(figure, side, LIMB_LOWER_ARM), tip);
    glm_vec3_scale_as(tip, USUAL_HAND_LENGTH * figure->leg_length, tip);
    glm_vec3_add(wrist, tip, tip);
    points[1] = make_point(figure, limbs[LIMB_HAND], tip, level);
}

static void find_points(const retarget_plan *plan, int index, planted_limb *limb)
{
    const stance *source = &plan->source_stance;
    const stance *target = &plan->target_stance;
    const int side = index % SIDE_COUNT;
    const int32_t *joints = limb_joints(target->parts, index);
    limb->exists = joints[2] != FLN_NONE && limb_joints(source->parts, index)[2] != FLN_NONE;
    for (int joint = 0; joint < 3; joint++) {
        limb->exists = limb->exists && !plan->bones[joints[joint]].is_given;
    }
    if (limb->exists && index < LEG_COUNT) {
        find_foot_points(source, side, false, limb->source_points);
        find_foot_points(target, side, true, limb->target_points);
    } else if (limb->exists) {
        const bool by_finger = source->parts->limbs[side][MIDDLE_FINGER + 1] != FLN_NONE &&
                               target->parts->limbs[side][MIDDLE_FINGER + 1] != FLN_NONE;
        find_hand_points(source, side, by_finger, limb->source_points);
        find_hand_points(target, side, by_finger, limb->target_points);
    }
}

planter *planter_create(const retarget_plan *plan, const key_span *span, arena *memory)
{
    planter *job = ARENA_NEW(memory, planter, 1);
    if (!job) {
        return NULL;
    }
    const float *world_axes = plan->target_stance.world_axes;
    *job = (planter){.plan = plan,
                     .span = span,
                     .to_world = {-world_axes[0], -world_axes[1], -world_axes[2], world_axes[3]},
                     .terms = ARENA_NEW(memory, fit_terms, span->count),
                     .drops = ARENA_NEW(memory, float, span->count),
                     .spare = ARENA_NEW(memory, float, LEG_COUNT *(size_t)span->count),
                     .fit_spare = ARENA_NEW(memory, double, 3 * (size_t)span->count)};
    for (int index = 0; index < LIMB_COUNT; index++) {
        planted_limb *limb = &job->limbs[index];
        find_points(plan, index, limb);
        limb->samples = ARENA_NEW(memory, limb_sample, span->count);
        for (int axis = 0; axis < 3; axis++) {
            limb->moves[axis] = ARENA_NEW(memory, float, span->count);
        }
    }
    return job;
}

/* Places the points, and returns the height of the lower. */
static float place_points(const stance *figure, const contact_point *points, const matrix *matrices,
                          vec3 *places)
{
    float height = INFINITY;
    for (int point = 0; point < POINT_COUNT; point++) {
        matrix_point(matrices[points[point].bone].values, points[point].position, places[point]);
        height = fminf(height, stance_level(figure, places[point]) - points[point].level);
    }
    return height;
}

void planter_record(planter *job, const poser *figure, uint32_t key)
{
    const retarget_plan *plan = job->plan;
    for (int index = 0; index < LIMB_COUNT; index++) {
        const planted_limb *limb = &job->limbs[index];
        limb_sample *sample = &limb->samples[key];
        if (!limb->exists) {
            continue;
        }
        sample->height = place_points(&plan->target_stance, limb->target_points, figure->matrices,
                                      sample->points);
        sample->source_height =
            plan->scale * place_points(&plan->source_stance, limb->source_points,
                                       figure->source_matrices, sample->source_points);
        for (int point = 0; point < POINT_COUNT; point++) {
            poser_from_source(figure, sample->source_points[point]);
            quat_rotate(job->to_world, sample->source_points[point], sample->source_points[point]);
            quat_rotate(job->to_world, sample->points[point], sample->points[point]);
        }
        const int32_t *joints = limb_joints(plan->target_stance.parts, index);
        for (int joint = 0; joint < 3; joint++) {
            quat_rotate(job->to_world, figure->matrices[joints[joint]].columns[3],
                        sample->joints[joint]);
        }
    }
}

/* 1 on the floor, and 0 well above or below it. */
static float floor_contact_weight(const planter *job, const limb_sample *sample)
{
    const float height = fabsf(sample->source_height) / job->plan->target_stance.leg_length;
    return 1 - glm_smoothstep(0.2F * NEAR_FLOOR, 2 * NEAR_FLOOR, height);
}

/* The median step of the feet that are on the floor. */
static void find_floor_step(planter *job)
{
    const float limit = 0.02F * job->plan->target_stance.leg_length;
    for (int axis = 0; axis < 3; axis += 2) {
        uint32_t count = 0;
        for (int index = 0; index < LEG_COUNT; index++) {
            const limb_sample *samples = job->limbs[index].samples;
            for (uint32_t key = 1; job->limbs[index].exists && key < job->span->count; key++) {
                if (fmaxf(samples[key].source_height, samples[key - 1].source_height) < limit) {
                    job->spare[count++] = samples[key].source_points[1][axis] -
                                          samples[key - 1].source_points[1][axis];
                }
            }
        }
        job->floor_step[axis] = count > 0 ? percentile(job->spare, count, 0.5F) : 0;
    }
}

/* For how many seconds a point would keep to its source's path, on the way to this key. */
static double hold_time(planter *job, int index, uint32_t key, int point)
{
    limb_sample *now = &job->limbs[index].samples[key];
    const float contact = floor_contact_weight(job, now) * floor_contact_weight(job, now - 1);
    vec3 step;
    glm_vec3_sub(now->source_points[point], now[-1].source_points[point], step);
    const float way =
        glm_lerp(glm_vec3_norm(step),
                 fminf(glm_vec3_norm(step), glm_vec3_distance(step, job->floor_step)), contact);
    const double speed = (double)way * job->span->fps / (double)job->plan->target_stance.leg_length;
    const double seconds =
        HOLD / (speed * speed + STILL * STILL) + FLOOR_HOLD_SECONDS * (double)contact;
    /* A still foot may stand on a step or a chair, but a hand is held only near the floor. */
    return index < LEG_COUNT ? seconds : seconds * (double)(contact * contact);
}

static void add_step_term(planter *job, int index, uint32_t key, int axis, fit_terms *term)
{
    const key_span *span = job->span;
    const limb_sample *now = &job->limbs[index].samples[key];
    const float rise =
        axis == 1 ? span->corrections[key].lift - span->corrections[key - 1].lift : 0;
    term->step_weight = pow(FADE_SECONDS * span->fps, 2);
    for (int point = 0; point < POINT_COUNT; point++) {
        const float slip = now->points[point][axis] - now[-1].points[point][axis] + rise -
                           (now->source_points[point][axis] - now[-1].source_points[point][axis]);
        const double weight = pow(hold_time(job, index, key, point) * span->fps, 2);
        term->step_weight += weight;
        term->weighted_step -= weight * (double)slip;
    }
}

static void add_height_term(const planter *job, const limb_sample *sample, float lift,
                            fit_terms *term)
{
    const float share = sample->source_height / (NEAR_FLOOR * job->plan->target_stance.leg_length);
    const double weight =
        (double)floor_contact_weight(job, sample) / (pow((double)share, 4) + 1e-5);
    term->value_weight += weight;
    term->weighted_value += weight * (double)(sample->source_height - sample->height - lift);
}

static void fit_moves(planter *job, int index)
{
    const key_span *span = job->span;
    planted_limb *limb = &job->limbs[index];
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t key = 0; key < span->count; key++) {
            fit_terms *term = &job->terms[key];
            *term = (fit_terms){.value_weight = 1};
            if (key > 0) {
                add_step_term(job, index, key, axis, term);
            }
            if (axis == 1) {
                add_height_term(job, &limb->samples[key], span->corrections[key].lift, term);
            }
        }
        series_fit(span, job->terms, limb->moves[axis], job->fit_spare);
    }
    for (uint32_t key = 0; key < span->count; key++) {
        const limb_sample *sample = &limb->samples[key];
        const float depth = fminf(sample->source_height, 0) - sample->height -
                            span->corrections[key].lift - limb->moves[1][key];
        limb->moves[1][key] +=
            fmaxf(depth, 0) * floor_presence(&job->plan->target_stance, sample->source_height);
    }
}

/* 1 for a foot that must not move with the hips, and 0 for one that swings freely. */
static float firmness(planter *job, int index, uint32_t key)
{
    const uint32_t later = key > 0 ? key : 1;
    float firm = floor_contact_weight(job, &job->limbs[index].samples[key]);
    for (int point = 0; later < job->span->count && point < POINT_COUNT; point++) {
        firm = fmaxf(firm, glm_smoothstep(0.5F, 5, (float)hold_time(job, index, later, point)));
    }
    return firm;
}

/* How far the hips must sink for a leg to reach its goal. Sinking does not help a level leg. */
static float needed_drop(planter *job, int index, uint32_t key)
{
    planted_limb *limb = &job->limbs[index];
    vec3 *joints = limb->samples[key].joints;
    vec3 line;
    for (int axis = 0; axis < 3; axis++) {
        line[axis] = joints[2][axis] + limb->moves[axis][key] - joints[0][axis];
    }
    const float reach = two_bone_ik_reach(joints);
    const float aside = hypotf(line[0], line[2]);
    const float drop = -line[1] - sqrtf(fmaxf(reach * reach - aside * aside, 0));
    const float largest = LARGEST_DROP * job->plan->target_stance.leg_length;
    return drop > 0 ? fminf(drop, largest) * glm_smoothstep(0.25F, 0.5F, -line[1] / reach) : 0;
}

static void lower_hips(planter *job)
{
    const key_span *span = job->span;
    for (int index = 0; index < LEG_COUNT; index++) {
        for (uint32_t key = 0; job->limbs[index].exists && key < span->count; key++) {
            job->drops[key] =
                fmaxf(job->drops[key], firmness(job, index, key) * needed_drop(job, index, key));
        }
    }
    series_envelope(span, job->drops, DROP_SECONDS, job->spare);
    for (uint32_t key = 0; key < span->count; key++) {
        span->corrections[key].lift -= job->drops[key];
        for (int index = 0; index < LEG_COUNT; index++) {
            job->limbs[index].moves[1][key] += job->drops[key];
        }
    }
}

void planter_plant(planter *job)
{
    const key_span *span = job->span;
    find_floor_step(job);
    for (int index = 0; index < LIMB_COUNT; index++) {
        if (index == LEG_COUNT) {
            lower_hips(job);
        }
        if (job->limbs[index].exists) {
            fit_moves(job, index);
        }
    }
    for (int index = 0; index < LIMB_COUNT; index++) {
        const planted_limb *limb = &job->limbs[index];
        for (uint32_t key = 0; limb->exists && key < span->count; key++) {
            const vec3 move = {limb->moves[0][key], limb->moves[1][key], limb->moves[2][key]};
            quat_rotate(job->plan->target_stance.world_axes, move,
                        span->corrections[key].reaches[index]);
        }
    }
}
