#include "quality/clipping.h"

#include "base/buffer.h"
#include "model/transform.h"

#include <stdlib.h>

enum { SAMPLES_PER_SECOND = 60, DRAFT_SAMPLES_PER_SECOND = 20 };
/* Further pairs of one pose still count toward its length, but get no place. */
enum { MOST_PAIRS = 256 };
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
    int64_t place; /* its index among the places, or FLN_NONE */
} pair;

typedef struct pair_list {
    uint32_t count;
    pair *items;
} pair_list;

typedef struct follower {
    clipping_meter meter;
    float limit;
    pair_list now;
    pair_list before;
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
    follower *work = data;
    const uint32_t *parts = work->meter.posed.worn->bone_parts;
    /* Bones are 0 and up, the floor is -1, and garments are below that. */
    const int32_t against =
        line->kind == CLIPS_GARMENT ? -(int32_t)parts[line->other] : line->other;
    pair *found = find_pair(&work->now, parts[line->bone], against);
    if (!found && work->now.count < MOST_PAIRS) {
        found = &work->now.items[work->now.count++];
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

static clipping_place place_of(const follower *work, const pair *lines, uint32_t frame)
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
static void extend_places(follower *work, uint32_t frame, uint32_t last_frame)
{
    for (pair *lines = work->now.items; lines < work->now.items + work->now.count; lines++) {
        if (lines->length < LEAST_PLACE * work->limit) {
            continue;
        }
        const pair *earlier = find_pair(&work->before, lines->garment, lines->against);
        clipping_place place = place_of(work, lines, frame);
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

bool clipping_follow(clipping_record *record, const quality_input *input, const fln_clip *written,
                     const frame_grid *grid, arena *memory, fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    SCRATCH_BUFFER(places, memory->context);
    follower work = {.limit = input->recipe->settings.quality.clipping,
                     .now.items = ARENA_NEW(&scratch, pair, MOST_PAIRS),
                     .before.items = ARENA_NEW(&scratch, pair, MOST_PAIRS),
                     .places = &places};
    fln_transform *pose = ARENA_NEW(&scratch, fln_transform, written->rig->bone_count);
    *record = (clipping_record){.frame_lengths = ARENA_NEW(memory, float, grid->count)};
    if (memory->failed ||
        !clipping_meter_init(&work.meter, input->worn, clipping_floor(input->worn, input->chains),
                             &scratch)) {
        return fail_memory(error);
    }
    const uint32_t stride = half_frames_per_sample(grid, input->is_draft);
    const uint32_t samples = 2 * (grid->count - 1) / stride + 1;
    float worst = 0;
    for (uint32_t sample = 0; sample < samples; sample++) {
        const uint32_t frame = sample * stride / 2;
        const uint32_t end = sample + 1 < samples ? ((sample + 1) * stride + 1) / 2 : grid->count;
        const double time = sample_time(input->source, grid, sample * stride);
        clip_sample(written, time, pose);
        const clipping_lengths lengths = clipping_meter_measure(&work.meter, pose, add_line, &work);
        add_to_mean(&record->mean, &lengths, 1 / (float)samples);
        for (uint32_t covered = frame; covered < end; covered++) {
            record->frame_lengths[covered] = fmaxf(record->frame_lengths[covered], lengths.total);
        }
        if (lengths.total > worst) {
            worst = lengths.total;
            record->worst_time = time;
            record->worst = place_of(&work, longest_pair(&work.now), frame);
        }
        if (lengths.total > work.limit) {
            extend_places(&work, frame, end - 1);
        }
        const pair_list emptied = {0, work.before.items};
        work.before = work.now;
        work.now = emptied;
        if (!progress_slow_tick(input->tracker, (double)frame / grid->count, error)) {
            return false;
        }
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
