#include "quality/quality.h"

#include "base/context.h"
#include "model/timeline/rotation.h"
#include "quality/seam.h"

#include <string.h>

/* Probes a frame are odd in number, so that they fall between the keys that contacts add. */
enum { PROBES_PER_SECOND = 210, FEWEST_PROBES = 3 };
/* An impact rings for a few frames; a shake goes on. */
enum { SHAKE_TURNS = 6 };
/* The default depth between evenly spaced keys, as a share of the character's size. */
#define DEPTH_BETWEEN_FRAMES 0.05F
/* A bone that stretches may have from half to twice its animated length. */
#define MOST_STRETCH 2.0F
/* As a share of the rig's size. A shorter bone's length is mostly rounding. */
#define SHORTEST_MEASURED 1e-3F
#define MESHES_SHARE_OF_WORK 0.7

_Static_assert(CHECK_COUNT <= 32, "a frame's failures are the bits of one word");

typedef struct inspection {
    quality *result;
    const quality_input *input;
    timeline simulation;
    timeline baked;
    const bone_tracks *baked_bones;
    const bone_tracks *source_bones;
    penetration_meter meter;
    seam_inspector seam;
    fln_transform *pose;
    fln_transform *source_pose;
    float *depths;
    float *lengths; /* as animated, of the bone that ends at each point */
} inspection;

/* Returns whether it is the worst so far. */
static bool note(quality *result, quality_check check, float value, double time, int32_t bone)
{
    finding *worst = &result->findings[check];
    if (value > worst->limit) {
        const double frame = fmin(round(time * result->grid.fps), result->grid.count - 1);
        result->failures[(uint32_t)frame] |= 1U << check;
    }
    if (value <= worst->value) {
        return false;
    }
    *worst = (finding){true, value, worst->limit, time, bone};
    return true;
}

static void inspect_contacts(inspection *work, quality_check check, const fln_transform *animated,
                             double time)
{
    finding *worst = &work->result->findings[check];
    penetration_meter_seek(&work->meter, work->input->source->begin + time);
    penetration_meter_place(&work->meter, work->pose);
    penetration_meter_measure(&work->meter, animated, work->depths);
    for (uint32_t index = 0; index < work->meter.line_count; index++) {
        const measured_line *line = &work->meter.lines[index];
        if (work->depths[index] > 0 &&
            note(work->result, check, work->depths[index], time, line->bone)) {
            worst->linked_bone = line->linked_bone;
            worst->collider = penetration_meter_deepest_collider(&work->meter, index);
        }
    }
}

static float length_to(const penetration_meter *meter, uint32_t point)
{
    return distance_between(meter->positions[point],
                            meter->positions[meter->chains->points[point].parent]);
}

/* By what share the bone that ends at a point is outside the lengths that its `stretch` allows.
 * Between keys a stretched bone's length is whatever the scales above it interpolate to, so any is
 * allowed. */
static float excess_stretch(const chain_set *chains, const chain_point *point, float ratio,
                            bool is_on_frame)
{
    if (curved_at(&chains->chains[point->chain].settings->stretch, point->rate) == 0) {
        return fabsf(ratio - 1);
    }
    return is_on_frame ? fabsf(ratio / glm_clamp(ratio, 1 / MOST_STRETCH, MOST_STRETCH) - 1) : 0;
}

/* Only the chains that get scale keys can change a length. */
static void inspect_lengths(inspection *work, double time, bool is_on_frame)
{
    const chain_set *chains = work->input->chains;
    penetration_meter_place(&work->meter, work->source_pose);
    for (uint32_t index = 0; index < chains->point_count; index++) {
        const int32_t parent = chains->points[index].parent;
        work->lengths[index] = parent != FLN_NONE && chains->points[parent].scales
                                   ? length_to(&work->meter, index)
                                   : 0;
    }
    penetration_meter_place(&work->meter, work->pose);
    for (uint32_t index = 0; index < chains->point_count; index++) {
        const chain_point *point = &chains->points[index];
        if (work->lengths[index] > SHORTEST_MEASURED * work->meter.rig->size) {
            const float ratio = length_to(&work->meter, index) / work->lengths[index];
            note(work->result, CHECK_STRETCH, excess_stretch(chains, point, ratio, is_on_frame),
                 time, chains->points[point->parent].bone);
        }
    }
}

static void inspect_moment(inspection *work, double time, bool is_on_frame)
{
    const bool stretches = work->input->chains->scaled.count > 0;
    if (!stretches && work->meter.line_count == 0) {
        return;
    }
    timeline_sample_keys(&work->simulation, time, work->pose);
    if (stretches) {
        timeline_sample_keys(work->input->source, time, work->source_pose);
        inspect_lengths(work, time, is_on_frame);
    }
    if (work->meter.line_count > 0) {
        inspect_contacts(work, is_on_frame ? CHECK_PENETRATION : CHECK_PENETRATION_BETWEEN,
                         stretches ? work->source_pose : work->pose, time);
    }
}

static bool inspect_moments(inspection *work, fln_error *error)
{
    const frame_grid *grid = &work->result->grid;
    const uint32_t probes =
        (uint32_t)fmin(fmax(FEWEST_PROBES, ceil(PROBES_PER_SECOND / grid->fps)), 1e6) | 1U;
    for (uint32_t frame = 0; frame < grid->count; frame++) {
        const bool is_last = frame + 1 == grid->count;
        const double begin = frame_grid_time(grid, frame);
        const double length = is_last ? 0 : frame_grid_time(grid, frame + 1) - begin;
        for (uint32_t probe = 0; probe < (is_last ? 1 : probes); probe++) {
            const double time = begin + length * probe / probes;
            /* Within a cut a character is nowhere. */
            if (probe == 0 || !timeline_bridge_at(work->input->source, time)) {
                inspect_moment(work, time, probe == 0);
            }
            if (!progress_tick(work->input->tracker, (double)frame / grid->count, error)) {
                return false;
            }
        }
    }
    return true;
}

/* A bone's turn over one frame, and what the simulation adds to the animation's own. */
typedef struct frame_turn {
    float whole[3];
    float added;
} frame_turn;

static frame_turn turn_between(const inspection *work, int32_t bone, double begin, double end)
{
    const fln_transform baked[2] = {bone_at(&work->baked_bones[bone], begin),
                                    bone_at(&work->baked_bones[bone], end)};
    const fln_transform source[2] = {bone_at(&work->source_bones[bone], begin),
                                     bone_at(&work->source_bones[bone], end)};
    float offsets[2][4];
    rotation_offset(source[0].rotation, baked[0].rotation, offsets[0]);
    rotation_offset(source[1].rotation, baked[1].rotation, offsets[1]);
    frame_turn turn;
    rotation_step(baked[0].rotation, baked[1].rotation, turn.whole);
    turn.added = fminf(glm_vec3_norm(turn.whole), (float)quat_angle(offsets[0], offsets[1]));
    return turn;
}

/* Turns that each go against the one before are a shake; its size is the least of them. */
static float shake_of(frame_turn turns[SHAKE_TURNS])
{
    float least = turns[0].added;
    for (int index = 1; index < SHAKE_TURNS; index++) {
        float *now = turns[index].whole;
        float *before = turns[index - 1].whole;
        if (glm_vec3_dot(now, before) >= -0.5F * glm_vec3_norm(now) * glm_vec3_norm(before)) {
            return 0;
        }
        least = fminf(least, turns[index].added);
    }
    return least;
}

static void inspect_turns(inspection *work, int32_t bone)
{
    const frame_grid *grid = &work->result->grid;
    frame_turn turns[SHAKE_TURNS] = {0};
    frame_turn *newest = &turns[SHAKE_TURNS - 1];
    for (uint32_t frame = 1; frame < grid->count; frame++) {
        const double time = frame_grid_time(grid, frame);
        memmove(turns, turns + 1, sizeof turns - sizeof *turns);
        *newest = turn_between(work, bone, frame_grid_time(grid, frame - 1), time);
        note(work->result, CHECK_FLIP, glm_deg(newest->added), time, bone);
        note(work->result, CHECK_JITTER, glm_deg(shake_of(turns)), time, bone);
    }
}

static void inspect_seam(inspection *work)
{
    quality *result = work->result;
    if (result->findings[CHECK_SEAM_ANGLE].applies) {
        const seam_measure angle = seam_angle(&work->seam);
        note(result, CHECK_SEAM_ANGLE, angle.value, result->grid.duration, angle.bone);
    }
    if (result->findings[CHECK_SEAM_KICK].applies) {
        const seam_measure kick = seam_kick(&work->seam);
        note(result, CHECK_SEAM_KICK, kick.value, 0, kick.bone);
    }
}

static bool inspect_clipping(inspection *work, arena *memory, fln_error *error)
{
    quality *result = work->result;
    clipping_record *record = &result->clipping;
    if (!clipping_follow(record, work->input, work->baked.clip, &result->grid, memory, error)) {
        return false;
    }
    for (uint32_t frame = 0; frame < result->grid.count; frame++) {
        note(result, CHECK_CLIPPING, record->frame_lengths[frame],
             frame_grid_time(&result->grid, frame), record->worst.bone);
    }
    return true;
}

static float limit_between_frames(const quality_input *input)
{
    const fln_recipe *recipe = input->recipe;
    const fln_rig *rig = input->source->clip->rig;
    /* Far-off helper bones can make a rig much larger than its skin. */
    const float size =
        input->worn ? fminf(rig->size, OUTFIT_HEIGHT_CM * input->worn->centimetre) : rig->size;
    const float given = recipe->settings.quality.penetration_between;
    const float on_frames = penetration_limit(recipe, rig);
    if (!isnan(given)) {
        return given;
    }
    return recipe->settings.bake.contact_keys ? on_frames
                                              : fmaxf(on_frames, DEPTH_BETWEEN_FRAMES * size);
}

static quality blank_report(const quality_input *input, const frame_grid *grid, arena *memory)
{
    const timeline *line = input->source;
    const quality_settings *limits = &input->recipe->settings.quality;
    const bool closes = line->period > 0 && line->period == line->clip->duration;
    quality blank = {
        .grid = *grid,
        .begin = line->begin,
        .period = line->period,
        .travels = line->travel.bone_count > 0,
        .has_closing_frame = closes,
        .cut_count = line->cut_count,
        .cuts = ARENA_NEW(memory, double, line->cut_count),
        .findings =
            {
                [CHECK_CLIPPING] = {.applies = input->worn != NULL, .limit = limits->clipping},
                [CHECK_PENETRATION] = {.applies = true,
                                       .limit = penetration_limit(input->recipe, line->clip->rig)},
                [CHECK_PENETRATION_BETWEEN] = {.applies = true,
                                               .limit = limit_between_frames(input)},
                [CHECK_SEAM_ANGLE] = {.applies = closes, .limit = limits->seam_angle},
                [CHECK_SEAM_KICK] = {.applies = line->period > 0 && grid->count > 4,
                                     .limit = limits->seam_kick},
                [CHECK_JITTER] = {.applies = true, .limit = limits->jitter},
                [CHECK_FLIP] = {.applies = true, .limit = limits->flip},
                [CHECK_STRETCH] = {.applies = true, .limit = limits->stretch},
            },
        .failures = ARENA_NEW(memory, uint32_t, grid->count),
    };
    for (int check = 0; check < CHECK_COUNT; check++) {
        blank.findings[check].bone = FLN_NONE;
    }
    for (uint32_t cut = 0; blank.cuts && cut < line->cut_count; cut++) {
        blank.cuts[cut] = line->bridges[cut].end;
    }
    return blank;
}

static bool make_room(inspection *work, const fln_clip *simulation, const fln_clip *baked,
                      arena *scratch)
{
    const quality_input *input = work->input;
    if (!timeline_init(&work->simulation, simulation, input->matters, scratch) ||
        !timeline_init(&work->baked, baked, input->matters, scratch) ||
        !penetration_meter_init(&work->meter, baked->rig, input->chains,
                                penetration_limit(input->recipe, input->source->clip->rig),
                                scratch)) {
        return false;
    }
    work->baked_bones = timeline_tracks_by_bone(&work->baked, scratch);
    work->source_bones = timeline_tracks_by_bone(input->source, scratch);
    work->pose = ARENA_COPY(scratch, work->simulation.first_pose, baked->rig->bone_count);
    work->source_pose = ARENA_COPY(scratch, input->source->first_pose, baked->rig->bone_count);
    work->lengths = ARENA_NEW(scratch, float, input->chains->point_count);
    work->depths = ARENA_NEW(scratch, float, work->meter.line_count);
    work->seam = (seam_inspector){input, &work->baked, &work->result->grid, &work->meter};
    return seam_inspector_init(&work->seam, scratch);
}

/* Until now `collider` is a place in the collider set. */
static void name_collider(finding *deepest, const chain_set *chains, arena *memory)
{
    if (deepest->bone != FLN_NONE) {
        const bound_collider *collider = &chains->colliders.items[deepest->collider];
        deepest->collider = collider->recipe_index;
        deepest->collider_name = arena_string(memory, collider->name);
    }
}

bool quality_measure(quality *measured, const quality_input *input, const fln_clip *simulation,
                     const fln_clip *written, const frame_grid *grid, arena *memory,
                     fln_error *error)
{
    TIME_STAGE(written->base.context, STAGE_REPORT);
    SCRATCH_ARENA(scratch, memory->context);
    *measured = blank_report(input, grid, memory);
    inspection work = {.result = measured, .input = input};
    if (memory->failed || !make_room(&work, simulation, written, &scratch)) {
        return fail_memory(error);
    }
    const double left = 1 - input->tracker->stage_end;
    progress_begin_stage(input->tracker, input->worn ? 1 - left * MESHES_SHARE_OF_WORK : 1);
    if (!inspect_moments(&work, error)) {
        return false;
    }
    progress_begin_stage(input->tracker, 1);
    if (input->worn && !inspect_clipping(&work, memory, error)) {
        return false;
    }
    for (uint32_t index = 0; index < input->chains->turned.count; index++) {
        inspect_turns(&work, input->chains->turned.items[index]);
    }
    inspect_seam(&work);
    name_collider(&measured->findings[CHECK_PENETRATION], input->chains, memory);
    name_collider(&measured->findings[CHECK_PENETRATION_BETWEEN], input->chains, memory);
    return !memory->failed || fail_memory(error);
}
