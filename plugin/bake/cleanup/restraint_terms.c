/* What a correction may not make worse than the simulation has it: a sleeve's place round its arm,
 * depth in a fixed collider, stretch, and pins. */
#include "bake/cleanup/terms.h"

#include "geometry/collider_distance.h"

#define STRETCH_PRICE 2000.0F
#define FREE_STRETCH 0.5F
#define WALL_PRICE 3e4F
#define ANCHOR_PRICE 1e7F

static float3 simulated_place(const measuring *work, uint32_t part, const skin_sample *sample)
{
    const skinned_surface *surface = &work->meter->posed.worn->parts[part].surface;
    float3 place = {0};
    for (int corner = 0; corner < 3; corner++) {
        const uint32_t vertex = surface->triangles[sample->triangle].vertices[corner];
        place += skinned_vertex(surface, work->meter->simulated, vertex) * sample->shares[corner];
    }
    return place;
}

/* For a sample that is `depth` metres past a wall which faces `outward`. */
static void hold_at_wall(const measuring *work, uint32_t part, const skin_sample *sample,
                         float3 place, float3 outward, float depth)
{
    if (!(depth > 0)) {
        return;
    }
    const float moved = dot3(simulated_place(work, part, sample) - place, outward);
    const float excess = fminf(depth, moved) / work->centimetre;
    if (excess > 0) {
        const carriers by =
            carriers_on_triangle(work->meter->set, part, sample->triangle, sample->shares);
        work->at->garments[part].energy += WALL_PRICE * excess * excess / 2;
        add_to_skin(work, &by, place, outward, -WALL_PRICE * excess, WALL_PRICE);
    }
}

/* A lining may come as near to the middle of its limb as the skin, or as the simulation has it. */
void measure_linings(const measuring *work, uint32_t part)
{
    const energy_meter *meter = work->meter;
    const garment_model *garment = &meter->set->model->garments[part];
    const skinned_surface *surface = &meter->posed.worn->parts[part].surface;
    for (const lining *own = garment->linings; own < garment->linings + garment->lining_count;
         own++) {
        const skin_sample *sample = &garment->samples[own->sample];
        const float3 place =
            skin_sample_place(sample, surface->triangles, meter->posed.parts[part].points);
        const float3 outward = unit3(matrix_times(&meter->simulated[own->bone], own->outward));
        const float depth =
            own->radius -
            dot3(place - matrix_times(&meter->simulated[own->limb], own->middle), outward);
        hold_at_wall(work, part, sample, place, outward, depth);
    }
}

/* A pose that is still growing does not stand where the colliders expect it. */
void measure_fixed_colliders(const measuring *work, uint32_t part)
{
    const joint_set *set = work->meter->set;
    const garment_model *garment = &set->model->garments[part];
    const fitted_tree *skin = &work->meter->posed.parts[part];
    const float3 mirror = {work->mirror, 1, 1};
    for (uint32_t number = 0; work->settings->growth == 1 && number < set->fixed_count; number++) {
        if (!set->fixed[number].is_met[part]) {
            continue;
        }
        bound_collider collider = *set->fixed[number].collider;
        collider_seek(&collider, set->worn->rig, work->at->time);
        for (uint32_t index = 0; index < garment->sample_count; index++) {
            const skin_sample *sample = &garment->samples[index];
            const float3 place = skin_sample_place(sample, skin->shape->triangles, skin->points);
            float3 outward;
            const float distance = collider_distance(&collider.local, place * mirror, &outward);
            hold_at_wall(work, part, sample, place, outward * mirror, -distance);
        }
    }
}

/* An edge may be a little longer than at rest, or as long as the simulation made it. */
void measure_stretch(const measuring *work, uint32_t part)
{
    const energy_meter *meter = work->meter;
    const garment_model *garment = &meter->set->model->garments[part];
    const skinned_surface *surface = &meter->posed.worn->parts[part].surface;
    const float3 *points = meter->posed.parts[part].points;
    for (const skin_edge *edge = garment->edges; edge < garment->edges + garment->edge_count;
         edge++) {
        const float3 along = points[edge->vertices[1]] - points[edge->vertices[0]];
        const float length = length3(along);
        const float free = edge->length + FREE_STRETCH * work->centimetre;
        if (length <= free) {
            continue;
        }
        const float simulated =
            length3(skinned_vertex(surface, meter->simulated, edge->vertices[1]) -
                    skinned_vertex(surface, meter->simulated, edge->vertices[0]));
        const float excess = (length - fmaxf(free, simulated)) / work->centimetre;
        if (excess <= 0) {
            continue;
        }
        work->at->garments[part].energy += STRETCH_PRICE * excess * excess / 2;
        /* Both ends pull along one line, so each bone feels the difference of its weights. */
        carriers from = {0};
        carriers_add_vertex(&from, meter->set, part, edge->vertices[0], 1);
        for (uint32_t i = 0; i < from.count; i++) {
            from.weights[i] = -from.weights[i];
        }
        carriers_add_vertex(&from, meter->set, part, edge->vertices[1], 1);
        float change = 0;
        for (uint32_t i = 0; i < from.count; i++) {
            change += fabsf(from.weights[i]);
        }
        for (uint32_t i = 0; i < from.count; i++) {
            const spatial row =
                wrench_at(&meter->frames[from.joints[i]],
                          points[edge->vertices[0]] / work->centimetre, along / length);
            add_to_joint(work, from.joints[i], row, STRETCH_PRICE * excess * from.weights[i],
                         STRETCH_PRICE * change * fabsf(from.weights[i]));
        }
    }
}

void measure_anchors(const measuring *work)
{
    const energy_meter *meter = work->meter;
    for (uint32_t index = 0; index < meter->set->anchor_count; index++) {
        const anchor *held = &meter->set->anchors[index];
        const float price = ANCHOR_PRICE * anchor_grip(held, work->at->time);
        if (price == 0 || !meter->is_measured[meter->set->worn->bone_parts[held->bone]]) {
            continue;
        }
        const float3 place = matrix_times(&meter->corrected[held->bone], held->offset);
        const float3 drift =
            (place - matrix_times(&meter->simulated[held->bone], held->offset)) / work->centimetre;
        for (int axis = 0; axis < 3; axis++) {
            const float3 direction = {axis == 0, axis == 1, axis == 2};
            add_to_skin(work, &(carriers){1, {held->joint}, {1}}, place, direction,
                        price * drift[axis], price);
        }
    }
}
