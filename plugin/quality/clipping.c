#include "quality/clipping.h"

#include "base/buffer.h"
#include "base/context.h"
#include "base/tasks.h"
#include "model/transform.h"

#include <stdlib.h>

enum { SAMPLES_PER_SECOND = 60, DRAFT_SAMPLES_PER_SECOND = 12 };
/* Further pairs of one pose still count toward its length, but get no place. */
enum { MOST_PAIRS = 256 };
/* The threads measure this many poses, which are then followed in order. */
enum { SAMPLES_PER_BLOCK = 16 };
/* The report keeps the longest places: this many, and some for each second. */
enum { FEWEST_PLACES_KEPT = 16, PLACES_KEPT_PER_SECOND = 4 };
/* A pair with less than this share of the limit is no place. */
#define LEAST_PLACE 0.2F
/* Twice the width of a thigh. */
#define WIDEST_PANEL_CM 30.0F

/* The lines of one pose between a garment and a bone of the body, another garment or the floor. */
typedef struct pair {
    uint32_t garment;
    int32_t against;
    clipping_line longest;
    float length;
    float3 origin; /* any point of them */
    /* Sums over the lines' ends, counted from the origin and weighted by length. */
    float3 offsets;
    float squares;
    clipping_place here; /* what the sums come to */
    int64_t place;       /* its index among the places, or FLN_NONE */
} pair;

typedef struct pair_list {
    uint32_t count;
    pair *items;
} pair_list;

typedef struct measured_pose {
    double time;
    clipping_lengths lengths;
    pair_list pairs;
} measured_pose;

/* For one thread. */
typedef struct pose_meter {
    arena memory;
    clipping_meter meter;
    fln_transform *pose;
    pair_list *pairs; /* that are being added to */
} pose_meter;

typedef struct follower {
    const quality_input *input;
    const fln_clip *written;
    const frame_grid *grid;
    uint32_t stride; /* in half frames */
    uint32_t sample_count;
    uint32_t first_sample; /* of the block */
    pose_meter *meters;
    /* A ring that holds a block and the pose before it. */
    measured_pose poses[SAMPLES_PER_BLOCK + 1];
    float limit;
    buffer *places;
} follower;

static pair *find_pair(const pair_list *list, uint32_t garment, int32_t against)
{
    for (uint32_t index = list->count; index-- > 0;) {
        if (list->items[index].garment == garment && list->items[index].against == against) {
            return &list->items[index];
        }
    }
    return NULL;
}

static void add_line(void *data, const clipping_line *line)
{
    const pose_meter *work = data;
    const uint32_t *parts = work->meter.posed.worn->bone_parts;
    /* Bones are 0 and up, the floor is -1, garments are below that, and props lowest. */
    const int32_t against = line->kind == CLIPS_PROP      ? INT32_MIN + line->other
                            : line->kind == CLIPS_GARMENT ? -(int32_t)parts[line->other]
                                                          : line->other;
    pair *found = find_pair(work->pairs, parts[line->bone], against);
    if (!found && work->pairs->count < MOST_PAIRS) {
        found = &work->pairs->items[work->pairs->count++];
        *found =
            (pair){parts[line->bone], against, *line, .origin = line->ends[0], .place = FLN_NONE};
    }
    if (!found) {
        return;
    }
    found->longest = line->length > found->longest.length ? *line : found->longest;
    found->length += line->length;
    for (int end = 0; end < 2; end++) {
        const float3 offset = line->ends[end] - found->origin;
        found->offsets += offset * (line->length / 2);
        found->squares += dot3(offset, offset) * (line->length / 2);
    }
}

static clipping_place place_of(const pose_meter *work, const pair *lines, uint32_t frame)
{
    const float3 mean = lines->offsets / lines->length;
    clipping_place place = {frame,
                            frame,
                            frame,
                            lines->length,
                            lines->longest.kind,
                            lines->longest.bone,
                            lines->longest.other,
                            .radius =
                                sqrtf(fmaxf(lines->squares / lines->length - dot3(mean, mean), 0))};
    matrix to_bone = work->meter.bones[place.bone];
    glm_mat4_inv(to_bone.columns, to_bone.columns);
    store3(place.centre, lines->origin + mean);
    matrix_point(to_bone.values, place.centre, place.centre);
    if (!floats_are_finite(place.centre, 3)) {
        glm_vec3_zero(place.centre);
    }
    return place;
}

/* Each pair goes on with the place that it had in the sample before, or starts one. */
static void extend_places(const follower *work, const pair_list *now, const pair_list *before,
                          uint32_t last_frame)
{
    for (pair *lines = now->items; lines < now->items + now->count; lines++) {
        if (lines->length < LEAST_PLACE * work->limit) {
            continue;
        }
        const pair *earlier = find_pair(before, lines->garment, lines->against);
        clipping_place place = lines->here;
        lines->place = earlier ? earlier->place : FLN_NONE;
        if (lines->place == FLN_NONE) {
            lines->place = (int64_t)(work->places->size / sizeof place);
            buffer_append(work->places, &place, sizeof place);
        }
        if (work->places->failed) {
            return;
        }
        clipping_place *kept = (clipping_place *)(void *)work->places->data + lines->place;
        place.first_frame = kept->first_frame;
        *kept = place.length > kept->length ? place : *kept;
        kept->last_frame = last_frame;
    }
}

static const pair *longest_pair(const pair_list *list)
{
    const pair *longest = list->items;
    for (const pair *lines = list->items; lines < list->items + list->count; lines++) {
        longest = lines->length > longest->length ? lines : longest;
    }
    return longest;
}

static int compare_places(const void *first, const void *second)
{
    const clipping_place *a = first;
    const clipping_place *b = second;
    if (a->length != b->length) {
        return a->length < b->length ? 1 : -1;
    }
    if (a->frame != b->frame) {
        return a->frame > b->frame ? 1 : -1;
    }
    return a->bone != b->bone ? a->bone - b->bone : a->other - b->other;
}

static void keep_longest_places(clipping_record *record, buffer *places, double duration,
                                arena *memory)
{
    const size_t count = places->size / sizeof(clipping_place);
    if (count > 0) {
        qsort(places->data, count, sizeof(clipping_place), compare_places);
        record->place_count =
            (uint32_t)fmin((double)count, FEWEST_PLACES_KEPT + PLACES_KEPT_PER_SECOND * duration);
        record->places =
            arena_copy(memory, places->data, record->place_count, sizeof(clipping_place));
    }
}

/* Whether the skin that a bone moves most is wider than WIDEST_PANEL_CM along any axis, at rest. */
static bool moves_wide_panel(const outfit *worn, int32_t bone)
{
    const uint32_t part = worn->bone_parts[bone];
    const skinned_surface *surface = &worn->parts[part].surface;
    bounding_box box = {splat4(INFINITY), splat4(-INFINITY)};
    for (uint32_t vertex = 0; part != PART_BODY && vertex < surface->vertex_count; vertex++) {
        if (surface->bones[surface->first_influences[vertex]] == bone) {
            box.low = min4(box.low, surface->rest[vertex]);
            box.high = max4(box.high, surface->rest[vertex]);
        }
    }
    const float3 size = box.high - box.low;
    return fmaxf(fmaxf(size[0], size[1]), size[2]) > WIDEST_PANEL_CM * worn->centimetre;
}

static void flag_too_few_bones(clipping_record *record, const outfit *worn)
{
    record->worst.has_too_few_bones = moves_wide_panel(worn, record->worst.bone);
    for (uint32_t index = 0; index < record->place_count; index++) {
        record->places[index].has_too_few_bones =
            moves_wide_panel(worn, record->places[index].bone);
    }
}

/* Samples lie an odd number of half frames apart, so every other one is halfway between two frames,
 * where a player blends their keys. */
static uint32_t half_frames_per_sample(const frame_grid *grid, bool is_draft)
{
    const double rate = is_draft ? DRAFT_SAMPLES_PER_SECOND : SAMPLES_PER_SECOND;
    return (uint32_t)(2 * grid->fps / rate) | 1U;
}

/* Within a cut a character is nowhere. */
static double sample_time(const timeline *source, const frame_grid *grid, uint32_t half_frames)
{
    const double before = frame_grid_time(grid, half_frames / 2);
    const double time = (before + frame_grid_time(grid, (half_frames + 1) / 2)) / 2;
    return timeline_bridge_at(source, time) ? before : time;
}

static void add_to_mean(clipping_lengths *mean, const clipping_lengths *lengths, float share)
{
    mean->total += share * lengths->total;
    for (int kind = 0; kind < CLIPPING_KINDS; kind++) {
        mean->of_kind[kind] += share * lengths->of_kind[kind];
    }
}

/* Made by the thread that uses it. NULL if memory runs out. */
static pose_meter *meter_of(const follower *work, uint32_t worker)
{
    const quality_input *input = work->input;
    pose_meter *own = &work->meters[worker];
    if (!own->memory.context) {
        own->memory.context = work->written->base.context;
        own->pose = ARENA_NEW(&own->memory, fln_transform, work->written->rig->bone_count);
        clipping_meter_init(&own->meter, input->worn, clipping_floor(input->worn, input->chains),
                            &own->memory);
        clipping_meter_add_props(&own->meter, input->around, input->chains, &own->memory);
    }
    return own->memory.failed ? NULL : own;
}

static measured_pose *pose_of(follower *work, uint32_t sample)
{
    return &work->poses[sample % COUNT_OF(work->poses)];
}

static void measure_pose(void *data, uint32_t index, uint32_t worker)
{
    follower *work = data;
    const uint32_t sample = work->first_sample + index;
    measured_pose *result = pose_of(work, sample);
    pose_meter *own = meter_of(work, worker);
    result->pairs.count = 0;
    result->lengths = (clipping_lengths){0};
    if (!own) {
        return;
    }
    own->pairs = &result->pairs;
    result->time = sample_time(work->input->source, work->grid, sample * work->stride);
    clip_sample(work->written, result->time, own->pose);
    own->meter.time = work->input->source->begin + result->time;
    result->lengths = clipping_meter_measure(&own->meter, own->pose, add_line, own);
    for (pair *lines = own->pairs->items; lines < own->pairs->items + own->pairs->count; lines++) {
        lines->here = place_of(own, lines, sample * work->stride / 2);
    }
}

static void record_pose(follower *work, uint32_t sample, clipping_record *record, float *worst)
{
    const measured_pose *now = pose_of(work, sample);
    const uint32_t end =
        sample + 1 < work->sample_count ? ((sample + 1) * work->stride + 1) / 2 : work->grid->count;
    add_to_mean(&record->mean, &now->lengths, 1 / (float)work->sample_count);
    for (uint32_t frame = sample * work->stride / 2; frame < end; frame++) {
        record->frame_lengths[frame] = fmaxf(record->frame_lengths[frame], now->lengths.total);
    }
    if (now->lengths.total > *worst) {
        *worst = now->lengths.total;
        record->worst_time = now->time;
        record->worst = longest_pair(&now->pairs)->here;
    }
    if (now->lengths.total > work->limit) {
        extend_places(work, &now->pairs, &pose_of(work, sample + SAMPLES_PER_BLOCK)->pairs,
                      end - 1);
    }
}

static bool follow_blocks(follower *work, clipping_record *record, float *worst, fln_error *error)
{
    fln_context *context = work->written->base.context;
    bool succeeded = true;
    while (succeeded && work->first_sample < work->sample_count) {
        const uint32_t left = work->sample_count - work->first_sample;
        const uint32_t count = left < SAMPLES_PER_BLOCK ? left : SAMPLES_PER_BLOCK;
        tasks_run(context, count, measure_pose, work);
        for (uint32_t index = 0; index < count; index++) {
            record_pose(work, work->first_sample++, record, worst);
        }
        succeeded = progress_slow_tick(work->input->tracker,
                                       (double)work->first_sample / work->sample_count, error);
    }
    for (pose_meter *own = work->meters; own < work->meters + context->threads; own++) {
        succeeded = succeeded && (!own->memory.failed || fail_memory(error));
        arena_free(&own->memory);
    }
    return succeeded;
}

bool clipping_follow(clipping_record *record, const quality_input *input, const fln_clip *written,
                     const frame_grid *grid, arena *memory, fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    SCRATCH_BUFFER(places, memory->context);
    const uint32_t stride = half_frames_per_sample(grid, input->is_draft);
    follower work = {input,
                     written,
                     grid,
                     stride,
                     .sample_count = 2 * (grid->count - 1) / stride + 1,
                     .meters = ARENA_NEW(&scratch, pose_meter, written->base.context->threads),
                     .limit = input->recipe->settings.quality.clipping,
                     .places = &places};
    for (size_t index = 0; index < COUNT_OF(work.poses); index++) {
        work.poses[index].pairs.items = arena_reserve(&scratch, MOST_PAIRS, sizeof(pair));
    }
    *record = (clipping_record){.frame_lengths = ARENA_NEW(memory, float, grid->count)};
    const uint32_t props = input->around ? input->around->count : 0;
    record->prop_names = ARENA_NEW(memory, const char *, props);
    for (uint32_t prop = 0; record->prop_names && prop < props; prop++) {
        record->prop_names[prop] = arena_string(memory, input->around->props[prop].name);
    }
    if (memory->failed || scratch.failed) {
        return fail_memory(error);
    }
    float worst = 0;
    if (!follow_blocks(&work, record, &worst, error)) {
        return false;
    }
    keep_longest_places(record, &places, grid->duration, memory);
    if (places.failed || memory->failed) {
        return fail_memory(error);
    }
    if (!input->is_draft && worst > work.limit) {
        flag_too_few_bones(record, input->worn);
    }
    return true;
}
