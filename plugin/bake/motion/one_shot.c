/* The pose is taken as one vector of all joint positions, and the clip is classified by that
 * vector's velocity. If the velocity is inconclusive, the clip's name decides. */
#include "bake/motion/one_shot.h"

#include "bake/motion/clip_words.h"
#include "model/timeline/rotation.h"

#include <string.h>

enum { SAMPLES_PER_SECOND = 30, FEWEST_SAMPLES = 8, MOST_SAMPLES = 600 };

/* Peak speeds, in rig sizes a second: of a held pose, of an idle, and of the slowest attack. */
#define NO_SPEED 1e-3
#define GENTLE_SPEED 0.2
#define STRIKE_SPEED 0.5
/* An end is in motion at this share of the clip's mean speed. */
#define MOVING_SHARE 0.3
/* The mean speed over the greatest: a burst is under the first, even motion over the second. */
#define BURST_EVENNESS 0.3
#define EVEN_EVENNESS 0.5
/* A gap between the ends is ignored if it is under both of these: in rig sizes, and as a share of
 * the clip's range of motion. Real cycles often have a finger that ends elsewhere. */
#define HIDDEN_GAP 0.01
#define HIDDEN_GAP_SHARE 0.05
/* A pose this far from the first (rig sizes) is another posture, as kneeling is to standing. */
#define OTHER_POSTURE 0.1
/* Least cosines between the two ends' velocities, for motion that continues across the seam. */
#define CARRIES_ON_COSINE 0.75
#define EVEN_CARRIES_ON_COSINE 0.25
#define TURNS_BACK_COSINE (-0.75)

typedef struct pose_probe {
    const timeline *line;
    size_t length; /* of a pose vector */
    float *weights;
    fln_transform *pose;
    matrix *matrices;
} pose_probe;

/* Speeds are in rig sizes a second. */
typedef struct speed_profile {
    double greatest;
    double mean;
    double first;
    double last;
    double seam_cosine;
    double farthest;     /* from its first pose, in rig sizes */
    uint32_t departures; /* how often it goes far from its first pose, after being near it */
} speed_profile;

/* A joint is weighted by its bone's length, so that fingers and faces count less than limbs. */
static void weigh_joints(const fln_rig *rig, float *weights)
{
    float total = 0;
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        const float length = parent == FLN_NONE
                                 ? 0
                                 : distance_between(rig->rest_matrices[bone].columns[3],
                                                    rig->rest_matrices[parent].columns[3]);
        weights[bone] = glm_clamp(length / rig->size, 1e-3F, 0.25F);
        total += weights[bone];
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        weights[bone] = sqrtf(weights[bone] / total) / rig->size;
    }
}

static void pose_vector_at(const pose_probe *probe, double time, float *vector)
{
    const fln_rig *rig = probe->line->clip->rig;
    timeline_sample_keys(probe->line, time, probe->pose);
    rig_matrices(rig, probe->pose, probe->matrices);
    for (size_t bone = 0; bone < rig->bone_count; bone++) {
        glm_vec3_scale(probe->matrices[bone].columns[3], probe->weights[bone], vector + 3 * bone);
    }
}

/* (a_to - a_from) · (b_to - b_from) */
static double dot_of_moves(const pose_probe *probe, const float *a_from, const float *a_to,
                           const float *b_from, const float *b_to)
{
    double sum = 0;
    for (size_t index = 0; index < probe->length; index++) {
        sum += (double)(a_to[index] - a_from[index]) * (b_to[index] - b_from[index]);
    }
    return sum;
}

static double length_of_move(const pose_probe *probe, const float *from, const float *to)
{
    return sqrt(dot_of_moves(probe, from, to, from, to));
}

static uint32_t count_departures(const double *distances, uint32_t count, double farthest)
{
    uint32_t departures = 0;
    bool is_away = false;
    for (uint32_t index = 0; index < count; index++) {
        departures += !is_away && distances[index] > 0.8 * farthest;
        is_away = distances[index] > (is_away ? 0.15 : 0.8) * farthest;
    }
    return departures;
}

/* `vectors` is room for four. */
static speed_profile measure_speeds(const pose_probe *probe, float *vectors)
{
    const double duration = probe->line->clip->duration;
    const double wanted = round(duration / fmax(probe->line->frame, 1.0 / SAMPLES_PER_SECOND));
    const uint32_t count = (uint32_t)fmin(fmax(wanted, FEWEST_SAMPLES), MOST_SAMPLES);
    float *first = vectors;
    float *second = vectors + probe->length;
    float *pair[2] = {vectors + 2 * probe->length, vectors + 3 * probe->length};
    double distances[MOST_SAMPLES];
    speed_profile speeds = {0};
    pose_vector_at(probe, 0, first);
    memcpy(pair[1], first, probe->length * sizeof *first);
    for (uint32_t index = 0; index < count; index++) {
        pose_vector_at(probe, duration * (index + 1) / count, pair[index % 2]);
        const double speed = length_of_move(probe, pair[0], pair[1]) * count / duration;
        speeds.greatest = fmax(speeds.greatest, speed);
        speeds.mean += speed / count;
        distances[index] = length_of_move(probe, first, pair[index % 2]);
        speeds.farthest = fmax(speeds.farthest, distances[index]);
    }
    speeds.departures = count_departures(distances, count, speeds.farthest);

    const double span = duration / fmax(wanted, FEWEST_SAMPLES);
    pose_vector_at(probe, span, second);
    pose_vector_at(probe, duration - span, pair[0]);
    pose_vector_at(probe, duration, pair[1]);
    speeds.first = length_of_move(probe, first, second) / span;
    speeds.last = length_of_move(probe, pair[0], pair[1]) / span;
    speeds.seam_cosine = dot_of_moves(probe, first, second, pair[0], pair[1]) /
                         fmax(speeds.first * speeds.last * span * span, 1e-30);
    return speeds;
}

static bool is_one_shot_by(const speed_profile *speeds, clip_hint hint, bool travels)
{
    const double evenness = speeds->mean / speeds->greatest;
    const bool both_ends_move = fmin(speeds->first, speeds->last) >= MOVING_SHARE * speeds->mean;
    const bool both_ends_rest = fmax(speeds->first, speeds->last) < MOVING_SHARE * speeds->mean;
    const bool is_even = evenness >= EVEN_EVENNESS;
    const bool carries_on =
        both_ends_move &&
        speeds->seam_cosine > (is_even ? EVEN_CARRIES_ON_COSINE : CARRIES_ON_COSINE);
    if (carries_on || hint == HINT_LOOP) {
        return false;
    }
    if (both_ends_rest && speeds->greatest > STRIKE_SPEED && evenness < BURST_EVENNESS) {
        return true;
    }
    /* A cycle that is keyed by hand often eases into its seam, just as a one-shot does. */
    const bool changes_posture = speeds->departures == 1 && speeds->farthest > OTHER_POSTURE;
    if (hint != HINT_NONE && !(hint == HINT_ONGOING && changes_posture)) {
        return hint == HINT_ONE_SHOT;
    }
    const bool idles = speeds->greatest < GENTLE_SPEED && evenness >= BURST_EVENNESS;
    const bool repeats = speeds->departures > 1 && evenness >= BURST_EVENNESS;
    const bool keeps_going = is_even && !both_ends_rest && speeds->seam_cosine > TURNS_BACK_COSINE;
    return !(idles || repeats || keeps_going || travels);
}

static bool morphs_end_elsewhere(const fln_clip *clip, arena *scratch)
{
    bool differ = false;
    for (uint32_t index = 0; index < clip->track_count; index++) {
        const fln_track *track = &clip->tracks[index];
        float *ends = track->channel == FLN_CHANNEL_MORPH
                          ? ARENA_NEW(scratch, float, 2 * (size_t)track->width)
                          : NULL;
        if (!ends) {
            continue;
        }
        track_sample(track, 0, ends);
        track_sample(track, clip->duration, ends + track->width);
        for (uint32_t morph = 0; morph < track->width; morph++) {
            differ = differ || fabsf(ends[morph] - ends[track->width + morph]) > 0.1F;
        }
    }
    return differ;
}

bool one_shot_judge(const timeline *line, clip_ends ends, bool *is_one_shot)
{
    const fln_clip *clip = line->clip;
    const uint32_t bone_count = clip->rig->bone_count;
    SCRATCH_ARENA(scratch, clip->base.context);
    const pose_probe probe = {
        .line = line,
        .length = 3 * (size_t)bone_count,
        .weights = ARENA_NEW(&scratch, float, bone_count),
        .pose = ARENA_COPY(&scratch, line->first_pose, bone_count),
        .matrices = ARENA_NEW(&scratch, matrix, bone_count),
    };
    float *vectors = ARENA_NEW(&scratch, float, 4 * probe.length);
    if (scratch.failed) {
        return false;
    }
    weigh_joints(clip->rig, probe.weights);
    pose_vector_at(&probe, 0, vectors);
    pose_vector_at(&probe, clip->duration, vectors + probe.length);
    const double gap = length_of_move(&probe, vectors, vectors + probe.length);
    *is_one_shot = true;
    if (ends == ENDS_DIFFER && gap > HIDDEN_GAP) {
        return true;
    }
    const speed_profile speeds = measure_speeds(&probe, vectors);
    if (ends == ENDS_DIFFER && gap >= HIDDEN_GAP_SHARE * speeds.farthest) {
        return true;
    }
    *is_one_shot = speeds.greatest > NO_SPEED ? is_one_shot_by(&speeds, clip_words_read(clip->name),
                                                               ends == ENDS_MEET_AFTER_TRAVEL)
                                              : morphs_end_elsewhere(clip, &scratch);
    return !scratch.failed;
}
