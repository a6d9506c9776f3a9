/* The links between chains: their lengths, as XPBD constraints, and their contacts. */
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/shapes.h"

enum { LENGTH_ROUNDS = 4 };

/* A contact that the link's ends can hardly answer by swinging is not levered out any harder. */
#define LEAST_MOBILITY 0.15F

/* The reverse of row_gather, for some lanes. */
static void scatter(vfloat *field, vint index, vfloat value, vmask wanted)
{
    for (uint32_t bits = vmask_bits(wanted); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        ((float *)field)[INT_LANE(index, lane)] = FLOAT_LANE(value, lane);
    }
}

static void scatter_vector(vvec3 *field, vint index, vvec3 value, vmask wanted)
{
    scatter(&field->x, index, value.x, wanted);
    scatter(&field->y, index, value.y, wanted);
    scatter(&field->z, index, value.z, wanted);
}

static void hold_length(const layout *lanes, link_row *links)
{
    vvec3 *goals = &lanes->rows->goal;
    const vvec3 one = row_gather(goals, links->ends[0].point);
    const vvec3 other = row_gather(goals, links->ends[1].point);
    const vvec3 across = v3_sub(other, one);
    const vfloat length = v3_length(across);
    const vfloat stretch = vmax(length - links->rest_length * (1.0F + links->slack), vsplat(0));
    /* A share of the squeeze for each step, and so a smaller one for each round. */
    const vfloat softness =
        vselect(vequal(links->compression, vsplat(1)), vsplat(1), vsplat(1.0F / LENGTH_ROUNDS));
    const vfloat squeeze =
        vmin(length - links->rest_length, vsplat(0)) * links->compression * softness;
    const vfloat give = 2.0F + links->compliance;
    const vfloat change =
        vmax((stretch - links->compliance * links->tension) / give, -links->tension);
    links->tension += change;
    const vvec3 pull = v3_scale(v3_normalize(across), change + squeeze / give);
    scatter_vector(goals, links->ends[0].point, v3_add(one, pull), links->holds);
    scatter_vector(goals, links->ends[1].point, v3_sub(other, pull), links->holds);
}

void KERNEL(jiggle_hold_links)(layout *lanes)
{
    if (lanes->link_row_count == 0) {
        return;
    }
    link_row *const end = lanes->link_rows + lanes->link_row_count;
    for (link_row *links = lanes->link_rows; links < end; links++) {
        const vvec3 *animated = &lanes->rows->frame.origin;
        links->rest_length = v3_length(v3_sub(row_gather(animated, links->ends[1].point),
                                              row_gather(animated, links->ends[0].point)));
        links->tension = vsplat(0);
    }
    for (int round = 0; round < LENGTH_ROUNDS; round++) {
        for (link_row *links = lanes->link_rows; links < end; links++) {
            if (vany(links->holds)) {
                hold_length(lanes, links);
            }
        }
    }
}

/* One end of a link, on a bone that swings about its start. */
typedef struct swinging_end {
    vvec3 point;
    vvec3 start;
    vvec3 direction;
} swinging_end;

LANE_INLINE swinging_end load_end(const layout *lanes, const link_end *end)
{
    return (swinging_end){row_gather(&lanes->rows->position, end->point),
                          row_gather(&lanes->rows->settled, end->parent),
                          row_gather(&lanes->rows->direction, end->point)};
}

LANE_INLINE swept_ball line_between(const link_row *links, const swinging_end ends[2])
{
    const vvec3 one = v3_mix(ends[0].start, ends[0].point, links->along);
    const vvec3 other = v3_mix(ends[1].start, ends[1].point, links->along);
    return sweep_ball(one, v3_sub(other, one), links->ends[0].radius, links->ends[1].radius);
}

LANE_INLINE void push_ends(const link_row *links, const contact *found, vfloat depth, vmask is_hit,
                           swinging_end ends[2])
{
    const vfloat shares[2] = {1.0F - found->share, found->share};
    vvec3 ways[2];
    for (int i = 0; i < 2; i++) {
        const vfloat along_bone = v3_dot(found->normal, ends[i].direction);
        ways[i] = v3_scale(v3_add_scaled(found->normal, ends[i].direction, -along_bone), shares[i]);
    }
    const vfloat mobility = vmax(v3_square(ways[0]) + v3_square(ways[1]), vsplat(LEAST_MOBILITY));
    const vfloat push = depth / (mobility * links->along);
    for (int i = 0; i < 2; i++) {
        ends[i].point =
            v3_select(is_hit, v3_add_scaled(ends[i].point, ways[i], push), ends[i].point);
    }
}

static vmask push_row(const layout *lanes, const link_row *links, vmask active, float slops)
{
    swinging_end ends[2] = {load_end(lanes, &links->ends[0]), load_end(lanes, &links->ends[1])};
    swept_ball line = line_between(links, ends);
    vmask pushed = vmask_from_bits(0);
    for (uint32_t i = 0; i < met_count(lanes, &links->colliders); i++) {
        const met_collider met = links->colliders.items[i];
        const lane_collider *shape = &lanes->colliders[met.index];
        if (!is_solid(shape)) {
            continue;
        }
        const contact found = touch_line(shape, &line);
        const vfloat depth = found.depth - links->slop * slops;
        const vmask is_hit = active & met.lanes & vgreater(depth, vsplat(0));
        if (vany(is_hit)) {
            push_ends(links, &found, depth, is_hit, ends);
            line = line_between(links, ends);
            pushed |= is_hit;
        }
    }
    for (int i = 0; i < 2; i++) {
        scatter_vector(&lanes->rows->position, links->ends[i].point, ends[i].point, pushed);
        scatter(&lanes->rows->is_pushed, links->ends[i].point, vsplat(1), pushed);
    }
    return pushed;
}

vmask KERNEL(jiggle_push_links)(layout *lanes, vmask active, float slops)
{
    /* Links of one row read each other's points as parents, so they read a copy. */
    EACH_ROW (points, lanes) {
        points->settled = points->position;
    }
    vmask pushed = vmask_from_bits(0);
    for (uint32_t i = 0; i < lanes->link_row_count; i++) {
        const link_row *links = &lanes->link_rows[i];
        if (vany(active & links->collides) && met_count(lanes, &links->colliders) > 0) {
            pushed |= push_row(lanes, links, active & links->collides, slops);
        }
    }
    return pushed;
}
