#include "bake/cleanup/knots.h"

#include <string.h>

/* A new knot needs both: centimetres that some of the skin has moved, and seconds. */
#define LEAST_MOTION 1.0F
#define LEAST_SECONDS (1.0 / 45)

enum { PROBES_PER_PART = 16, PROBES_ON_BODY = 128 };

typedef struct motion_meter {
    const keyed_clip *clip;
    const outfit *worn;
    fln_transform *pose;
    matrix *bones;
    uint32_t probe_count;
} motion_meter;

static uint32_t place_probes(const motion_meter *meter, uint32_t frame, float3 *probes)
{
    keyed_clip_sample(meter->clip, frame_grid_time(meter->clip->grid, frame), meter->pose);
    rig_matrices(meter->worn->rig, meter->pose, meter->bones);
    uint32_t count = 0;
    for (uint32_t part = 0; part < meter->worn->part_count; part++) {
        const skinned_surface *surface = &meter->worn->parts[part].surface;
        const uint32_t most = part == PART_BODY ? PROBES_ON_BODY : PROBES_PER_PART;
        for (uint32_t vertex = 0; vertex < surface->vertex_count;
             vertex += surface->vertex_count / most + 1) {
            probes[count++] = skinned_vertex(surface, meter->bones, vertex);
        }
    }
    return count;
}

static float farthest_move(const motion_meter *meter, const float3 *from, const float3 *to)
{
    float square = 0;
    for (uint32_t probe = 0; probe < meter->probe_count; probe++) {
        const float3 move = to[probe] - from[probe];
        square = dot3(move, move) > square ? dot3(move, move) : square;
    }
    return fminf(sqrtf(square) / meter->worn->centimetre, 1e6F);
}

/* Closes the last knot's span at the frame `last`. `ways` has how far the skin has moved by each
 * frame. */
static void close_span(knot_set *set, const frame_grid *grid, const double *ways, uint32_t first,
                       uint32_t last)
{
    const double length = ways[last] - ways[first];
    const uint32_t index = set->count - 1;
    double before = 0;
    for (uint32_t frame = first + 1; frame <= last; frame++) {
        const double share = length > 0 ? (ways[frame] - ways[first]) / length : frame == last;
        if (before < 0.5 && share >= 0.5) {
            const double begin = frame_grid_time(grid, frame - 1);
            set->knots[index].times[1] =
                begin + (frame_grid_time(grid, frame) - begin) * (0.5 - before) / (share - before);
        }
        set->places[frame] = index + share;
        before = share;
    }
    set->knots[index].motion = (float)length;
    set->knots[index].is_joined = set->knots[index].has_middle = last > first;
}

static void part_at_cuts(knot_set *set, const timeline *line, const frame_grid *grid)
{
    for (uint32_t cut = 0; cut < line->bridge_count; cut++) {
        const bridge *across = &line->bridges[cut];
        const double place = knots_place(set, grid, (across->begin + across->end) / 2);
        if (place < set->count) {
            knot *before = &set->knots[(uint32_t)place];
            before->is_joined &= cut >= line->cut_count;
            before->has_middle &= !timeline_bridge_at(line, before->times[1]);
        }
    }
}

bool knots_choose(knot_set *set, const keyed_clip *clip, const outfit *worn, arena *memory)
{
    const frame_grid *grid = clip->grid;
    const timeline *line = &clip->played->line;
    const uint32_t bones = worn->rig->bone_count;
    const size_t room = PROBES_ON_BODY + (size_t)PROBES_PER_PART * worn->part_count;
    motion_meter meter = {clip, worn, ARENA_NEW(memory, fln_transform, bones),
                          ARENA_NEW(memory, matrix, bones)};
    float3 *on_knot = ARENA_NEW(memory, float3, room);
    float3 *on_frames[2] = {ARENA_NEW(memory, float3, room), ARENA_NEW(memory, float3, room)};
    double *ways = ARENA_NEW(memory, double, grid->count);
    *set =
        (knot_set){1, ARENA_NEW(memory, knot, grid->count), ARENA_NEW(memory, double, grid->count)};
    if (memory->failed) {
        return false;
    }
    meter.probe_count = place_probes(&meter, 0, on_knot);
    memcpy(on_frames[0], on_knot, room * sizeof *on_knot);
    /* Such a loop's last frame is its first again. */
    const bool repeats_first = line->period > 0 && line->period <= grid->duration;
    uint32_t first = 0;
    uint32_t previous = 0; /* the frame of the knot before that one */
    for (uint32_t frame = 1; frame < grid->count; frame++) {
        float3 *now = on_frames[frame % 2];
        place_probes(&meter, frame, now);
        ways[frame] = ways[frame - 1] + farthest_move(&meter, on_frames[1 - frame % 2], now);
        const double time = frame_grid_time(grid, frame);
        const bool is_last = frame + 1 == grid->count;
        if (farthest_move(&meter, on_knot, now) > LEAST_MOTION && !(is_last && repeats_first) &&
            (is_last || time - frame_grid_time(grid, first) > LEAST_SECONDS)) {
            close_span(set, grid, ways, first, frame);
            set->knots[set->count++].times[0] = time;
            memcpy(on_knot, now, room * sizeof *on_knot);
            previous = first;
            first = frame;
        }
    }
    if (line->period > 0) {
        /* A correction would have to hurry through a short last span, and jerk at the seam. */
        if (2 * (grid->count - 1 - first) < first - previous) {
            first = previous;
            set->count--;
        }
        close_span(set, grid, ways, first, grid->count - 1);
        set->knots[set->count - 1].is_joined = true;
    }
    for (uint32_t frame = first; line->period == 0 && frame < grid->count; frame++) {
        set->places[frame] = set->count - 1;
    }
    part_at_cuts(set, line, grid);
    return true;
}

double knots_place(const knot_set *set, const frame_grid *grid, double time)
{
    const uint32_t frame = (uint32_t)fmin(floor(time * grid->fps + 1e-6), grid->count - 1);
    if (frame + 1 == grid->count || time >= grid->duration) {
        return set->places[grid->count - 1];
    }
    const double begin = frame_grid_time(grid, frame);
    const double share = fmax(0, time - begin) / (frame_grid_time(grid, frame + 1) - begin);
    return set->places[frame] + (set->places[frame + 1] - set->places[frame]) * share;
}
