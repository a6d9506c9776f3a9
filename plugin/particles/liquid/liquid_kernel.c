/* A neighbour at q reaches weighs (1 - q)², and a particle's density is the sum of those weights.
 * Each lane sums its own list in order, and the far particle that fills a list up adds exactly 0.
 */
#include "base/lanes_records.h"
#include "particles/kernels/traits.h"
#include "particles/liquid/passes.h"

/* Cohesion and weight squeeze it to about 1.8, which is one particle to each cube of their size. */
#define REST_DENSITY 1.35F
/* What the neighbours would add that a wall takes the place of. */
#define WALL_DENSITY 0.39F
/* The share of its excess density that a step takes from a particle. More is unstable. */
#define STIFFNESS 0.2F
/* Nearer than this, two particles push each other apart whatever the density, so none clump. */
#define CORE (1 / LIQUID_REACH)
#define CORE_STIFFNESS 0.04F
/* In reaches a step: the most that one step adds to a velocity. */
#define MOST_PUSH 0.5F

enum { MOST_RUNS = 18 };

LANE_INLINE vuint cell_along(vfloat coordinate)
{
    return (vuint)vto_int(vfloor(vclamp(coordinate, vsplat(-1e9F), vsplat(1e9F))));
}

LANE_INLINE vint cell_key(const cell_hash *cells, vvec3 place)
{
    return (vint)((cell_along(place.x) + cell_along(place.y) * cells->y_stride +
                   cell_along(place.z) * cells->z_stride) &
                  cells->mask);
}

void KERNEL(liquid_find_cells)(const liquid_pass *pass, const batch *part)
{
    const step_input *step = pass->step;
    const cell_hash cells = pass->solver->cells;
    uint32_t *keys = pass->solver->keys + (part->base - pass->first);
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        const vfloat age = particle_age(part, slot, step->end - step->length);
        vstore_int(keys + slot,
                   vselect_int(are_living(step->rules, part, slot, age),
                               cell_key(&cells, liquid_place(pass, batch_state(part, slot))),
                               vsplat_int((int32_t)cells.mask + 1)));
    }
}

/* The sorted particles in the 27 cells about one. */
typedef struct surroundings {
    uint32_t key;
    uint32_t run_count;
    particle_range runs[MOST_RUNS];
} surroundings;

LANE_INLINE void add_run(surroundings *near, uint32_t first, uint32_t end)
{
    near->runs[near->run_count] = (particle_range){first, end};
    near->run_count += first < end;
}

LANE_INLINE void look_around(const liquid_solver *solver, uint32_t key, surroundings *near)
{
    const cell_hash cells = solver->cells;
    const uint32_t *starts = solver->cell_starts;
    near->key = key;
    near->run_count = 0;
    for (uint32_t z = 0; z < 3; z++) {
        for (uint32_t y = 0; y < 3; y++) {
            const uint32_t first =
                (key - 1 + (y - 1) * cells.y_stride + (z - 1) * cells.z_stride) & cells.mask;
            if (first + 2 <= cells.mask) {
                add_run(near, starts[first], starts[first + 3]);
            } else {
                add_run(near, starts[first], starts[cells.mask + 1]);
                add_run(near, 0, starts[(first + 3) & cells.mask]);
            }
        }
    }
}

/* Appends `first` plus the index of each set bit, without a branch. It writes up to 3 more. */
LANE_INLINE uint32_t *append_bits(uint32_t *list, uint32_t first, uint32_t bits)
{
    typedef uint32_t four __attribute__((vector_size(16)));
    static const four indices[16] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                     {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                     {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < LANES; lane += 4) {
        const four chosen = indices[bits >> lane & 15] + (first + lane);
        memcpy(list, &chosen, sizeof chosen);
        list += counts[bits >> lane & 15];
    }
    return list;
}

/* Here a lane is a candidate. The list has the particle itself too. */
LANE_INLINE uint32_t list_neighbors(const liquid_solver *solver, const surroundings *near,
                                    uint32_t particle, uint32_t *list)
{
    const vvec3 own = v3_splat(solver->places[particle]);
    uint32_t *end = list;
    for (uint32_t i = 0; i < near->run_count; i++) {
        const particle_range run = near->runs[i];
        for (uint32_t first = run.first; first < run.end; first += LANES) {
            const vvec3 apart =
                v3_sub((vvec3){vload(solver->axes[0] + first), vload(solver->axes[1] + first),
                               vload(solver->axes[2] + first)},
                       own);
            const uint32_t left = run.end - first < LANES ? run.end - first : LANES;
            end = append_bits(end, first,
                              vmask_bits(vless(v3_dot(apart, apart), vsplat(1))) &
                                  ((1U << left) - 1));
            if (end - list >= MOST_NEIGHBORS) {
                return MOST_NEIGHBORS;
            }
        }
    }
    return (uint32_t)(end - list);
}

LANE_INLINE uint32_t *list_of(const liquid_solver *solver, size_t particle)
{
    return solver->neighbors + particle * NEIGHBOR_ROOM;
}

LANE_INLINE uint32_t longest_list(const liquid_solver *solver, uint32_t first)
{
    uint32_t longest = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t count = solver->neighbor_counts[first + lane];
        longest = count > longest ? count : longest;
    }
    return longest;
}

/* For the vector of particles from `first` on. Lanes past the last particle get empty lists. */
LANE_INLINE void fill_lists(const liquid_solver *solver, uint32_t first, surroundings *near)
{
    uint32_t keys[LANES];
    vstore_int(keys, cell_key(&solver->cells, (vvec3){vload(solver->axes[0] + first),
                                                      vload(solver->axes[1] + first),
                                                      vload(solver->axes[2] + first)}));
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t *list = list_of(solver, first + lane);
        uint32_t count = 0;
        if (first + lane < solver->count) {
            if (keys[lane] != near->key) {
                look_around(solver, keys[lane], near);
            }
            count = list_neighbors(solver, near, first + lane, list);
        }
        solver->neighbor_counts[first + lane] = (uint8_t)count;
    }
    const uint32_t longest = longest_list(solver, first);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t *list = list_of(solver, first + lane);
        for (uint32_t i = solver->neighbor_counts[first + lane]; i < longest; i += LANES) {
            vstore_int(list + i, vsplat_int((int32_t)solver->count));
        }
    }
}

/* The record of each lane's `index`th neighbour. */
LANE_INLINE vquat neighbor_records(const uint32_t *lists, uint32_t index, float (*records)[4])
{
    lane_addresses addresses;
#pragma GCC unroll 16
    for (size_t lane = 0; lane < LANES; lane++) {
        addresses.at[lane] = (char *)records[lists[lane * NEIGHBOR_ROOM + index]];
    }
    return vload_records(&addresses, 0);
}

LANE_INLINE vquat own_records(float (*records)[4], uint32_t first, uint32_t end)
{
    return vgather_four(*records, vitems_from(first, end) * 4);
}

void KERNEL(liquid_find_pressures)(const liquid_pass *pass, particle_range run)
{
    const liquid_solver solver = *pass->solver;
    surroundings near = {.key = UINT32_MAX};
    for (uint32_t first = run.first; first < run.end; first += LANES) {
        fill_lists(&solver, first, &near);
        const vquat record = own_records(solver.places, first, run.end);
        const vvec3 own = vq_vector(record);
        const uint32_t *lists = list_of(&solver, first);
        const uint32_t longest = longest_list(&solver, first);
        vfloat density =
            vmin(record.w, vsplat(3)) * WALL_DENSITY - 1.0F; /* without its own weight */
        for (uint32_t i = 0; i < longest; i++) {
            const vvec3 other = vq_vector(neighbor_records(lists, i, solver.places));
            const vfloat closeness = vmax(1.0F - v3_length(v3_sub(other, own)), vsplat(0));
            density += closeness * closeness;
        }
        /* The squares of the density's gradients add up to four times the density. */
        const vfloat excess =
            (density - REST_DENSITY) * (STIFFNESS / 4) / vmax(density, vsplat(REST_DENSITY));
        float pressures[LANES];
        vstore(pressures, vmax(excess, vsplat(0)));
        for (uint32_t lane = 0; lane < LANES && first + lane < run.end; lane++) {
            solver.motions[first + lane][3] = pressures[lane];
        }
    }
}

LANE_INLINE vvec3 velocity_change(const liquid_pass *pass, uint32_t first, uint32_t end)
{
    const liquid_solver *solver = pass->solver;
    const vvec3 own_place = vq_vector(own_records(solver->places, first, end));
    const vquat own = own_records(solver->motions, first, end);
    const uint32_t *lists = list_of(solver, first);
    const uint32_t longest = longest_list(solver, first);
    vvec3 push = {vsplat(0), vsplat(0), vsplat(0)};
    vvec3 drag = push;
    vfloat weights = vsplat(0);
    for (uint32_t i = 0; i < longest; i++) {
        const vvec3 away = v3_sub(own_place, vq_vector(neighbor_records(lists, i, solver->places)));
        const vquat other = neighbor_records(lists, i, solver->motions);
        const vfloat distance = v3_length(away);
        const vfloat closeness = vmax(1.0F - distance, vsplat(0));
        const vfloat strength =
            2.0F * closeness * (own.w + other.w - 2.0F * distance * pass->tension) +
            vmax(CORE - distance, vsplat(0)) * CORE_STIFFNESS;
        push = v3_add_scaled(push, away, strength / (distance + 1e-6F));
        drag = v3_add_scaled(drag, v3_sub(vq_vector(other), vq_vector(own)), closeness * closeness);
        weights += closeness * closeness;
    }
    /* Where the liquid is squeezed, the weights are cut down so that viscosity cannot overshoot. */
    const vfloat share = vmin(vsplat(pass->viscosity), 1.0F / vmax(weights, vsplat(1)));
    const vfloat limit = MOST_PUSH / vmax(v3_length(push), vsplat(MOST_PUSH));
    return v3_add_scaled(v3_scale(push, limit), drag, share);
}

void KERNEL(liquid_change_velocities)(const liquid_pass *pass, particle_range run)
{
    for (uint32_t first = run.first; first < run.end; first += LANES) {
        float changes[3][LANES];
        v3_store(*changes, LANES,
                 v3_scale(velocity_change(pass, first, run.end), vsplat(1 / pass->per_speed)));
        for (uint32_t lane = 0; lane < LANES && first + lane < run.end; lane++) {
            float *velocity = pass->state + pass->solver->offsets[first + lane] + STATE_VELOCITY;
            for (size_t axis = 0; axis < 3; axis++) {
                velocity[axis * ROW] += changes[axis][lane];
            }
        }
    }
}
