#include "bake/cleanup/joints.h"

#include "jiggle/chains/chain_props.h"
#include "model/timeline/rotation.h"
#include "quality/clipping_meter.h"

/* Centimetres. Feet that sink further than this take the floor with them. */
#define DEEPEST_FOOTING 10.0F
#define USUAL_SHIFT 6.0F
/* Of a bone's length. */
#define AT_TAIL 1e-4F

static float determinant(const matrix *of)
{
    return dot3(cross3(matrix_axis(of, 0), matrix_axis(of, 1)), matrix_axis(of, 2));
}

static bool may_move(const chain_set *chains, const outfit *worn, int32_t bone)
{
    const chain_point *point = &chains->points[chains->bone_points[bone]];
    return chains->chains[point->chain].settings->model == MODEL_POSE && point->weight > 0 &&
           worn->bone_parts[bone] != PART_BODY &&
           isnormal(determinant(&worn->rig->rest_matrices[bone]));
}

static float centimetre_below(const outfit *worn, int32_t parent)
{
    if (parent == FLN_NONE) {
        return worn->centimetre;
    }
    const matrix *above = &worn->rig->rest_matrices[parent];
    return copysignf(worn->centimetre / matrix_scale(above->values), determinant(above));
}

static void add_joints(joint_set *set, const chain_set *chains, float most_shift)
{
    const outfit *worn = set->worn;
    uint32_t column = 0;
    for (int32_t bone = 0; (uint32_t)bone < worn->rig->bone_count; bone++) {
        const int32_t parent = worn->rig->parents[bone];
        set->bone_joints[bone] = parent == FLN_NONE ? FLN_NONE : set->bone_joints[parent];
        const bool is_written =
            column < chains->written.count && chains->written.items[column] == bone;
        if (is_written && may_move(chains, worn, bone)) {
            joint_run *run = &set->garments[worn->bone_parts[bone]];
            set->joints[run->first + run->count] =
                (joint){bone,
                        set->bone_joints[bone],
                        column,
                        &chains->points[chains->bone_points[bone]],
                        centimetre_below(worn, parent),
                        most_shift};
            set->bone_joints[bone] = (int32_t)(run->first + run->count++);
        }
        column += is_written;
    }
}

float anchor_grip(const anchor *held, double time)
{
    const float weight = held->pinned_point == FLN_NONE
                             ? 1
                             : chain_pin_weight(held->chain, held->pinned_point, time);
    return weight * weight * weight;
}

static void add_anchor(joint_set *set, const chain_point *point, anchor held)
{
    if (set->bone_joints[point->bone] != FLN_NONE) {
        held.joint = (uint32_t)set->bone_joints[point->bone];
        held.bone = point->bone;
        held.offset = load3(point->offset) + (float4){0, 0, 0, 1};
        set->anchors[set->anchor_count++] = held;
    }
}

static void add_anchors(joint_set *set, const chain_set *chains)
{
    for (const bound_chain *chain = chains->chains; chain < chains->chains + chains->chain_count;
         chain++) {
        const uint32_t last = chain->first_point + chain->point_count - 1;
        for (uint32_t at = chain->first_point; at <= last; at++) {
            /* Pins name the points of a reversed chain as it is once turned round. */
            const uint32_t turned = chain->settings->reversed ? chain->first_point + last - at : at;
            const bool is_base = chain->settings->reversed && at == last;
            if (is_base || chain_first_pin(chain, turned) < chain->pin_count) {
                add_anchor(
                    set, &chains->points[at],
                    (anchor){.chain = chain, .pinned_point = is_base ? FLN_NONE : (int32_t)turned});
            }
        }
    }
}

static void add_fixed_colliders(joint_set *set, const chain_set *chains, arena *memory)
{
    set->fixed = ARENA_NEW(memory, fixed_collider, chains->colliders.count);
    for (uint32_t index = 0; !memory->failed && index < chains->colliders.count; index++) {
        const bound_collider *collider = &chains->colliders.items[index];
        if (collider->bone != FLN_NONE || collider == floor_collider(chains)) {
            continue;
        }
        bool *is_met = ARENA_NEW(memory, bool, set->worn->part_count);
        for (const joint *own = set->joints; is_met && own < set->joints + set->count; own++) {
            is_met[set->worn->bone_parts[own->bone]] |=
                chain_meets(&chains->chains[own->point->chain], index);
        }
        set->fixed[set->fixed_count++] = (fixed_collider){collider, is_met};
    }
}

/* A little under the limit, which leaves room for rounding. */
static float most_shift(const outfit *worn, const bake_settings *settings)
{
    const float given = settings->clean_up_shift / worn->centimetre;
    const float in_true_size = USUAL_SHIFT * 0.01F / worn->centimetre;
    const float usual =
        worn->rig->size > LARGEST_TRUE_SIZE ? USUAL_SHIFT : fminf(USUAL_SHIFT, in_true_size);
    return 0.99F * (isnan(given) ? usual : given);
}

bool joint_set_create(joint_set *set, const outfit *worn, const clip_run *played, arena *memory)
{
    const chain_set *chains = played->chains;
    *set = (joint_set){.worn = worn,
                       .joints = ARENA_NEW(memory, joint, chains->written.count),
                       .garments = ARENA_NEW(memory, joint_run, worn->part_count),
                       .bone_joints = ARENA_NEW(memory, int32_t, worn->rig->bone_count),
                       .anchors = ARENA_NEW(memory, anchor, chains->point_count),
                       .floor = clipping_floor(worn, chains),
                       .around = played->around,
                       .props = played->around ? garment_props(worn, chains, played->around, memory)
                                               : NULL};
    if (memory->failed) {
        return false;
    }
    for (uint32_t column = 0; column < chains->written.count; column++) {
        const int32_t bone = chains->written.items[column];
        set->garments[worn->bone_parts[bone]].count += may_move(chains, worn, bone);
    }
    for (joint_run *run = set->garments; run < set->garments + worn->part_count; run++) {
        run->first = set->count;
        set->count += run->count;
        run->count = 0;
    }
    add_joints(set, chains, most_shift(worn, played->settings));
    add_anchors(set, chains);
    add_fixed_colliders(set, chains, memory);
    return !memory->failed;
}

/* That importer puts a bone's tail on its +Y axis, at the mean distance of its children. */
bool joint_set_hold_connected(joint_set *set, arena *scratch)
{
    const fln_rig *rig = set->worn->rig;
    float *distances = ARENA_NEW(scratch, float, rig->bone_count);
    float *children = ARENA_NEW(scratch, float, rig->bone_count);
    if (scratch->failed) {
        return false;
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        if (rig->parents[bone] != FLN_NONE) {
            distances[rig->parents[bone]] += length3(load3(rig->rest[bone].translation));
            children[rig->parents[bone]]++;
        }
    }
    for (joint *own = set->joints; own < set->joints + set->count; own++) {
        const int32_t parent = rig->parents[own->bone];
        const float3 tail = {0, parent == FLN_NONE ? 0 : distances[parent] / children[parent], 0};
        if (length3(load3(rig->rest[own->bone].translation) - tail) < AT_TAIL * tail[1]) {
            own->most_shift = 0;
        }
    }
    return true;
}

float joint_set_floor(const joint_set *set, const posed_outfit *posed)
{
    const float footing =
        posed->parts[PART_BODY].bounds->low[1] + DEEPEST_FOOTING * posed->worn->centimetre;
    return footing < set->floor ? footing : set->floor;
}

void joint_correct(const joint *which, spatial correction, fln_transform *local)
{
    float turn[3];
    float shift[3];
    store3(turn, correction.angular);
    store3(shift, correction.linear * which->centimetre);
    rotation_advance(local->rotation, turn, local->rotation);
    quat_rotate(local->rotation, shift, shift);
    glm_vec3_add(local->translation, shift, local->translation);
}

spatial_frame joint_frame(const joint_set *set, const fln_transform *local, const matrix *placed,
                          spatial correction)
{
    spatial_frame frame;
    const float hand = determinant(placed) * local->scale[0] * local->scale[1] * local->scale[2];
    for (int axis = 0; axis < 3; axis++) {
        frame.axes[axis] =
            unit3(matrix_axis(placed, axis)) * copysignf(1, hand * local->scale[axis]);
    }
    transpose4(frame.axes[0], frame.axes[1], frame.axes[2], splat4(0), frame.rows);
    frame.origin =
        matrix_axis(placed, 3) / set->worn->centimetre - combine3(frame.axes, correction.linear);
    return frame;
}

void carriers_add_vertex(carriers *found, const joint_set *set, uint32_t part, uint32_t vertex,
                         float share)
{
    const skinned_surface *surface = &set->model->coarse.parts[part].surface;
    const joint_run run = set->garments[part];
    const uint32_t *range = surface->first_influences + vertex;
    for (uint32_t i = range[0]; share > 0 && i < range[1]; i++) {
        const uint32_t carrier = (uint32_t)set->bone_joints[surface->bones[i]];
        uint32_t place = 0;
        while (place < found->count && found->joints[place] != carrier) {
            place++;
        }
        if (carrier - run.first < run.count && place < MOST_CARRIERS) {
            found->joints[place] = carrier;
            found->weights[place] += share * surface->offsets[i][3];
            found->count += place == found->count;
        }
    }
}

carriers carriers_on_triangle(const joint_set *set, uint32_t part, uint32_t index, float3 shares)
{
    const triangle *face = &set->model->coarse.parts[part].surface.triangles[index];
    carriers found = {0};
    for (int corner = 0; corner < 3; corner++) {
        carriers_add_vertex(&found, set, part, face->vertices[corner], shares[corner]);
    }
    return found;
}
