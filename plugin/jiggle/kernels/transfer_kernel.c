#include "jiggle/kernels/transfer.h"

/* Slots that nobody takes, and lanes left over, repeat the first character. */
static void assign_lanes(layout *lanes, const kernel_run *run)
{
    uint32_t lane = 0;
    for (uint32_t index = 0; lane < LANES; index++) {
        const character_slot *taken = &run->slots[index < run->slot_count ? index : 0];
        const uint32_t end = lane + lanes->width < LANES ? lane + lanes->width : LANES;
        for (; lane < end; lane++) {
            lanes->inputs.at[lane] = (char *)taken->input;
            lanes->outputs.at[lane] = (char *)taken->output;
            lanes->motions.at[lane] = (char *)taken->motion;
            lanes->placements.at[lane] = (char *)taken->placed;
            lanes->befores.at[lane] = (char *)taken->before;
            lanes->forces.at[lane] = (char *)taken->forces;
        }
    }
}

/* For a record that all of a character's lanes share. */
LANE_INLINE vquat load_shared(const layout *lanes, const lane_addresses *records, size_t offset)
{
    if (lanes->run->slot_count > 1) {
        return vload_records(records, offset);
    }
    const float *fields = (const float *)(records->at[0] + offset);
    return vq_join(v3_splat(fields), vsplat(fields[3]));
}

static void load_frame(const lane_addresses *records, size_t offset, vframe *frame)
{
    const size_t column = sizeof(float[4]);
    *frame = (vframe){load_vector(records, offset), load_vector(records, offset + column),
                      load_vector(records, offset + 2 * column),
                      load_vector(records, offset + 3 * column)};
}

static void load_step_constants(layout *lanes)
{
    step_constants *air = &lanes->constants;
    air->scale = vsplat(1);
    if (lanes->features & FEATURE_TURNED) {
        load_frame(&lanes->forces, offsetof(forces, from_world), &air->from_world);
        air->scale = load_shared(lanes, &lanes->forces, offsetof(forces, from_world)).w;
    }
    if (lanes->features & FEATURE_WIND) {
        const vquat ripple = load_shared(lanes, &lanes->forces, offsetof(forces, ripple));
        const vquat wind = load_shared(lanes, &lanes->forces, offsetof(forces, wind));
        air->wind = vq_vector(wind);
        air->ripple_delay = wind.w;
        air->ripple = vq_vector(ripple);
        air->ripple_phase = ripple.w;
    }
}

static void load_forces(const layout *lanes, bundle *strands)
{
    lane_addresses spaces;
    find_addresses(&lanes->forces, &strands->spaces, &spaces);
    if (lanes->features & FEATURE_CARRY_TURNS) {
        load_frame(&spaces, offsetof(space_motion, carry), &strands->carry);
    } else {
        strands->carry.origin = load_vector(&spaces, offsetof(space_motion, carry.columns[3]));
    }
    if (lanes->features & FEATURE_FELT_MOTION) {
        load_frame(&spaces, offsetof(space_motion, turn), &strands->felt_turn);
        strands->felt_travel = load_vector(&spaces, offsetof(space_motion, travel));
    }
    if (lanes->features & FEATURE_SCALED) {
        strands->size = vload_records(&spaces, offsetof(space_motion, travel)).w;
    }
    if (strands->is_keyed) {
        lane_addresses controls;
        find_addresses(&lanes->forces, &strands->controls, &controls);
        strands->multipliers = vload_records(&controls, offsetof(chain_controls, damping));
    }
    if (strands->freezes) {
        lane_addresses controls;
        find_addresses(&lanes->forces, &strands->controls, &controls);
        strands->freeze = vload_records(&controls, offsetof(chain_controls, forces)).y;
        load_frame(&controls, offsetof(chain_controls, hold), &strands->hold);
    }
}

/* True if some anchor has another size than at rest. */
static bool load_anchors(const layout *lanes, row *head)
{
    lane_addresses anchors;
    find_addresses(&lanes->placements, &head->bundle->anchors, &anchors);
    load_frame(&anchors, 0, &head->frame);
    const vfloat volume = vabs(frame_determinant(&head->frame)) * head->inverse_volume;
    head->size =
        size_of_volume(vselect(vgreater(head->inverse_volume, vsplat(0)), volume, vsplat(1)));
    return !vall(vequal(head->size, vsplat(1)));
}

void KERNEL(jiggle_begin_run)(layout *lanes, const kernel_run *run)
{
    const bool has_motion = lanes->holds_motion && run->is_owner_alone && run->mode == RUN_STEP;
    if (!has_motion) {
        KERNEL(jiggle_put_back)(lanes);
    }
    lanes->run = run;
    lanes->host_collider_count = run->slots->placed->collider_count - lanes->own_collider_count;
    lanes->features = 0;
    bool is_posed = false;
    for (uint32_t i = 0; i < run->slot_count; i++) {
        lanes->features |= run->slots[i].forces->features;
        is_posed |= run->slots[i].is_posed;
    }
    lanes->must_load_bones = is_posed || !lanes->holds_rest;
    lanes->holds_rest = !is_posed;
    assign_lanes(lanes, run);
    if (!has_motion && run->mode != RUN_START && run->mode != RUN_RESOLVE) {
        KERNEL(jiggle_recall)(lanes);
    }
    load_step_constants(lanes);
    bool is_scaled = is_posed;
    EACH_BUNDLE (strands, lanes) {
        load_forces(lanes, strands);
        is_scaled |= !strands->is_branch && load_anchors(lanes, strands->head);
    }
    lanes->follows_scale = is_scaled || lanes->was_scaled || lanes->holds_scaled_motion;
    lanes->was_scaled = is_scaled;
}

static size_t collider_offset(const layout *lanes, uint32_t index)
{
    return lanes->collider_offset + index * sizeof(placed_collider);
}

LANE_INLINE collider_records read_collider(const layout *lanes, const lane_addresses *placements,
                                           uint32_t index, bool whole)
{
    const size_t offset = collider_offset(lanes, index);
    collider_records records = {
        load_shared(lanes, placements, offset + offsetof(placed_collider, centre)),
        load_shared(lanes, placements, offset + offsetof(placed_collider, up)),
        load_shared(lanes, placements, offset + offsetof(placed_collider, side))};
    if (whole) {
        records.sizes =
            load_shared(lanes, placements, offset + offsetof(placed_collider, half_width));
    }
    return records;
}

collider_records KERNEL(jiggle_read_collider)(const layout *lanes, const lane_addresses *placements,
                                              uint32_t index)
{
    return read_collider(lanes, placements, index, true);
}

LANE_INLINE void shape_collider(const collider_records *records, lane_collider *shape)
{
    const vvec3 centre = vq_vector(records->centre);
    const vvec3 up = vq_vector(records->up);
    if (shape->kind == COLLIDER_PLANE) {
        shape->start = centre;
        shape->axis = up;
    } else if (shape->kind == COLLIDER_BOX) {
        const vvec3 depth = v3_direction(v3_cross(vq_vector(records->side), up), v3_across(up));
        shape->box = (vframe){v3_cross(up, depth), up, depth, centre};
        shape->half_size = (vvec3){records->sizes.x, records->up.w, records->sizes.y};
    } else {
        const vfloat height = records->up.w + records->up.w;
        shape->start = v3_add_scaled(centre, up, -records->up.w);
        shape->axis = v3_scale(up, height);
        shape->radius = records->centre.w;
        shape->taper = records->side.w;
        shape->tapers = !vall(vequal(shape->taper, vsplat(0)));
        shape->square = height * height - shape->taper * shape->taper;
        shape->inverse_square = 1.0F / vmax(shape->square, vsplat(TINY_SQUARE));
    }
}

void KERNEL(jiggle_shape_collider)(const collider_records *records, lane_collider *shape)
{
    shape_collider(records, shape);
}

LANE_INLINE vquat mix_records(vquat from, vquat to, vfloat share, bool is_direction)
{
    const vvec3 between = v3_mix(vq_vector(from), vq_vector(to), share);
    const vvec3 mixed = is_direction ? v3_direction(between, vq_vector(to)) : between;
    return vq_select(vless(share, vsplat(1)), vq_join(mixed, vmix(from.w, to.w, share)), to);
}

void KERNEL(jiggle_load_colliders)(layout *lanes, const vfloat *share)
{
    const placed_collider *first = (void *)(lanes->placements.at[0] + collider_offset(lanes, 0));
    for (uint32_t i = 0; i < lanes->own_collider_count + lanes->host_collider_count; i++) {
        const bool is_box = first[i].kind == COLLIDER_BOX;
        collider_records records = read_collider(lanes, &lanes->placements, i, is_box);
        if (share) {
            const collider_records before = read_collider(lanes, &lanes->befores, i, false);
            records.centre = mix_records(before.centre, records.centre, *share, false);
            records.up = mix_records(before.up, records.up, *share, true);
            records.side = mix_records(before.side, records.side, *share, false);
        }
        lanes->colliders[i].kind = first[i].kind;
        shape_collider(&records, &lanes->colliders[i]);
    }
}

bool KERNEL(jiggle_are_finite)(const fln_transform *transforms, size_t count)
{
    const float *values = (const float *)transforms;
    const size_t total = count * (sizeof *transforms / sizeof(float));
    /* Anything finite, less itself, is +0. */
    vint bits = vsplat_int(0);
    size_t at = 0;
    for (; at + LANES <= total; at += LANES) {
        bits |= vbits(vload(values + at) - vload(values + at));
    }
    bool are_finite = vall(vequal_int(bits, vsplat_int(0)));
    for (; at < total; at++) {
        are_finite &= __builtin_isfinite(values[at]);
    }
    return are_finite;
}
