#include "bake/quality/quality.h"

#include "bake/motion/rotation.h"
#include "bake/quality/gauge.h"
#include "base/context.h"

#include <string.h>

/* Probes a frame are odd in number, so that they fall between the keys that contacts add. */
enum { PROBES_PER_SECOND = 210, FEWEST_PROBES = 3 };
/* At a seam, acceleration below this many radians a frame squared is no kick, whatever the rest. */
#define CALM_ACCELERATION 2e-3F

typedef struct inspection {
    quality *result;
    const take *played;
    timeline baked;
    const bone_tracks *baked_bones;
    const bone_tracks *source_bones;
    gauge meter;
    fln_transform *pose;
    float *depths;
} inspection;

/* Returns whether it is the worst so far. */
static bool note(quality *result, quality_check check, float value, double time, int32_t bone)
{
    finding *worst = &result->findings[check];
    if (value > worst->limit) {
        const double frame = fmin(round(time * result->grid.fps), result->grid.count - 1);
        result->failures[(uint32_t)frame] |= (uint8_t)(1U << check);
    }
    if (value <= worst->value) {
        return false;
    }
    *worst = (finding){true, value, worst->limit, time, bone};
    return true;
}

static void inspect_contacts(inspection *work, double time)
{
    timeline_sample_keys(&work->baked, time, work->pose);
    gauge_place(&work->meter, work->pose);
    gauge_measure(&work->meter, work->depths);
    for (uint32_t index = 0; index < work->meter.line_count; index++) {
        const gauge_line *line = &work->meter.lines[index];
        if (work->depths[index] > 0 &&
            note(work->result, CHECK_PENETRATION, work->depths[index], time, line->bone)) {
            work->result->linked_bone = line->linked_bone;
            work->result->collider = gauge_deepest_collider(&work->meter, index);
        }
    }
}

/* A rotation cannot change a length, so only the bones with translation keys need a look. */
static void inspect_lengths(inspection *work, double time)
{
    const bone_list *moved = &work->played->chains->moved;
    for (uint32_t index = 0; index < moved->count; index++) {
        const int32_t bone = moved->items[index];
        fln_transform animated = bone_at(&work->source_bones[bone], time);
        fln_transform baked = bone_at(&work->baked_bones[bone], time);
        const float length = glm_vec3_norm(animated.translation);
        if (length > 1e-6F) {
            const float stretch = fabsf(glm_vec3_norm(baked.translation) / length - 1);
            note(work->result, CHECK_STRETCH, stretch, time, bone);
        }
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
            if (work->meter.line_count > 0 &&
                (probe == 0 || !timeline_bridge_at(&work->played->line, time))) {
                inspect_contacts(work, time);
            }
            inspect_lengths(work, time);
            if (!watch_tick(work->played->watcher, (double)frame / grid->count, error)) {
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

/* Four turns, each against the one before, are a shake; its size is the least of them. */
static float shake_of(frame_turn turns[4])
{
    float least = turns[0].added;
    for (int index = 1; index < 4; index++) {
        float *now = turns[index].whole;
        float *before = turns[index - 1].whole;
        if (glm_vec3_dot(now, before) >= -0.5F * glm_vec3_norm(now) * glm_vec3_norm(before)) {
            return 0;
        }
        least = fminf(least, turns[index].added);
    }
    return least;
}

typedef struct accelerations {
    float inside;
    float at_seam;
    int32_t seam_bone;
} accelerations;

static void inspect_turns(inspection *work, int32_t bone, accelerations *greatest)
{
    const frame_grid *grid = &work->result->grid;
    frame_turn turns[4] = {0};
    for (uint32_t frame = 1; frame < grid->count; frame++) {
        const double time = frame_grid_time(grid, frame);
        memmove(turns, turns + 1, 3 * sizeof *turns);
        turns[3] = turn_between(work, bone, frame_grid_time(grid, frame - 1), time);
        note(work->result, CHECK_FLIP, glm_deg(turns[3].added), time, bone);
        note(work->result, CHECK_JITTER, glm_deg(shake_of(turns)), time, bone);
        const bool is_whole_frame = time * grid->fps > frame - 0.01;
        if (frame > 1 && is_whole_frame) {
            greatest->inside =
                fmaxf(greatest->inside, distance_between(turns[3].whole, turns[2].whole));
        }
    }
}

/* The bone's rotation as a player that loops the clip has it, at a time that may be before 0. One
 * that travels is taken without its animation, which does not repeat. */
static void looped_rotation(const inspection *work, int32_t bone, double time, float rotation[4])
{
    const timeline *line = &work->played->line;
    const double duration = line->clip->duration;
    const bool travels = bridge_makes_jump(&line->bridges[line->cut_count], bone);
    time = time < 0 ? time + line->period : time;
    const double times[2] = {fmin(time, duration), 0};
    float ends[2][4];
    for (int end = 0; end < 2; end++) {
        const fln_transform source =
            travels ? bone_at(&work->source_bones[bone], times[end]) : TRANSFORM_IDENTITY;
        rotation_offset(source.rotation, bone_at(&work->baked_bones[bone], times[end]).rotation,
                        ends[end]);
    }
    const double into_gap = time > duration ? (time - duration) / (line->period - duration) : 0;
    quat_slerp(ends[0], ends[1], (float)into_gap, rotation);
}

static void inspect_seam(inspection *work, int32_t bone, accelerations *greatest)
{
    quality *result = work->result;
    float rotations[4][4];
    for (int index = 0; index < 4; index++) {
        looped_rotation(work, bone, (index - 2) / result->grid.fps, rotations[index]);
    }
    float turns[3][3];
    for (int index = 0; index < 3; index++) {
        rotation_step(rotations[index], rotations[index + 1], turns[index]);
    }
    const float kick =
        fmaxf(distance_between(turns[0], turns[1]), distance_between(turns[1], turns[2]));
    if (kick > greatest->at_seam) {
        greatest->at_seam = kick;
        greatest->seam_bone = bone;
    }
    if (result->has_closing_frame) {
        float last[4];
        looped_rotation(work, bone, result->grid.duration, last);
        const double angle = quat_angle(last, rotations[2]) * DEGREES_PER_RADIAN;
        note(result, CHECK_SEAM_ANGLE, (float)angle, result->grid.duration, bone);
    }
}

static void inspect_bones(inspection *work)
{
    quality *result = work->result;
    const bone_list *turned = &work->played->chains->turned;
    accelerations greatest = {.inside = CALM_ACCELERATION};
    for (uint32_t index = 0; index < turned->count; index++) {
        inspect_turns(work, turned->items[index], &greatest);
        if (result->period > 0) {
            inspect_seam(work, turned->items[index], &greatest);
        }
    }
    if (result->findings[CHECK_SEAM_KICK].applies) {
        note(result, CHECK_SEAM_KICK, greatest.at_seam / greatest.inside, 0, greatest.seam_bone);
    }
}

static quality blank_report(const take *played, const frame_grid *grid, arena *memory)
{
    const timeline *line = &played->line;
    const quality_settings *limits = &played->recipe->settings.quality;
    const bool closes = line->period > 0 && line->period == line->clip->duration;
    quality blank = {
        .grid = *grid,
        .period = line->period,
        .travels = line->travels,
        .has_closing_frame = closes,
        .cut_count = line->cut_count,
        .cuts = ARENA_NEW(memory, double, line->cut_count),
        .findings =
            {
                [CHECK_PENETRATION] = {.applies = true, .limit = take_penetration_limit(played)},
                [CHECK_SEAM_ANGLE] = {.applies = closes, .limit = limits->seam_angle},
                [CHECK_SEAM_KICK] = {.applies = line->period > 0 && grid->count > 4,
                                     .limit = limits->seam_kick},
                [CHECK_JITTER] = {.applies = true, .limit = limits->jitter},
                [CHECK_FLIP] = {.applies = true, .limit = limits->flip},
                [CHECK_STRETCH] = {.applies = true, .limit = limits->stretch},
            },
        .linked_bone = FLN_NONE,
        .failures = ARENA_NEW(memory, uint8_t, grid->count),
    };
    for (int check = 0; check < CHECK_COUNT; check++) {
        blank.findings[check].bone = FLN_NONE;
    }
    for (uint32_t cut = 0; blank.cuts && cut < line->cut_count; cut++) {
        blank.cuts[cut] = line->bridges[cut].end;
    }
    return blank;
}

static bool make_room(inspection *work, const fln_clip *baked, arena *scratch)
{
    const take *played = work->played;
    if (!timeline_init(&work->baked, baked, played->matters, scratch) ||
        !gauge_init(&work->meter, baked->rig, played->chains, take_penetration_limit(played),
                    scratch)) {
        return false;
    }
    work->baked_bones = timeline_tracks_by_bone(&work->baked, scratch);
    work->source_bones = timeline_tracks_by_bone(&played->line, scratch);
    work->pose = ARENA_COPY(scratch, work->baked.first_pose, baked->rig->bone_count);
    work->depths = ARENA_NEW(scratch, float, work->meter.line_count);
    return !scratch->failed;
}

bool quality_measure(quality *measured, const take *played, const fln_clip *baked,
                     const frame_grid *grid, arena *memory, fln_error *error)
{
    TIME_STAGE(baked->base.context, STAGE_REPORT);
    SCRATCH_ARENA(scratch, memory->context);
    *measured = blank_report(played, grid, memory);
    inspection work = {.result = measured, .played = played};
    if (memory->failed || !make_room(&work, baked, &scratch)) {
        return fail_memory(error);
    }
    if (!inspect_moments(&work, error)) {
        return false;
    }
    inspect_bones(&work);
    if (measured->findings[CHECK_PENETRATION].bone != FLN_NONE) {
        const bound_collider *collider = &played->chains->colliders.items[measured->collider];
        measured->collider = collider->recipe_index;
        measured->collider_name = arena_string(memory, collider->name);
    }
    return !memory->failed || fail_memory(error);
}
