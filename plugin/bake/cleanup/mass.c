/* The inverse is Featherstone's articulated-body algorithm. */
#include "bake/cleanup/mass.h"

/* A lower price lets bones that carry little skin spin, and crumples a hem. */
#define TURN_PRICE 60000.0F
#define SHIFT_PRICE 2500.0F
/* A limit on shifts between these, in centimetres, raises their price as it falls. */
#define FREE_SHIFT 3.0F
#define LEAST_SHIFT 0.2F

static inline spatial priced(const mass_matrix *mass, uint32_t index, spatial motion)
{
    return (spatial){motion.angular * TURN_PRICE, motion.linear * mass->shift_prices[index]};
}

static spatial basis(int index)
{
    spatial unit = {0};
    if (index < 3) {
        unit.angular[index] = 1;
    } else {
        unit.linear[index - 3] = 1;
    }
    return unit;
}

static float component(spatial of, int index)
{
    return index < 3 ? of.angular[index] : of.linear[index - 3];
}

/* Gauss-Jordan elimination by columns. A positive definite matrix needs no pivoting. */
static spatial_matrix invert(spatial_matrix given)
{
    spatial_matrix inverse;
    for (int column = 0; column < 6; column++) {
        inverse.columns[column] = basis(column);
    }
    for (int pivot = 0; pivot < 6; pivot++) {
        const float scale = 1 / component(given.columns[pivot], pivot);
        given.columns[pivot] = spatial_scale(given.columns[pivot], scale);
        inverse.columns[pivot] = spatial_scale(inverse.columns[pivot], scale);
        for (int column = 0; column < 6; column++) {
            const float share = column == pivot ? 0 : -component(given.columns[column], pivot);
            given.columns[column] =
                spatial_add_scaled(given.columns[column], given.columns[pivot], share);
            inverse.columns[column] =
                spatial_add_scaled(inverse.columns[column], inverse.columns[pivot], share);
        }
    }
    return inverse;
}

static void weigh_skin(const mass_matrix *mass, const spatial_frame *frames, uint32_t part)
{
    const cleanup_model *model = mass->set->model;
    const garment_model *garment = &model->garments[part];
    const skinned_surface *surface = &model->coarse.parts[part].surface;
    for (uint32_t index = 0; index < garment->sample_count; index++) {
        const skin_sample *sample = &garment->samples[index];
        const float3 place =
            skin_sample_place(sample, surface->triangles, surface->rest) / model->worn->centimetre;
        const carriers by = carriers_on_triangle(mass->set, part, sample->triangle, sample->shares);
        for (uint32_t i = 0; i < by.count; i++) {
            for (int axis = 3; axis < 6; axis++) {
                spatial_add_square(&mass->inertias[by.joints[i]],
                                   wrench_at(&frames[by.joints[i]], place, basis(axis).linear),
                                   by.weights[i] * garment->sample_area);
            }
        }
    }
}

/* `inverses` holds what a joint's children have passed up, until its own turn comes. */
static void articulate(const mass_matrix *mass, uint32_t index)
{
    spatial_matrix *own = &mass->inverses[index];
    for (int column = 0; column < 6; column++) {
        own->columns[column] =
            spatial_add(own->columns[column], spatial_add(mass->inertias[index].columns[column],
                                                          priced(mass, index, basis(column))));
    }
    *own = invert(*own);
    const int32_t parent = mass->set->joints[index].parent;
    for (int column = 0; parent != FLN_NONE && column < 6; column++) {
        const spatial held = priced(mass, index, twist_into(&mass->links[index], basis(column)));
        const spatial passed =
            spatial_add_scaled(held, priced(mass, index, spatial_times(own, held)), -1);
        spatial *sum = &mass->inverses[parent].columns[column];
        *sum = spatial_add(*sum, wrench_out_of(&mass->links[index], passed));
    }
}

bool mass_matrix_create(mass_matrix *mass, const joint_set *set, arena *memory)
{
    const outfit *worn = set->worn;
    spatial_frame *frames = ARENA_NEW(memory, spatial_frame, set->count);
    *mass = (mass_matrix){set, ARENA_NEW(memory, spatial_frame, set->count),
                          ARENA_NEW(memory, spatial_matrix, set->count),
                          ARENA_NEW(memory, spatial_matrix, set->count),
                          ARENA_NEW(memory, float, set->count)};
    if (memory->failed) {
        return false;
    }
    for (uint32_t index = 0; index < set->count; index++) {
        const joint *each = &set->joints[index];
        const float tightness = fmaxf(1, FREE_SHIFT / fmaxf(each->most_shift, LEAST_SHIFT));
        mass->shift_prices[index] = SHIFT_PRICE * tightness * tightness;
        frames[index] = joint_frame(set, &worn->rig->rest[each->bone],
                                    &worn->rig->rest_matrices[each->bone], (spatial){0});
        if (each->parent != FLN_NONE) {
            mass->links[index] = frame_within(&frames[each->parent], &frames[index]);
        }
    }
    for (uint32_t part = FIRST_GARMENT; part < worn->part_count; part++) {
        weigh_skin(mass, frames, part);
    }
    for (uint32_t index = set->count; index-- > 0;) {
        articulate(mass, index);
    }
    return true;
}

void motion_to_bones(const joint_set *set, joint_run run, const spatial_frame *links,
                     const spatial *motion, spatial *twists)
{
    for (uint32_t i = 0; i < run.count; i++) {
        const int32_t parent = set->joints[run.first + i].parent;
        twists[i] = parent == FLN_NONE
                        ? motion[i]
                        : spatial_add(motion[i], twist_into(&links[run.first + i],
                                                            twists[parent - run.first]));
    }
}

void loads_to_joints(const joint_set *set, joint_run run, const spatial_frame *links,
                     spatial *loads)
{
    for (uint32_t i = run.count; i-- > 0;) {
        const int32_t parent = set->joints[run.first + i].parent;
        if (parent != FLN_NONE) {
            spatial *sum = &loads[parent - run.first];
            *sum = spatial_add(*sum, wrench_out_of(&links[run.first + i], loads[i]));
        }
    }
}

void mass_times(const mass_matrix *mass, joint_run run, const spatial *motion, spatial *load,
                spatial *room)
{
    motion_to_bones(mass->set, run, mass->links, motion, room);
    for (uint32_t i = 0; i < run.count; i++) {
        room[i] = spatial_times(&mass->inertias[run.first + i], room[i]);
    }
    loads_to_joints(mass->set, run, mass->links, room);
    for (uint32_t i = 0; i < run.count; i++) {
        load[i] = spatial_add(room[i], priced(mass, run.first + i, motion[i]));
    }
}

void mass_solve(const mass_matrix *mass, joint_run run, const spatial *load, spatial *motion,
                spatial *room)
{
    const joint *joints = mass->set->joints + run.first;
    const spatial_frame *links = mass->links + run.first;
    const spatial_matrix *inverses = mass->inverses + run.first;
    for (uint32_t i = 0; i < run.count; i++) {
        room[i] = load[i];
    }
    for (uint32_t i = run.count; i-- > 0;) {
        room[i] = spatial_times(&inverses[i], room[i]);
        if (joints[i].parent != FLN_NONE) {
            const spatial kept =
                spatial_add_scaled(priced(mass, run.first + i, room[i]), load[i], -1);
            spatial *sum = &room[joints[i].parent - run.first];
            *sum = spatial_add(*sum, wrench_out_of(&links[i], kept));
        }
    }
    for (uint32_t i = 0; i < run.count; i++) {
        spatial carried = {0};
        if (joints[i].parent != FLN_NONE) {
            carried = twist_into(&links[i], room[joints[i].parent - run.first]);
            room[i] = spatial_add(
                room[i], spatial_times(&inverses[i], priced(mass, run.first + i, carried)));
        }
        motion[i] = spatial_add_scaled(room[i], carried, -1);
    }
}
