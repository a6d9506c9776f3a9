/* Preconditioned conjugate gradients on (S + damping) x M + C: the Kronecker product of the
 * smoothing and the mass matrix, plus the looks' curvature. The product is the preconditioner, and
 * is solved exactly, so the iterations have only the contacts to find. */
#include "bake/cleanup/step.h"

#include <string.h>

#define MOST_ITERATIONS 16
#define ENOUGH 0.003F /* of the first residual, squared */

/* Radians and centimetres: for one step, and for the whole correction. */
#define STEP_TURN 0.2F
#define STEP_SHIFT 1.0F
#define MOST_TURN 1.04F

struct stepper {
    const window *solved;
    joint_run run;
    uint32_t count; /* of free knots */
    uint32_t knots[MOST_WINDOW_KNOTS];
    time_matrix factor;
    /* For each free knot, one a joint of the garment. */
    spatial_matrix *curvatures;
    bool *is_loaded;
    spatial *step;
    spatial *residual;
    spatial *solved_residual;
    spatial *direction;
    spatial *priced_direction; /* the preconditioner times the direction */
    spatial *response;         /* the whole matrix times it */
    spatial *room;             /* for one knot */
};

stepper *stepper_create(const joint_set *set, uint32_t knots, arena *memory)
{
    size_t widest = 0;
    for (uint32_t part = 0; part < set->worn->part_count; part++) {
        widest = set->garments[part].count > widest ? set->garments[part].count : widest;
    }
    stepper *work = ARENA_NEW(memory, stepper, 1);
    if (!work) {
        return NULL;
    }
    spatial **vectors[] = {&work->step,      &work->residual,         &work->solved_residual,
                           &work->direction, &work->priced_direction, &work->response};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        *vectors[i] = ARENA_NEW(memory, spatial, knots * widest);
    }
    work->curvatures = ARENA_NEW(memory, spatial_matrix, knots * widest);
    work->is_loaded = ARENA_NEW(memory, bool, knots *widest);
    work->room = ARENA_NEW(memory, spatial, widest);
    return memory->failed ? NULL : work;
}

static const spatial_frame *links_at(const stepper *work, uint32_t row)
{
    return work->solved->looks[work->knots[row] * LOOKS_PER_KNOT].links;
}

static float dot_all(const spatial *a, const spatial *b, size_t count)
{
    spatial sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum.angular += a[i].angular * b[i].angular;
        sum.linear += a[i].linear * b[i].linear;
    }
    return dot3(sum.angular + sum.linear, splat4(1));
}

static void add_look(const stepper *work, uint32_t row, const look *at, float share)
{
    const size_t first = (size_t)row * work->run.count;
    for (uint32_t i = 0; i < work->run.count; i++) {
        if (!at->is_loaded[work->run.first + i]) {
            continue;
        }
        spatial_matrix *sum = &work->curvatures[first + i];
        for (int column = 0; column < 6; column++) {
            sum->columns[column] =
                spatial_add_scaled(work->is_loaded[first + i] ? sum->columns[column] : (spatial){0},
                                   at->curvatures[work->run.first + i].columns[column], share);
        }
        work->is_loaded[first + i] = true;
        work->residual[first + i] =
            spatial_add_scaled(work->residual[first + i], at->slopes[work->run.first + i], -share);
    }
}

/* A knot takes its own look, and half of those on each side. Returns the price of its correction.
 */
static float gather_knot(const stepper *work, uint32_t row)
{
    const window *solved = work->solved;
    const uint32_t at = work->knots[row];
    const uint32_t width = work->run.count;
    const uint32_t before = (at + solved->size - 1) % solved->size;
    spatial *residual = work->residual + (size_t)row * width;
    memset(residual, 0, width * sizeof *residual);
    memset(work->is_loaded + (size_t)row * width, 0, width * sizeof *work->is_loaded);
    const float weight = 1 / (float)solved->looks_used;
    add_look(work, row, &solved->looks[at * LOOKS_PER_KNOT], weight);
    add_look(work, row, &solved->looks[at * LOOKS_PER_KNOT + 1], weight / 2);
    add_look(work, row, &solved->looks[before * LOOKS_PER_KNOT + 1], weight / 2);
    loads_to_joints(solved->set, work->run, links_at(work, row), residual);

    spatial *filtered = work->response;
    memset(filtered, 0, width * sizeof *filtered);
    for (uint32_t other = 0; other < solved->size; other++) {
        const float share = solved->smoothing.entries[at][other];
        const spatial *corrections = window_row(solved, other) + work->run.first;
        for (uint32_t i = 0; share != 0 && i < width; i++) {
            filtered[i] = spatial_add_scaled(filtered[i], corrections[i], share);
        }
    }
    mass_times(solved->mass, work->run, filtered, filtered, work->room);
    for (uint32_t i = 0; i < width; i++) {
        residual[i] = spatial_add_scaled(residual[i], filtered[i], -1);
    }
    return dot_all(window_row(solved, at) + work->run.first, filtered, width) / 2;
}

static void precondition(const stepper *work)
{
    const size_t width = work->run.count;
    for (size_t first = 0; first < work->count * width; first += width) {
        mass_solve(work->solved->mass, work->run, work->residual + first,
                   work->solved_residual + first, work->room);
    }
    smoothing_solve(&work->factor, work->solved_residual, work->run.count);
}

static void respond(const stepper *work)
{
    const uint32_t width = work->run.count;
    for (uint32_t row = 0; row < work->count; row++) {
        const size_t first = (size_t)row * width;
        spatial *loads = work->response + first;
        if (!memchr(work->is_loaded + first, true, width)) {
            memcpy(loads, work->priced_direction + first, width * sizeof *loads);
            continue;
        }
        motion_to_bones(work->solved->set, work->run, links_at(work, row), work->direction + first,
                        loads);
        for (uint32_t i = 0; i < width; i++) {
            loads[i] = work->is_loaded[first + i]
                           ? spatial_times(&work->curvatures[first + i], loads[i])
                           : (spatial){0};
        }
        loads_to_joints(work->solved->set, work->run, links_at(work, row), loads);
        for (uint32_t i = 0; i < width; i++) {
            loads[i] = spatial_add(loads[i], work->priced_direction[first + i]);
        }
    }
}

/* False if there is no step to take. */
static bool find_step(const stepper *work)
{
    const size_t size = (size_t)work->count * work->run.count;
    memset(work->step, 0, size * sizeof(spatial));
    memset(work->direction, 0, size * sizeof(spatial));
    memset(work->priced_direction, 0, size * sizeof(spatial));
    float enough = 0;
    float last = INFINITY;
    int iteration = 0;
    for (; iteration < MOST_ITERATIONS; iteration++) {
        precondition(work);
        const float left = dot_all(work->residual, work->solved_residual, size);
        if (!(left > enough)) {
            break;
        }
        const float kept = left / last;
        for (size_t i = 0; i < size; i++) {
            work->direction[i] =
                spatial_add_scaled(work->solved_residual[i], work->direction[i], kept);
            work->priced_direction[i] =
                spatial_add_scaled(work->residual[i], work->priced_direction[i], kept);
        }
        respond(work);
        const float length = left / dot_all(work->direction, work->response, size);
        if (!(length > 0 && isfinite(length))) {
            break;
        }
        for (size_t i = 0; i < size; i++) {
            work->step[i] = spatial_add_scaled(work->step[i], work->direction[i], length);
            work->residual[i] = spatial_add_scaled(work->residual[i], work->response[i], -length);
        }
        enough = iteration == 0 ? ENOUGH * left : enough;
        last = left;
    }
    return iteration > 0;
}

static float3 shortened(float3 vector, float most)
{
    const float length = length3(vector);
    return length > most ? vector * (most / length) : vector;
}

static void take_step(const stepper *work, float momentum)
{
    const joint *joints = work->solved->set->joints + work->run.first;
    for (uint32_t row = 0; row < work->count; row++) {
        spatial *corrections = window_row(work->solved, work->knots[row]) + work->run.first;
        spatial *last = work->solved->steps + (corrections - work->solved->corrections);
        for (uint32_t i = 0; i < work->run.count; i++) {
            const spatial step =
                spatial_add_scaled(work->step[row * work->run.count + i], last[i], momentum);
            last[i] =
                (spatial){shortened(step.angular, STEP_TURN), shortened(step.linear, STEP_SHIFT)};
            /* The step turns the corrected bone. This is the series for the rotation vector. */
            const float3 turned = corrections[i].angular;
            const float3 across = cross3(turned, last[i].angular);
            corrections[i].angular = shortened(
                turned + last[i].angular + across / 2 + cross3(turned, across) / 12, MOST_TURN);
            corrections[i].linear =
                shortened(corrections[i].linear + last[i].linear, joints[i].most_shift);
        }
    }
}

garment_score step_garment(stepper *work, const window *solved, uint32_t part, float damping,
                           float momentum)
{
    work->solved = solved;
    work->run = solved->set->garments[part];
    work->count = 0;
    garment_score sum = {0};
    for (uint32_t at = 0; at < solved->size; at++) {
        if (window_free(solved, at)[part]) {
            work->knots[work->count] = at;
            sum.energy += gather_knot(work, work->count++);
            for (uint32_t time = 0; time < solved->looks_used; time++) {
                const garment_memory *seen =
                    &solved->looks[at * LOOKS_PER_KNOT + time].garments[part];
                sum.energy += seen->energy / (float)solved->looks_used;
                sum.crossing += seen->crossing / (float)solved->looks_used;
                sum.crossed +=
                    (float)(seen->crossing > SLIGHT_CROSSING) / (float)solved->looks_used;
                sum.depth += seen->depth * seen->depth / (float)solved->looks_used;
            }
        }
    }
    smoothing_factor(&solved->smoothing, work->knots, work->count, damping, &work->factor);
    if (find_step(work)) {
        take_step(work, momentum);
    }
    const float knots = fmaxf((float)work->count, 1);
    return (garment_score){sum.energy / knots, sum.crossing / knots, sum.crossed / knots,
                           sqrtf(sum.depth / knots)};
}
