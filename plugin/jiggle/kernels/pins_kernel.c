/* A pin holds a chain's end in all three directions. */
#include "jiggle/kernels/projection.h"
#include "jiggle/kernels/transfer.h"

/* In slops: how far from its pin an end is let stay, at first and more with each pass. */
#define FIRST_TOLERANCE 0.25F
#define MORE_TOLERANCE 0.02F

void KERNEL(jiggle_place_pins)(layout *lanes)
{
    EACH_BUNDLE (strands, lanes) {
        if (!strands->has_pins) {
            continue;
        }
        vquat held = vq_join(v3_zero(), vsplat(0));
        if (lanes->has_controls) {
            lane_addresses controls;
            find_addresses(&lanes->forces, &strands->controls, &controls);
            held = vload_records(&controls, offsetof(chain_controls, pin));
        }
        for (row *points = first_bone(strands); points; points = points->child) {
            points->pin =
                v3_select(vgreater(held.w, vsplat(0)), vq_vector(held), points->frame.origin);
        }
    }
}

vvec3 KERNEL(jiggle_way_to_pins)(const row *points, const solver_pass *pass)
{
    const vvec3 way = v3_sub(points->pin, points->position);
    const vfloat tolerance =
        (FIRST_TOLERANCE + MORE_TOLERANCE * (float)pass->index) * points->solver.slop;
    const vfloat share = 1.0F - tolerance / v3_length(way);
    return v3_only(pass->active & points->is_pinned & vgreater(share, vsplat(0)),
                   v3_scale(way, share));
}
