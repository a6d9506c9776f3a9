/* Draws the goals of pinned chains toward a shape that reaches from the root to the pin. Settling
 * then makes the reach exact; this shares the correction out between the two ends. */
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/transfer.h"

enum { PIN_ROUNDS = 8 };

static vvec3 at_length_from(vvec3 fixed, vvec3 free, vfloat length, vvec3 fallback)
{
    return v3_add_scaled(fixed, v3_direction(v3_sub(free, fixed), fallback), length);
}

static void measure_reach(const layout *lanes, const bundle *strands, row *last)
{
    vquat held = vq_join(v3_zero(), vsplat(0));
    if (lanes->has_cues && lanes->run->mode != RUN_RESOLVE) {
        lane_addresses cues;
        find_addresses(&lanes->forces, &strands->cues, &cues);
        held = vload_records(&cues, offsetof(chain_cues, pin));
    }
    vvec3 pin = v3_zero();
    vfloat farthest = vsplat(0);
    vfloat longest = vsplat(0);
    for (row *points = last; points->kind == ROW_BONE; points = points->parent) {
        const vvec3 own =
            v3_select(vgreater(held.w, vsplat(0)), vq_vector(held), points->frame.origin);
        pin = v3_select(points->ends_at_pin, own, pin);
        points->pin = pin;
        points->farthest = farthest;
        points->longest = longest;
        const vfloat length = vselect(points->is_pinned, points->length, vsplat(0));
        farthest += length;
        longest = vmax(longest, length);
    }
}

static void reach_from_pin(row *last)
{
    for (row *points = last; points->kind == ROW_BONE; points = points->parent) {
        const row *child = points->child;
        const vvec3 drawn = child ? at_length_from(child->goal, points->goal, child->length,
                                                   v3_scale(child->aim, vsplat(-1)))
                                  : points->pin;
        points->goal = v3_select(points->is_pinned,
                                 v3_select(points->ends_at_pin, points->pin, drawn), points->goal);
    }
}

static void reach_from_root(const row *root)
{
    for (row *points = root->child; points; points = points->child) {
        const vvec3 drawn =
            at_length_from(points->parent->goal, points->goal, points->length, points->aim);
        points->goal = v3_select(points->is_pinned, drawn, points->goal);
    }
}

void KERNEL(jiggle_reach_pins)(layout *lanes)
{
    for (const bundle *strands = lanes->bundles; strands < lanes->bundles + lanes->bundle_count;
         strands++) {
        if (!strands->has_pins) {
            continue;
        }
        row *last = strands->head;
        while (last->child) {
            last = last->child;
        }
        measure_reach(lanes, strands, last);
        for (int round = 0; round < PIN_ROUNDS; round++) {
            reach_from_pin(last);
            reach_from_root(strands->head->child);
        }
    }
}
