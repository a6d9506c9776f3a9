#include "bake/motion/clip_run.h"

#include "bake/motion/cuts.h"
#include "bake/motion/cycle.h"
#include "bake/motion/prop_cycle.h"
#include "model/timeline/section.h"
#include "recipe/clip_names.h"

#include <math.h>

static void flag_bones(const bone_list *bones, bool *flags)
{
    for (uint32_t index = 0; index < bones->count; index++) {
        flags[bones->items[index]] = true;
    }
}

/* The roots of the chains and everything above them. */
static void flag_carriers(const chain_set *chains, const fln_rig *rig, bool *carries)
{
    for (uint32_t chain = 0; chain < chains->chain_count; chain++) {
        int32_t bone = chains->points[chains->chains[chain].first_point].bone;
        for (; bone != FLN_NONE && !carries[bone]; bone = rig->parents[bone]) {
            carries[bone] = true;
        }
    }
}

static bool lay_out_timeline(clip_run *played, double begin)
{
    const fln_clip *clip = played->line.clip;
    played->matters = ARENA_NEW(&played->memory, bool, clip->rig->bone_count);
    played->carries = ARENA_NEW(&played->memory, bool, clip->rig->bone_count);
    if (played->memory.failed) {
        return false;
    }
    flag_bones(&played->chains->read, played->matters);
    flag_carriers(played->chains, clip->rig, played->carries);
    const uint32_t loop = played->settings->loop;
    if (!timeline_init(&played->line, clip, played->matters, &played->memory)) {
        return false;
    }
    played->line.begin = begin;
    const bool may_loop =
        loop == LOOP_ON || (loop == LOOP_AUTO && !clip_run_predecessor(played) &&
                            props_come_round(played->around, &played->line, &played->memory));
    return !played->memory.failed &&
           cuts_find(&played->line, played->settings, played->carries, &played->memory) &&
           (!may_loop || cycle_find(&played->line, loop == LOOP_ON, &played->memory));
}

bool clip_run_open(clip_run *played, const fln_clip *clip, const clip_library *library,
                   progress_tracker *tracker, fln_error *error)
{
    *played =
        (clip_run){.memory = {.context = clip->base.context}, .source = clip, .tracker = tracker};
    played->recipe = clip_recipe(clip, library->recipe, error);
    const prop_user user = {clip->rig, played->recipe, clip, library->asset};
    if (!played->recipe || !prop_set_load(&user, NULL, &played->props, error)) {
        return false;
    }
    played->around = played->props ? &played->props->around : library->around;
    played->solver = solver_create_among(clip->rig, played->recipe, played->around, error);
    if (!played->solver) {
        return false;
    }
    played->settings = &played->recipe->settings.bake;
    played->chains = solver_chains(played->solver);
    double begin = 0;
    played->line.clip = section_create(clip, played->recipe, &begin, error);
    return played->line.clip && (lay_out_timeline(played, begin) || fail_memory(error));
}

void clip_run_close(clip_run *played)
{
    object_release(played->line.clip);
    object_release(played->solver);
    object_release(played->props);
    object_release(played->recipe);
    arena_free(&played->memory);
}

const char *clip_run_predecessor(const clip_run *played)
{
    /* A clip may name itself, so that one setting can start all other clips from it. */
    const char *name = played->settings->start_from;
    return name && name[0] && !clip_name_matches(name, played->source->name) ? name : NULL;
}

fln_transform *clip_run_new_pose(const clip_run *played, arena *memory)
{
    return ARENA_COPY(memory, played->line.first_pose, played->line.clip->rig->bone_count);
}

void bones_to_row(const bone_list *bones, const fln_transform *pose, fln_transform *row)
{
    for (uint32_t column = 0; column < bones->count; column++) {
        row[column] = pose[bones->items[column]];
    }
}

void bones_from_row(const bone_list *bones, const fln_transform *row, fln_transform *pose)
{
    for (uint32_t column = 0; column < bones->count; column++) {
        pose[bones->items[column]] = row[column];
    }
}

void clip_run_read_row(const clip_run *played, const fln_transform *pose, fln_transform *row)
{
    bones_to_row(&played->chains->written, pose, row);
}

void clip_run_write_row(const clip_run *played, const fln_transform *row, fln_transform *pose)
{
    bones_from_row(&played->chains->written, row, pose);
}

void clip_run_copy_pose(const clip_run *played, const fln_transform *from, fln_transform *to)
{
    const bone_list *read = &played->chains->read;
    for (uint32_t index = 0; index < read->count; index++) {
        to[read->items[index]] = from[read->items[index]];
    }
}
