#include "geometry/winding.h"

/* A child is far from this many times its box's half diagonal, squared. */
#define FAR_SQUARED 2.0F

typedef struct dipole {
    float3 centre;
    float3 moment; /* the sum of area times normal */
    float area;
} dipole;

typedef struct child_dipoles {
    float4 centre[3];
    float4 moment[3];
    float4 far_squared;
} child_dipoles;

winding_field winding_field_create(const fitted_tree *tree, arena *memory)
{
    return (winding_field){tree, ARENA_NEW(memory, dipole, tree->shape->node_count),
                           ARENA_NEW(memory, child_dipoles, tree->shape->node_count)};
}

static inline dipole child_dipole(const winding_field *field, int32_t child)
{
    if (child >= 0) {
        return child ? field->dipoles[child] : (dipole){.area = 0};
    }
    float3 corners[3];
    fitted_tree_corners(field->tree, (uint32_t)~child, corners);
    const float3 moment = triangle_normal(corners) * 0.5F;
    return (dipole){triangle_centre(corners), moment, length3(moment) + 1e-20F};
}

void winding_field_refit(winding_field *field)
{
    for (uint32_t node = field->tree->shape->node_count; node-- > 0;) {
        const tree_node below = field->tree->shape->nodes[node];
        const dipole a = child_dipole(field, below.children[0]);
        const dipole b = child_dipole(field, below.children[1]);
        const dipole c = child_dipole(field, below.children[2]);
        const dipole d = child_dipole(field, below.children[3]);
        const float area = a.area + b.area + c.area + d.area;
        const float3 weighted =
            a.centre * a.area + b.centre * b.area + c.centre * c.area + d.centre * d.area;
        field->dipoles[node] =
            (dipole){weighted * (1 / area), a.moment + b.moment + c.moment + d.moment, area};

        child_dipoles *children = &field->children[node];
        const child_boxes *boxes = &field->tree->boxes[node];
        transpose4(a.centre, b.centre, c.centre, d.centre, children->centre);
        transpose4(a.moment, b.moment, c.moment, d.moment, children->moment);
        float4 reach[3];
        for (int axis = 0; axis < 3; axis++) {
            reach[axis] = max4(boxes->high[axis] - children->centre[axis],
                               children->centre[axis] - boxes->low[axis]);
        }
        children->far_squared = dot3x4(reach, reach) * FAR_SQUARED;
    }
}

static float solid_angle(const winding_field *field, int32_t node, float3 point)
{
    const child_dipoles *children = &field->children[node];
    const float4 toward[3] = {children->centre[0] - point[0], children->centre[1] - point[1],
                              children->centre[2] - point[2]};
    const float4 squares = dot3x4(toward, toward);
    const mask4 is_far = squares > children->far_squared;
    const float4 angles =
        select4(is_far, dot3x4(toward, children->moment) / (squares * sqrt4(squares)), splat4(0));
    float sum = angles[0] + angles[1] + angles[2] + angles[3];
    EACH_LANE (lane, mask4_bits(~is_far)) {
        const int32_t child = field->tree->shape->nodes[node].children[lane];
        if (child > 0) {
            sum += solid_angle(field, child, point);
        } else if (child < 0) {
            float3 corners[3];
            fitted_tree_corners(field->tree, (uint32_t)~child, corners);
            sum += triangle_solid_angle(corners, point);
        }
    }
    return sum;
}

float winding_number(const winding_field *field, float3 point)
{
    return solid_angle(field, 0, point) / (4 * (float)M_PI);
}
