#include "bake/quality/gauge.h"

#include "bake/motion/rotation.h"

static bool is_vrm(const chain_set *chains, const chain_point *point)
{
    return chains->chains[point->chain].settings->model == MODEL_VRM;
}

static void add_bone_line(gauge *meter, uint32_t index)
{
    const chain_set *chains = meter->chains;
    const chain_point *point = &chains->points[index];
    const bound_chain *chain = &chains->chains[point->chain];
    const bool tail_only = is_vrm(chains, point);
    const bool collides =
        tail_only ? distance_between(point->tail, (float[3]){0}) > 0 : point->parent != FLN_NONE;
    if (!collides || chain->collider_count == 0) {
        return;
    }
    const uint32_t head = tail_only ? index : (uint32_t)point->parent;
    meter->lines[meter->line_count++] = (gauge_line){
        .ends = {{head, head, 1}, {index, index, 1}},
        .bone = chains->points[head].bone,
        .linked_bone = FLN_NONE,
        .collider_count = chain->collider_count,
        .colliders = chain->colliders,
    };
}

static void add_link_line(gauge *meter, const chain_link *link, arena *memory)
{
    const chain_set *chains = meter->chains;
    const chain_point *ends[2] = {&chains->points[link->points[0]],
                                  &chains->points[link->points[1]]};
    const bound_chain *first = &chains->chains[ends[0]->chain];
    uint32_t *shared = ARENA_NEW(memory, uint32_t, first->collider_count);
    gauge_line line = {.bone = ends[0]->bone, .linked_bone = ends[1]->bone, .colliders = shared};
    for (uint32_t index = 0; shared && index < first->collider_count; index++) {
        if (chain_meets(&chains->chains[ends[1]->chain], first->colliders[index])) {
            shared[line.collider_count++] = first->colliders[index];
        }
    }
    for (int end = 0; end < 2; end++) {
        const uint32_t to = link->points[end];
        const uint32_t from = ends[end]->parent == FLN_NONE ? to : (uint32_t)ends[end]->parent;
        line.ends[end] = (gauge_end){from, to, link->along};
    }
    if (link->settings->collide && line.collider_count > 0) {
        meter->lines[meter->line_count++] = line;
    }
}

bool gauge_init(gauge *meter, const fln_rig *rig, const chain_set *chains, float limit,
                arena *memory)
{
    *meter = (gauge){
        .rig = rig,
        .chains = chains,
        .precision = limit / 50,
        .lines = ARENA_NEW(memory, gauge_line, (size_t)chains->point_count + chains->link_count),
        .matrices = ARENA_NEW(memory, matrix, rig->bone_count),
        .positions = arena_allocate(memory, chains->point_count, sizeof *meter->positions),
        .centres = arena_allocate(memory, chains->point_count, sizeof *meter->centres),
        .fields = ARENA_NEW(memory, distance_field, chains->colliders.count),
        .balls = ARENA_NEW(memory, ball, (size_t)chains->point_count * chains->colliders.count),
    };
    for (uint32_t point = 0; !memory->failed && point < chains->point_count; point++) {
        add_bone_line(meter, point);
    }
    for (uint32_t link = 0; !memory->failed && link < chains->link_count; link++) {
        add_link_line(meter, &chains->links[link], memory);
    }
    return !memory->failed;
}

void gauge_place(gauge *meter, const fln_transform *pose)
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

static void place_colliders(gauge *meter)
{
    const collider_set *colliders = &meter->chains->colliders;
    for (uint32_t index = 0; index < colliders->count; index++) {
        const bound_collider *collider = &colliders->items[index];
        fln_collider placed;
        collider_place(collider,
                       collider->bone == FLN_NONE ? NULL : &meter->matrices[collider->bone],
                       &placed);
        distance_field_init(&meter->fields[index], &placed);
    }
}

static void place_balls(gauge *meter, uint32_t index)
{
    const chain_set *chains = meter->chains;
    const chain_point *point = &chains->points[index];
    const bound_chain *chain = &chains->chains[point->chain];
    const bool is_root = point->parent == FLN_NONE && !is_vrm(chains, point);
    for (uint32_t met = 0; met < chain->collider_count; met++) {
        const uint32_t collider = chain->colliders[met];
        ball *placed = &meter->balls[(size_t)index * chains->colliders.count + collider];
        glm_vec3_copy(meter->centres[index], placed->centre);
        placed->radius = point->radius;
        placed->clearance =
            distance_field_clearance(&meter->fields[collider], placed->centre, point->radius);
        /* A root is animated, and hair does grow out of the head. Its depth is forgiven, less and
         * less along its bone. */
        if (is_root && placed->clearance < 0) {
            placed->radius += placed->clearance;
            placed->clearance = 0;
        }
    }
}

static const ball *ball_at(const gauge *meter, const gauge_end *end, uint32_t collider, ball *room)
{
    const size_t stride = meter->chains->colliders.count;
    const ball *to = &meter->balls[end->to * stride + collider];
    if (end->along >= 1) {
        return to;
    }
    const ball *from = &meter->balls[end->from * stride + collider];
    for (int axis = 0; axis < 3; axis++) {
        room->centre[axis] = glm_lerp(from->centre[axis], to->centre[axis], end->along);
    }
    room->radius = glm_lerp(from->radius, to->radius, end->along);
    room->clearance =
        distance_field_clearance(&meter->fields[collider], room->centre, room->radius);
    return room;
}

static float line_depth(const gauge *meter, const gauge_line *line, uint32_t *deepest_collider)
{
    float deepest = 0;
    float length = 0;
    for (uint32_t met = 0; met < line->collider_count; met++) {
        const uint32_t collider = line->colliders[met];
        ball room[2];
        const ball *a = ball_at(meter, &line->ends[0], collider, &room[0]);
        const ball *b = ball_at(meter, &line->ends[1], collider, &room[1]);
        length = met == 0 ? distance_between(a->centre, b->centre) : length;
        /* Clearance cannot fall faster than the line is long and its radius changes. */
        if (a->clearance + b->clearance >= length + fabsf(a->radius - b->radius)) {
            continue;
        }
        const float depth = distance_field_depth(&meter->fields[collider], a, b, meter->precision);
        if (depth > deepest) {
            deepest = depth;
            *deepest_collider = collider;
        }
    }
    return deepest;
}

void gauge_measure(gauge *meter, float *depths, uint32_t *colliders)
{
    place_colliders(meter);
    for (uint32_t point = 0; point < meter->chains->point_count; point++) {
        place_balls(meter, point);
    }
    for (uint32_t line = 0; line < meter->line_count; line++) {
        uint32_t unwanted;
        depths[line] =
            line_depth(meter, &meter->lines[line], colliders ? &colliders[line] : &unwanted);
    }
}
