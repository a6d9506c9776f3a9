#include "setup/trial.h"

#include "base/tasks.h"
#include "jiggle/solver.h"
#include "setup/trial_skin.h"

#include <string.h>

#define LOOK_SPACING_CM 4.0F
#define LONGEST_CLIP 4.0 /* seconds */

enum { STEPS_PER_FRAME = 2, FRAMES_PER_STILL = 7, SETTLING_STEPS = 10, SHAKE_FRAMES = 5 };

/* One clip, for one thread. */
typedef struct trial_clip {
    uint32_t frame_count;
    fln_transform *poses;  /* the animated pose of each step */
    probe_place *animated; /* for each frame and probe */
    probe_place *simulated;
    posed_outfit *stills; /* each has a posed body of its own, and all share the garments */
    fln_transform *pose;
    matrix *placed;
    trial_figures *sums; /* for each group */
    float *tangles;      /* for each pair of groups, the lesser first */
    fln_error error;
} trial_clip;

struct setup_trial {
    trial_skin skin;
    uint32_t clip_count;
    trial_clip *clips;
    const fln_recipe *recipe; /* during a run */
};

static uint32_t still_count(const trial_clip *played)
{
    return played->frame_count / FRAMES_PER_STILL;
}

/* The still of a frame, or NULL. */
static posed_outfit *still_of(const trial_clip *played, uint32_t frame)
{
    return (frame + 1) % FRAMES_PER_STILL ? NULL : &played->stills[frame / FRAMES_PER_STILL];
}

static void pose_body(posed_outfit *still, const posed_outfit *shared, const matrix *placed,
                      arena *memory)
{
    const outfit *worn = shared->worn;
    *still = *shared;
    still->parts = ARENA_COPY(memory, shared->parts, worn->part_count);
    const skinned_surface *body = &worn->parts[PART_BODY].surface;
    const fitted_tree own = fitted_tree_create(&body->tree, body->vertex_count, memory);
    if (!memory->failed) {
        still->parts[PART_BODY] = own;
        skinned_surface_pose(body, placed, &still->parts[PART_BODY]);
    }
}

static void prepare_clip(const setup_trial *trial, const fln_clip *clip, trial_clip *played,
                         arena *memory)
{
    const fln_rig *rig = clip->rig;
    const uint32_t last_frame =
        (uint32_t)(fmin(clip->duration, LONGEST_CLIP) * STEPS_PER_SECOND / STEPS_PER_FRAME + 1e-3);
    const size_t step_count = (size_t)last_frame * STEPS_PER_FRAME + 1;
    const size_t place_count = (size_t)(last_frame + 1) * trial->skin.probe_count;
    *played = (trial_clip){.frame_count = last_frame + 1,
                           .poses = ARENA_NEW(memory, fln_transform, step_count * rig->bone_count),
                           .animated = ARENA_NEW(memory, probe_place, place_count),
                           .simulated = ARENA_NEW(memory, probe_place, place_count),
                           .pose = ARENA_NEW(memory, fln_transform, rig->bone_count),
                           .placed = ARENA_NEW(memory, matrix, rig->bone_count),
                           .sums = ARENA_NEW(memory, trial_figures, trial->skin.group_count)};
    played->tangles =
        ARENA_NEW(memory, float, (size_t)trial->skin.group_count * trial->skin.group_count);
    played->stills = ARENA_NEW(memory, posed_outfit, still_count(played));
    const posed_outfit shared = posed_outfit_create(&trial->skin.worn, memory);
    for (uint32_t step = 0; !memory->failed && step < step_count; step++) {
        fln_transform *pose = played->poses + (size_t)step * rig->bone_count;
        clip_sample(clip, (double)step / STEPS_PER_SECOND, pose);
        if (step % STEPS_PER_FRAME == 0) {
            const uint32_t frame = step / STEPS_PER_FRAME;
            rig_matrices(rig, pose, played->placed);
            trial_skin_read(&trial->skin, played->placed,
                            played->animated + (size_t)frame * trial->skin.probe_count);
            if (still_of(played, frame)) {
                pose_body(still_of(played, frame), &shared, played->placed, memory);
            }
        }
    }
}

setup_trial *setup_trial_create(const trial_desc *desc, arena *memory)
{
    setup_trial *trial = ARENA_NEW(memory, setup_trial, 1);
    trial_clip *clips = ARENA_NEW(memory, trial_clip, desc->clip_count);
    if (memory->failed) {
        return NULL;
    }
    *trial = (setup_trial){.clip_count = desc->clip_count, .clips = clips};
    if (!trial_skin_create(&trial->skin, desc, memory)) {
        return NULL;
    }
    for (uint32_t index = 0; index < desc->clip_count; index++) {
        prepare_clip(trial, desc->clips[index], &clips[index], memory);
    }
    return memory->failed ? NULL : trial;
}

static size_t pair_index(const setup_trial *trial, uint32_t a, uint32_t b)
{
    return (size_t)(a < b ? a : b) * trial->skin.group_count + (a < b ? b : a);
}

typedef struct crossing_tally {
    const setup_trial *trial;
    const posed_outfit *still;
    uint32_t parts[2];
    trial_clip *played;
    /* Sight lines cost the most, and crossings come in order of place, so neighbours share one. */
    float until_look;
    bool shows;
} crossing_tally;

static void add_crossing(void *data, const crossing *found)
{
    crossing_tally *tally = data;
    const float length = crossing_length(found) / tally->trial->skin.worn.centimetre;
    if (tally->until_look <= 0) {
        tally->shows = outfit_shows(tally->still, crossing_middle(found));
        tally->until_look = LOOK_SPACING_CM;
    }
    tally->until_look -= length;
    if (!tally->shows) {
        return;
    }
    uint32_t *const *groups = tally->trial->skin.triangle_groups;
    trial_figures *sums = tally->played->sums;
    const uint32_t group = groups[tally->parts[0]][found->triangles[0]];
    if (tally->parts[1] == PART_BODY) {
        sums[group].clipping += length;
        sums[group].on_arms += tally->trial->skin.arm_triangles[found->triangles[1]] ? length : 0;
        return;
    }
    const uint32_t other = groups[tally->parts[1]][found->triangles[1]];
    sums[group].tangling += length / 2;
    sums[other].tangling += length / 2;
    tally->played->tangles[pair_index(tally->trial, group, other)] += length;
}

static void measure_still(const setup_trial *trial, trial_clip *played, posed_outfit *still)
{
    const outfit *worn = &trial->skin.worn;
    for (uint32_t part = PART_SEAMS; part < worn->part_count; part++) {
        skinned_surface_pose(&worn->parts[part].surface, played->placed, &still->parts[part]);
    }
    for (uint32_t garment = FIRST_GARMENT; garment < worn->part_count; garment++) {
        for (uint32_t other = PART_BODY; other < garment; other++) {
            crossing_tally tally = {trial, still, {garment, other}, played};
            if (other != PART_SEAMS) {
                outfit_cross(still, garment, other, add_crossing, &tally);
            }
        }
    }
}

/* Adds the squares of one frame, which has SHAKE_FRAMES - 1 before it. */
static void measure_motion(const setup_trial *trial, trial_clip *played, uint32_t frame)
{
    const ptrdiff_t row = trial->skin.probe_count;
    for (ptrdiff_t index = 0; index < row; index++) {
        const probe_place *now = &played->simulated[frame * row + index];
        const probe_place *animated = &played->animated[frame * row + index];
        const float3 swing = now->end - animated->end;
        const float3 life = swing - (now[-row].end - animated[-row].end);
        const float3 shake = now->end - 4 * now[-row].end + 6 * now[-2 * row].end -
                             4 * now[-3 * row].end + now[-4 * row].end;
        const float growth = fmaxf(now->length - animated->length, 0);
        trial_figures *sums = &played->sums[trial->skin.probes[index].group];
        sums->swing += dot3(swing, swing);
        sums->life += dot3(life, life);
        sums->shake += dot3(shake, shake);
        sums->stretch += growth * growth;
    }
}

static void play_clip(void *data, uint32_t index, uint32_t worker)
{
    (void)worker;
    const setup_trial *trial = data;
    const fln_rig *rig = trial->skin.worn.rig;
    trial_clip *played = &trial->clips[index];
    memset(played->sums, 0, trial->skin.group_count * sizeof *played->sums);
    memset(played->tangles, 0,
           (size_t)trial->skin.group_count * trial->skin.group_count * sizeof(float));
    fln_solver *solver = solver_create(rig, trial->recipe, &played->error);
    if (!solver) {
        return;
    }
    solver_hold(solver, played->poses, SETTLING_STEPS);
    for (uint32_t step = 0; step <= (played->frame_count - 1) * STEPS_PER_FRAME; step++) {
        memcpy(played->pose, played->poses + (size_t)step * rig->bone_count,
               rig->bone_count * sizeof *played->pose);
        solver_advance(solver, played->pose);
        if (step % STEPS_PER_FRAME != 0) {
            continue;
        }
        const uint32_t frame = step / STEPS_PER_FRAME;
        rig_matrices(rig, played->pose, played->placed);
        trial_skin_read(&trial->skin, played->placed,
                        played->simulated + (size_t)frame * trial->skin.probe_count);
        if (frame + 1 >= SHAKE_FRAMES) {
            measure_motion(trial, played, frame);
        }
        if (still_of(played, frame)) {
            measure_still(trial, played, still_of(played, frame));
        }
    }
    object_release(solver);
}

static trial_figures average(const setup_trial *trial, uint32_t group)
{
    trial_figures sum = {0};
    uint32_t stills = 0;
    uint32_t frames = 0;
    for (const trial_clip *played = trial->clips; played < trial->clips + trial->clip_count;
         played++) {
        const trial_figures *own = &played->sums[group];
        sum = (trial_figures){sum.clipping + own->clipping, sum.on_arms + own->on_arms,
                              sum.tangling + own->tangling, sum.swing + own->swing,
                              sum.life + own->life,         sum.shake + own->shake,
                              sum.stretch + own->stretch};
        stills += still_count(played);
        frames += played->frame_count;
    }
    const float pictures = fmaxf((float)stills, 1);
    const float squares = fmaxf((float)frames * (float)trial->skin.probe_counts[group], 1);
    return (trial_figures){sum.clipping / pictures,     sum.on_arms / pictures,
                           sum.tangling / pictures,     sqrtf(sum.swing / squares),
                           sqrtf(sum.life / squares),   sqrtf(sum.shake / squares),
                           sqrtf(sum.stretch / squares)};
}

bool setup_trial_run(setup_trial *trial, const fln_recipe *recipe, trial_figures *figures,
                     fln_error *error)
{
    trial->recipe = recipe;
    tasks_run(recipe->base.context, trial->clip_count, play_clip, trial);
    for (uint32_t index = 0; index < trial->clip_count; index++) {
        if (trial->clips[index].error.code != FLN_OK) {
            *error = trial->clips[index].error;
            return false;
        }
    }
    for (uint32_t group = 0; group < trial->skin.group_count; group++) {
        figures[group] = average(trial, group);
    }
    return true;
}

float setup_trial_tangling(const setup_trial *trial, uint32_t group, uint32_t other)
{
    float sum = 0;
    uint32_t stills = 0;
    for (uint32_t index = 0; index < trial->clip_count; index++) {
        sum += trial->clips[index].tangles[pair_index(trial, group, other)];
        stills += still_count(&trial->clips[index]);
    }
    return sum / fmaxf((float)stills, 1);
}
