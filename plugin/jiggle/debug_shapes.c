/* Lists what a host can draw to show the chains at work. */
#include "jiggle/kernels/shapes.h"
#include "jiggle/kernels/transfer.h"
#include "jiggle/machine.h"

/* A bone this near to a collider is shown as touching it. In slops. */
#define TOUCHING_GAP 20.0F

typedef struct sketch {
    const fln_rig *rig;
    const chain_set *set;
    matrix *animated;
    matrix *simulated;
    lane_collider *colliders;
    fln_debug_shape *shapes; /* NULL while they are only counted */
    uint32_t count;
} sketch;

static vvec3 point_on(const matrix *bone, const float offset[3])
{
    const vframe frame = {v3_splat(bone->columns[0]), v3_splat(bone->columns[1]),
                          v3_splat(bone->columns[2]), v3_splat(bone->columns[3])};
    return frame_point(&frame, v3_splat(offset));
}

static vvec3 position_of(const matrix *bones, const chain_point *point)
{
    return point_on(&bones[point->bone], point->offset);
}

/* What the point's radii are multiplied by. */
static float size_of(const sketch *work, const chain_point *point)
{
    return bone_thickening(bone_volume(&work->rig->rest_matrices[point->bone]),
                           &work->animated[point->bone]);
}

static float radius_of(const sketch *work, const chain_point *point)
{
    return point->radius * size_of(work, point);
}

static void add(sketch *work, fln_debug_shape shape)
{
    shape.size = sizeof shape;
    shape.shape.size = sizeof shape.shape;
    if (work->shapes) {
        work->shapes[work->count] = shape;
    }
    work->count++;
}

static fln_debug_shape line_shape(const sketch *work, uint32_t kind, const chain_point *owner,
                                  const swept_ball *line)
{
    fln_debug_shape shape = {
        .kind = kind,
        .bone = owner->bone,
        .index = (int32_t)work->set->chains[owner->chain].entry,
        .shape = {.rotation = {0, 0, 0, 1},
                  .radius = line->radius,
                  .end_radius = line->radius + line->taper},
    };
    v3_store(shape.shape.position, 1, line->start);
    v3_store(shape.end, 1, v3_add(line->start, line->axis));
    return shape;
}

static void add_contacts(sketch *work, const chain_point *owner, const swept_ball *line)
{
    const bound_chain *chain = &work->set->chains[owner->chain];
    for (uint32_t i = 0; i < chain->collider_count; i++) {
        const contact found = touch_line(&work->colliders[chain->colliders[i]], line);
        if (found.depth > -TOUCHING_GAP * chain_slop(chain) && found.share > 0) {
            const vvec3 centre = v3_add_scaled(line->start, line->axis, found.share);
            const float inward = found.depth - line->radius - line->taper * found.share;
            const swept_ball mark = {v3_add_scaled(centre, found.normal, inward),
                                     v3_scale(found.normal, 0.03F * work->rig->size)};
            add(work, line_shape(work, FLN_DEBUG_CONTACT, owner, &mark));
        }
    }
}

static void add_limit(sketch *work, const chain_point *point, const swept_ball *bone)
{
    const chain_point *parent = &work->set->points[point->parent];
    const curved *limit = &work->set->chains[point->chain].settings->limit_angle;
    if (limit->value > 0) {
        const swept_ball axis = {bone->start, v3_sub(position_of(work->animated, point),
                                                     position_of(work->animated, parent))};
        fln_debug_shape cone = line_shape(work, FLN_DEBUG_LIMIT, parent, &axis);
        cone.angle = curved_at(limit, point->rate);
        add(work, cone);
    }
}

static void add_point(sketch *work, const chain_point *point)
{
    const vvec3 position = position_of(work->simulated, point);
    if (point->parent != FLN_NONE) {
        const chain_point *parent = &work->set->points[point->parent];
        const vvec3 start = position_of(work->simulated, parent);
        const swept_ball bone = sweep_ball(start, v3_sub(position, start), radius_of(work, parent),
                                           radius_of(work, point));
        add(work, line_shape(work, FLN_DEBUG_BONE, parent, &bone));
        add_contacts(work, parent, &bone);
        if (work->set->chains[point->chain].settings->model == MODEL_POSE) {
            add_limit(work, point, &bone);
        }
    }
    if (point->child_count == 0) {
        const vvec3 tail = point_on(&work->simulated[point->bone], point->tail);
        const float tail_radius = point->tail_radius * size_of(work, point);
        const swept_ball last =
            sweep_ball(position, v3_sub(tail, position), radius_of(work, point), tail_radius);
        if (point->turns) {
            add(work, line_shape(work, FLN_DEBUG_BONE, point, &last));
        }
        const swept_ball tip = {point->turns ? tail : position, .radius = tail_radius};
        add(work, line_shape(work, FLN_DEBUG_TIP, point, &tip));
    }
}

static void add_link(sketch *work, const chain_link *link)
{
    vvec3 ends[2];
    float radii[2];
    for (int i = 0; i < 2; i++) {
        const chain_point *point = &work->set->points[link->points[i]];
        const chain_point *parent = &work->set->points[point->parent];
        ends[i] = v3_mix(position_of(work->simulated, parent), position_of(work->simulated, point),
                         link->along);
        radii[i] = vmix(radius_of(work, parent), radius_of(work, point), link->along);
    }
    if (link->anchor != FLN_NONE) {
        ends[1] = v3_splat(work->simulated[link->anchor].columns[3]);
    }
    const swept_ball line = sweep_ball(ends[0], v3_sub(ends[1], ends[0]), radii[0], radii[1]);
    add(work, line_shape(work, FLN_DEBUG_LINK, &work->set->points[link->points[0]], &line));
}

static void add_collider(sketch *work, uint32_t index)
{
    const bound_collider *bound = &work->set->colliders.items[index];
    fln_debug_shape shape = {
        .kind = FLN_DEBUG_COLLIDER, .bone = bound->bone, .index = (int32_t)bound->recipe_index};
    collider_place(bound, bound->bone == FLN_NONE ? NULL : &work->simulated[bound->bone],
                   &shape.shape);
    add(work, shape);
    const placed_collider placed = collider_record(&shape.shape);
    collider_records records;
    memcpy(&records, &placed, sizeof records);
    work->colliders[index].kind = placed.kind;
    KERNEL(jiggle_shape_collider)(&records, &work->colliders[index]);
}

static void draw(sketch *work)
{
    work->count = 0;
    for (uint32_t i = 0; i < work->set->colliders.count; i++) {
        add_collider(work, i);
    }
    for (uint32_t i = 0; i < work->set->point_count; i++) {
        add_point(work, &work->set->points[i]);
    }
    for (uint32_t i = 0; i < work->set->link_count; i++) {
        add_link(work, &work->set->links[i]);
    }
}

const fln_debug_shape *solver_debug_shapes(fln_solver *solver, const fln_transform *animated,
                                           const fln_transform *simulated, uint32_t *count)
{
    arena *memory = &solver->debug_memory;
    arena_free(memory);
    *count = 0;
    const fln_rig *rig = solver->plan.rig;
    plan_seek(&solver->plan, solver_time(solver, solver->clock.phase));
    sketch work = {rig, &solver->plan.chains, ARENA_NEW(memory, matrix, rig->bone_count),
                   ARENA_NEW(memory, matrix, rig->bone_count),
                   ARENA_NEW(memory, lane_collider, solver->plan.chains.colliders.count)};
    if (!memory->failed) {
        rig_matrices(rig, animated, work.animated);
        rig_matrices(rig, simulated, work.simulated);
        draw(&work);
        work.shapes = ARENA_NEW(memory, fln_debug_shape, work.count);
    }
    if (!work.shapes) {
        return NULL;
    }
    draw(&work);
    *count = work.count;
    return work.shapes;
}
