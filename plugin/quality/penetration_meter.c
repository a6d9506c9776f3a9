#include "quality/penetration_meter.h"

#include "base/context.h"
#include "model/timeline/rotation.h"

#include <string.h>

static bool is_vrm(const chain_set *chains, const chain_point *point)
{
    return chains->chains[point->chain].settings->model == MODEL_VRM;
}

/* A line meets the colliders that the chains at both its ends meet. With none, it is left out. */
static void add_line(penetration_meter *meter, const measured_line *line)
{
    const chain_set *chains = meter->chains;
    const bound_chain *first = &chains->chains[chains->points[line->ends[0].to].chain];
    const bound_chain *second = &chains->chains[chains->points[line->ends[1].to].chain];
    uint16_t *meetings =
        meter->meetings + (size_t)meter->line_count / MAX_LANES * chains->colliders.count;
    bool meets_any = false;
    for (uint32_t index = 0; index < first->collider_count; index++) {
        if (second == first || chain_meets(second, first->colliders[index])) {
            meetings[first->colliders[index]] |= (uint16_t)(1U << meter->line_count % MAX_LANES);
            meets_any = true;
        }
    }
    if (meets_any) {
        meter->lines[meter->line_count++] = *line;
    }
}

static void add_bone(penetration_meter *meter, uint32_t index)
{
    const chain_point *point = &meter->chains->points[index];
    const bool tail_only = is_vrm(meter->chains, point);
    if (tail_only ? distance_between(point->tail, (float[3]){0}) > 0 : point->parent != FLN_NONE) {
        const uint32_t head = tail_only ? index : (uint32_t)point->parent;
        add_line(meter, &(measured_line){{{head, head, 1}, {index, index, 1}},
                                         meter->chains->points[head].bone,
                                         FLN_NONE});
    }
}

static void add_link(penetration_meter *meter, const chain_link *link)
{
    const chain_point *points = meter->chains->points;
    measured_line line = {.bone = points[link->points[0]].bone,
                          .linked_bone = points[link->points[1]].bone};
    for (int end = 0; end < 2; end++) {
        const uint32_t to = link->points[end];
        const bool is_on_point = link->along >= 1 || points[to].parent == FLN_NONE;
        line.ends[end] = is_on_point ? (measured_end){to, to, 1}
                                     : (measured_end){(uint32_t)points[to].parent, to, link->along};
    }
    if (link->collides) {
        add_line(meter, &line);
    }
}

/* Sets what no pose changes. */
static void describe_end(const chain_set *chains, const measured_end *end, end_lanes *lanes,
                         uint32_t lane)
{
    const chain_point *from = &chains->points[end->from];
    if (from->parent == FLN_NONE && !is_vrm(chains, from)) {
        lanes->forgiven[lane] = end->from == end->to ? 1 : 1 - end->along;
    }
}

bool penetration_meter_init(penetration_meter *meter, const fln_rig *rig, const chain_set *chains,
                            float limit, arena *memory)
{
    const size_t most_lines = padded_to_lanes((size_t)chains->point_count + chains->link_count);
    *meter = (penetration_meter){
        .rig = rig,
        .chains = chains_copy(chains, memory),
        .precision = limit / 50,
        .lines = ARENA_NEW(memory, measured_line, most_lines),
        .blocks = ARENA_NEW(memory, line_block, most_lines / MAX_LANES),
        .meetings = ARENA_NEW(memory, uint16_t, most_lines / MAX_LANES * chains->colliders.count),
        .matrices = ARENA_NEW(memory, matrix, rig->bone_count),
        .positions = arena_allocate(memory, chains->point_count, sizeof *meter->positions),
        .centres = arena_allocate(memory, chains->point_count, sizeof *meter->centres),
        .sizes = ARENA_NEW(memory, float, rig->bone_count),
        .colliders = ARENA_NEW(memory, fln_collider, chains->colliders.count),
    };
    if (memory->failed) {
        return false;
    }
    for (uint32_t point = 0; point < chains->point_count; point++) {
        add_bone(meter, point);
    }
    for (uint32_t link = 0; link < chains->link_count; link++) {
        add_link(meter, &chains->links[link]);
    }
    for (uint32_t line = 0; line < meter->line_count; line++) {
        for (int end = 0; end < 2; end++) {
            describe_end(chains, &meter->lines[line].ends[end],
                         &meter->blocks[line / MAX_LANES].ends[end], line % MAX_LANES);
        }
    }
    return true;
}

void penetration_meter_seek(const penetration_meter *meter, double time)
{
    chains_seek(meter->chains, meter->rig, time);
}

void penetration_meter_place(penetration_meter *meter, const fln_transform *pose)
{
    const chain_set *chains = meter->chains;
    for (uint32_t index = 0; index < chains->read.count; index++) {
        const int32_t bone = chains->read.items[index];
        const int32_t parent = meter->rig->parents[bone];
        matrix *placed = &meter->matrices[bone];
        transform_to_matrix(&pose[bone], placed->columns);
        if (parent != FLN_NONE) {
            glm_mat4_mul(meter->matrices[parent].columns, placed->columns, placed->columns);
        }
    }
    for (uint32_t index = 0; index < chains->point_count; index++) {
        const chain_point *point = &chains->points[index];
        const float *space = meter->matrices[point->bone].values;
        matrix_point(space, point->offset, meter->positions[index]);
        if (is_vrm(chains, point)) {
            matrix_point(space, point->tail, meter->centres[index]);
        } else {
            glm_vec3_copy(meter->positions[index], meter->centres[index]);
        }
    }
}

static void place_colliders(penetration_meter *meter)
{
    const collider_set *colliders = &meter->chains->colliders;
    for (uint32_t index = 0; index < colliders->count; index++) {
        const int32_t bone = colliders->items[index].bone;
        collider_place(&colliders->items[index], bone == FLN_NONE ? NULL : &meter->matrices[bone],
                       &meter->colliders[index]);
    }
}

static void scale_radii(penetration_meter *meter, const fln_transform *animated)
{
    const chain_set *chains = meter->chains;
    for (uint32_t index = 0; index < chains->read.count; index++) {
        const int32_t bone = chains->read.items[index];
        const int32_t parent = meter->rig->parents[bone];
        meter->sizes[bone] = (parent == FLN_NONE ? 1 : meter->sizes[parent]) *
                             bone_own_thickening(&meter->rig->rest[bone], &animated[bone]);
    }
}

static float radius_of(const penetration_meter *meter, uint32_t index)
{
    const chain_point *point = &meter->chains->points[index];
    return point->radius * meter->sizes[point->bone];
}

static void place_lines(const penetration_meter *meter, const measured_line *lines, uint32_t count,
                        line_block *block)
{
    for (int end = 0; end < 2; end++) {
        for (uint32_t lane = 0; lane < count; lane++) {
            const measured_end *place = &lines[lane].ends[end];
            const float *from = meter->centres[place->from];
            const float *to = meter->centres[place->to];
            block->ends[end].ball.radius[lane] =
                glm_lerp(radius_of(meter, place->from), radius_of(meter, place->to), place->along);
            block->ends[end].root.radius[lane] = radius_of(meter, place->from);
            for (int axis = 0; axis < 3; axis++) {
                block->ends[end].ball.centre[axis][lane] =
                    glm_lerp(from[axis], to[axis], place->along);
                block->ends[end].root.centre[axis][lane] = from[axis];
            }
        }
    }
    memset(block->depth, 0, sizeof block->depth);
}

void penetration_meter_measure(penetration_meter *meter, const fln_transform *animated,
                               float *depths)
{
    const isa_level isa = meter->rig->base.context->isa;
    const uint16_t *meeting = meter->meetings;
    place_colliders(meter);
    scale_radii(meter, animated);
    for (uint32_t first = 0; first < meter->line_count; first += MAX_LANES) {
        const uint32_t count =
            meter->line_count - first < MAX_LANES ? meter->line_count - first : MAX_LANES;
        line_block *block = &meter->blocks[first / MAX_LANES];
        place_lines(meter, meter->lines + first, count, block);
        for (uint32_t index = 0; index < meter->chains->colliders.count; index++, meeting++) {
            if (*meeting) {
                KERNEL_PICK(isa, measure_penetration)
                (block, *meeting, &meter->colliders[index], (int32_t)index, meter->precision);
            }
        }
        memcpy(depths + first, block->depth, count * sizeof *depths);
    }
}

uint32_t penetration_meter_deepest_collider(const penetration_meter *meter, uint32_t line)
{
    return (uint32_t)meter->blocks[line / MAX_LANES].collider[line % MAX_LANES];
}

float penetration_limit(const fln_recipe *recipe, const fln_rig *rig)
{
    const float given = recipe->settings.quality.penetration;
    const float size = rig->size;
    return isnan(given)
               ? 0.001F * (size / fminf(fmaxf(size, SMALLEST_TRUE_SIZE), LARGEST_TRUE_SIZE))
               : given;
}
