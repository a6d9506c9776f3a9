/* Lengths here are centimetres, except where they come from or go to the geometry. Crossings are
 * shortened by intersection contour minimisation (Volino and Magnenat-Thalmann, 2006). */
#include "bake/cleanup/energy.h"

#include "bake/cleanup/mass.h"
#include "model/transform.h"

#include <string.h>

/* The price of depth is quadratic up to about here. */
#define SOFT_DEPTH 0.3F
/* The floor costs less than the body, so that what a lying body pins to the floor goes into the
 * floor, where it is hidden. */
#define FLOOR_SHARE 0.5F
#define FLOOR_MARGIN 0.4F
/* The body is looked for this far at first, and then this far beyond a sample's last depth. */
#define FIRST_REACH 6.0F
#define REACH 2.5F
/* Crossings of two garments cost this share of those with the body. */
#define GARMENT_SHARE 0.5F
/* The squared sine below which an edge counts as lying in the triangle that it pierces. */
#define GRAZING 0.01F
/* No correction is taken to bring a garment to a prop from farther than this. */
#define FAR_FROM_PROPS 15.0F
#define STRETCH_PRICE 2000.0F
#define FREE_STRETCH 0.5F
#define LINING_PRICE 3e4F
#define ANCHOR_PRICE 1e7F
/* The share of its curvature that a look keeps for the next iteration. It holds back a bone that
 * has just come clear, which would otherwise fall straight back. */
#define KEPT_CURVATURE 0.25F
/* A garment's quadratic holds while its crossing and its travel are below these. A turn counts as
 * the move of a point on a lever of this length. */
#define TRUSTED_CROSSING 1.0F
#define TRUSTED_TRAVEL 0.6F
#define LEVER 8.0F

look look_create(const joint_set *set, arena *memory)
{
    return (look){.simulated = ARENA_NEW(memory, fln_transform, set->worn->rig->bone_count),
                  .samples = ARENA_NEW(memory, sample_memory, set->model->sample_count),
                  .garments = ARENA_NEW(memory, garment_memory, set->worn->part_count),
                  .corrections = ARENA_NEW(memory, spatial, set->count),
                  .slopes = ARENA_NEW(memory, spatial, set->count),
                  .curvatures = ARENA_NEW(memory, spatial_matrix, set->count),
                  .is_loaded = ARENA_NEW(memory, bool, set->count),
                  .links = ARENA_NEW(memory, spatial_frame, set->count)};
}

void look_forget(look *at, const joint_set *set)
{
    at->is_far_from_props = false;
    memset(at->garments, 0, set->worn->part_count * sizeof *at->garments);
    memset(at->is_loaded, 0, set->count * sizeof *at->is_loaded);
    for (uint32_t index = 0; index < set->model->sample_count; index++) {
        at->samples[index] = (sample_memory){.triangle = FLN_NONE};
    }
}

energy_meter energy_meter_create(const joint_set *set, arena *memory)
{
    const uint32_t bones = set->worn->rig->bone_count;
    energy_meter meter = {.set = set,
                          .posed = posed_outfit_create(&set->model->coarse, memory),
                          .simulated = ARENA_NEW(memory, matrix, bones),
                          .corrected = ARENA_NEW(memory, matrix, bones),
                          .frames = ARENA_NEW(memory, spatial_frame, set->count),
                          .twists = ARENA_NEW(memory, spatial, set->count),
                          .is_measured = ARENA_NEW(memory, bool, set->worn->part_count)};
    meter.props = set->around ? posed_scenery_create(set->around, memory) : NULL;
    if (!memory->failed) {
        meter.body = (solid){&meter.posed.parts[PART_BODY], set->model->is_boundary};
    }
    return meter;
}

typedef struct measuring {
    energy_meter *meter;
    look *at;
    const energy_settings *settings;
    float centimetre;
    uint32_t parts[2]; /* whose crossings are being visited */
} measuring;

static fln_transform grow(const fln_transform *rest, const fln_transform *full, float growth)
{
    fln_transform grown = *full;
    if (growth < 1) {
        quat_align(rest->rotation, grown.rotation);
        for (int i = 0; i < 4; i++) {
            grown.rotation[i] = glm_lerp(rest->rotation[i], grown.rotation[i], growth);
        }
        quat_normalize(grown.rotation);
        store3(grown.translation,
               load3(rest->translation) * (1 - growth) + load3(full->translation) * growth);
    }
    return grown;
}

static void place_bone(matrix *bones, int32_t bone, int32_t parent, const fln_transform *local,
                       matrix *space)
{
    matrix own;
    transform_to_matrix(local, own.columns);
    glm_mat4_mul((parent == FLN_NONE ? space : &bones[parent])->columns, own.columns,
                 bones[bone].columns);
}

/* Whether the clip mirrors the character, by a negative scale above the garments. */
static bool is_mirrored(const joint_set *set, const fln_transform *pose)
{
    const fln_rig *rig = set->worn->rig;
    bool mirrored = false;
    for (int32_t bone = rig->parents[set->joints[0].bone]; bone != FLN_NONE;
         bone = rig->parents[bone]) {
        for (int axis = 0; axis < 3; axis++) {
            mirrored ^= pose[bone].scale[axis] * rig->rest[bone].scale[axis] < 0;
        }
    }
    return mirrored;
}

/* A mirrored pose is reflected back, so that its triangles still face outward. */
static void place_bones(const measuring *work, const spatial *corrections)
{
    const energy_meter *meter = work->meter;
    const joint_set *set = meter->set;
    const fln_rig *rig = set->worn->rig;
    matrix space;
    glm_mat4_identity(space.columns);
    space.columns[0][0] = is_mirrored(set, work->at->simulated) ? -1 : 1;
    for (int32_t bone = 0; (uint32_t)bone < rig->bone_count; bone++) {
        fln_transform local =
            grow(&rig->rest[bone], &work->at->simulated[bone], work->settings->growth);
        place_bone(meter->simulated, bone, rig->parents[bone], &local, &space);
        const int32_t index = set->bone_joints[bone];
        if (index == FLN_NONE) {
            meter->corrected[bone] = meter->simulated[bone];
            continue;
        }
        const joint *own = set->joints[index].bone == bone ? &set->joints[index] : NULL;
        if (own) {
            joint_correct(own, corrections[index], &local);
        }
        place_bone(meter->corrected, bone, rig->parents[bone], &local, &space);
        if (own) {
            meter->frames[index] =
                joint_frame(set, &local, &meter->corrected[bone], corrections[index]);
        }
        if (own && own->parent != FLN_NONE) {
            work->at->links[index] =
                frame_within(&meter->frames[own->parent], &meter->frames[index]);
        }
    }
}

/* Adds a term with that slope and curvature in the motion along `row`. */
static void add_to_joint(const measuring *work, uint32_t index, spatial row, float slope,
                         float curvature)
{
    look *at = work->at;
    if (!at->is_loaded[index]) {
        at->is_loaded[index] = true;
        at->slopes[index] = (spatial){0};
        at->curvatures[index] = (spatial_matrix){0};
    }
    at->slopes[index] = spatial_add_scaled(at->slopes[index], row, slope);
    if (curvature > 0) {
        spatial_add_square(&at->curvatures[index], row, curvature);
    }
}

/* The same for the motion of a point of the skin along a direction. By Jensen's inequality, the
 * curvature may be shared out among the bones. */
static void add_to_skin(const measuring *work, const carriers *by, float3 point, float3 direction,
                        float slope, float curvature)
{
    for (uint32_t i = 0; i < by->count; i++) {
        const spatial row =
            wrench_at(&work->meter->frames[by->joints[i]], point / work->centimetre, direction);
        add_to_joint(work, by->joints[i], row, slope * by->weights[i], curvature * by->weights[i]);
    }
}

/* A pseudo-Huber price, with the curvature of iteratively reweighted least squares. */
static void push_sample(const measuring *work, uint32_t part, const skin_sample *sample,
                        float3 place, float3 outward, float metres, float price)
{
    const float depth = metres / work->centimetre;
    const float weight = price * work->meter->set->model->garments[part].sample_area;
    const float softened = sqrtf(depth * depth + SOFT_DEPTH * SOFT_DEPTH);
    const float curvature = weight / softened;
    garment_memory *state = &work->at->garments[part];
    state->energy += weight * (softened - SOFT_DEPTH);
    state->depth = fmaxf(state->depth, depth);
    const carriers by =
        carriers_on_triangle(work->meter->set, part, sample->triangle, sample->shares);
    add_to_skin(work, &by, place, outward, -curvature * depth, curvature);
}

/* What is modelled below the floor may stay as low. */
static void measure_floor(const measuring *work, uint32_t part, const skin_sample *sample,
                          float3 place, float floor)
{
    const skinned_surface *surface = &work->meter->posed.worn->parts[part].surface;
    const float at_rest = skin_sample_place(sample, surface->triangles, surface->rest)[1];
    const float depth = fminf(floor, at_rest) - place[1];
    if (depth > 0) {
        push_sample(work, part, sample, place, (float3){0, 1, 0}, depth,
                    FLOOR_SHARE * work->settings->depth);
    }
}

/* A sample that has gone past the middle of a limb leaves by the side on which it came in. */
static signed_distance back_through_entry(const fitted_tree *body, float3 place, int32_t entry,
                                          signed_distance nearest)
{
    float3 corners[3];
    fitted_tree_corners(body, (uint32_t)entry, corners);
    const float3 normal = unit3(triangle_normal(corners));
    const float height = dot3(place - corners[0], normal);
    return height < 0 && dot3(normal, nearest.outward) < 0
               ? (signed_distance){normal, height, entry}
               : nearest;
}

static void measure_depths(const measuring *work, uint32_t part)
{
    energy_meter *meter = work->meter;
    const garment_model *garment = &meter->set->model->garments[part];
    const fitted_tree *skin = &meter->posed.parts[part];
    const float floor =
        joint_set_floor(meter->set, &meter->posed) + FLOOR_MARGIN * work->centimetre;
    int32_t guess = FLN_NONE;
    const float last_growth = work->at->garments[part].growth;
    const bool is_same_body = last_growth == work->settings->growth;
    const float beyond = (last_growth > 0 ? REACH : FIRST_REACH) * work->centimetre;
    for (uint32_t index = 0; index < garment->sample_count; index++) {
        const skin_sample *sample = &garment->samples[index];
        sample_memory *last = &work->at->samples[garment->first_sample + index];
        const float3 place = skin_sample_place(sample, skin->shape->triangles, skin->points);
        if (place[1] < floor && work->settings->growth == 1) {
            measure_floor(work, part, sample, place, floor);
        }
        if (is_same_body && last->distance - length3(place - load3(last->place)) > sample->margin) {
            continue;
        }
        const float reach = beyond - fminf(last->distance, 0);
        guess = last->triangle == FLN_NONE ? guess : last->triangle;
        signed_distance found = solid_distance(&meter->body, place, reach, guess);
        if (found.distance < 0 && last->triangle != FLN_NONE) {
            found =
                back_through_entry(&meter->posed.parts[PART_BODY], place, last->triangle, found);
        }
        guess = found.triangle;
        *last = (sample_memory){{place[0], place[1], place[2]}, found.distance, found.triangle};
        if (found.distance < sample->margin) {
            push_sample(work, part, sample, place, found.outward, sample->margin - found.distance,
                        work->settings->depth);
        }
    }
}

/* A lining may come as near to the middle of its limb as the skin, or as the simulation has it. */
static void measure_linings(const measuring *work, uint32_t part)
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
        if (!(depth > 0)) {
            continue;
        }
        float3 simulated = {0};
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t vertex = surface->triangles[sample->triangle].vertices[corner];
            simulated += skinned_vertex(surface, meter->simulated, vertex) * sample->shares[corner];
        }
        const float excess = fminf(depth, dot3(simulated - place, outward)) / work->centimetre;
        if (excess > 0) {
            const carriers by =
                carriers_on_triangle(meter->set, part, sample->triangle, sample->shares);
            work->at->garments[part].energy += LINING_PRICE * excess * excess / 2;
            add_to_skin(work, &by, place, outward, -LINING_PRICE * excess, LINING_PRICE);
        }
    }
}

/* An edge may be a little longer than at rest, or as long as the simulation made it. */
static void measure_stretch(const measuring *work, uint32_t part)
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

/* How an end moves along `line` as the first triangle moves there. */
static float3 end_gradient(const crossing_end *end, float3 line, const float3 normals[2])
{
    const float3 edge = unit3(end->edge);
    const float3 pierced = normals[end->is_edge_of_first];
    const float sine = dot3(pierced, edge);
    const float3 sliding = pierced * (dot3(line, edge) * sine / (sine * sine + GRAZING));
    return end->is_edge_of_first ? line - sliding : sliding;
}

static void shorten_crossing(void *data, const crossing *found)
{
    const measuring *work = data;
    float3 corners[2][3];
    float3 normals[2];
    for (int side = 0; side < 2; side++) {
        fitted_tree_corners(&work->meter->posed.parts[work->parts[side]], found->triangles[side],
                            corners[side]);
        normals[side] = unit3(triangle_normal(corners[side]));
    }
    const float3 line = unit3(found->ends[1].point - found->ends[0].point);
    const float length = crossing_length(found) / work->centimetre;
    const float share = work->parts[1] == PART_BODY ? 1 : GARMENT_SHARE;
    const float price = work->settings->crossing * share;
    const float curvature = price * length / work->settings->stride;
    for (int side = 0; side < 2; side++) {
        work->at->garments[work->parts[side]].crossing += share * length;
        work->at->garments[work->parts[side]].energy += price * length;
    }
    for (int end = 0; end < 2; end++) {
        const float3 point = found->ends[end].point;
        const float3 gradient = end_gradient(&found->ends[end], line, normals);
        for (int side = 0; side < 2; side++) {
            if (work->meter->is_measured[work->parts[side]]) {
                const carriers by = carriers_on_triangle(work->meter->set, work->parts[side],
                                                         found->triangles[side],
                                                         triangle_shares(corners[side], point));
                add_to_skin(work, &by, point, gradient, end == side ? -price : price, 0);
                /* Each normal once: a side's own resists half as much as the other's. */
                add_to_skin(work, &by, point, normals[end], 0,
                            end == side ? curvature / 2 : curvature);
            }
        }
    }
}

static void measure_crossings(measuring *work, uint32_t part)
{
    const posed_outfit *posed = &work->meter->posed;
    work->parts[0] = part;
    /* A pose that is still growing has only to keep cloth on its side of the limbs. */
    const uint32_t others = work->settings->growth < 1 ? PART_BODY + 1 : posed->worn->part_count;
    for (uint32_t other = 0; other < others; other++) {
        if (other != PART_SEAMS && (other < part || !work->meter->is_measured[other])) {
            work->parts[1] = other;
            outfit_cross(posed, part, other, shorten_crossing, work);
        }
    }
}

/* As with the body, but only the garment moves. */
static void shorten_prop_crossing(void *data, const scenery_crossing *found)
{
    const measuring *work = data;
    const uint32_t part = work->parts[0];
    float3 corners[3];
    fitted_tree_corners(&work->meter->posed.parts[part], found->triangle, corners);
    const float3 normals[2] = {unit3(triangle_normal(corners)),
                               unit3(triangle_normal(found->corners))};
    const float3 way = found->ends[1].point - found->ends[0].point;
    const float length = length3(way) / work->centimetre;
    const float price = work->settings->crossing * FLOOR_SHARE;
    const float curvature = price * length / work->settings->stride;
    work->at->garments[part].crossing += FLOOR_SHARE * length;
    work->at->garments[part].energy += price * length;
    for (int end = 0; end < 2; end++) {
        const float3 point = found->ends[end].point;
        const carriers by = carriers_on_triangle(work->meter->set, part, found->triangle,
                                                 triangle_shares(corners, point));
        add_to_skin(work, &by, point, end_gradient(&found->ends[end], unit3(way), normals),
                    end == 0 ? -price : price, 0);
        add_to_skin(work, &by, point, normals[end], 0, end == 0 ? curvature / 2 : curvature);
    }
}

/* Props cost what the floor does, for the same reason. */
static void measure_props(measuring *work, uint32_t part)
{
    const energy_meter *meter = work->meter;
    const garment_model *garment = &meter->set->model->garments[part];
    const fitted_tree *skin = &meter->posed.parts[part];
    const prop_mask props = meter->set->props[part];
    const float margin = FLOOR_MARGIN * work->centimetre;
    if (!scenery_is_near(meter->props, props, *skin->bounds, margin)) {
        return;
    }
    for (uint32_t index = 0; index < garment->sample_count; index++) {
        const skin_sample *sample = &garment->samples[index];
        const float3 place = skin_sample_place(sample, skin->shape->triangles, skin->points);
        const scenery_point near =
            scenery_nearest(meter->props, props, place, REACH * work->centimetre);
        if (near.distance < margin) {
            push_sample(work, part, sample, place, near.outward, margin - near.distance,
                        FLOOR_SHARE * work->settings->depth);
        }
    }
    work->parts[0] = part;
    scenery_cross(meter->props, props, skin, shorten_prop_crossing, work);
}

/* False if they do not count: a pose that is still growing does not stand where they expect it. */
static bool place_props(const measuring *work)
{
    const energy_meter *meter = work->meter;
    if (!meter->props || work->at->is_far_from_props || work->settings->growth < 1) {
        return false;
    }
    matrix space;
    glm_mat4_identity(space.columns);
    space.columns[0][0] = is_mirrored(meter->set, work->at->simulated) ? -1 : 1;
    posed_scenery_set(meter->props, work->at->time, meter->simulated, &space);
    bool is_near = false;
    for (uint32_t part = FIRST_GARMENT; part < meter->posed.worn->part_count; part++) {
        is_near |=
            scenery_is_near(meter->props, meter->set->props[part], *meter->posed.parts[part].bounds,
                            FAR_FROM_PROPS * work->centimetre);
    }
    work->at->is_far_from_props = !is_near;
    return is_near;
}

static void measure_anchors(const measuring *work)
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

/* Moves the garment's slopes along their quadratic. Returns whether that still holds. */
static bool follow_quadratic(const measuring *work, uint32_t part, const spatial *corrections)
{
    look *at = work->at;
    const joint_run run = work->meter->set->garments[part];
    garment_memory *last = &at->garments[part];
    const bool coasts = work->settings->coasts;
    if (last->growth != work->settings->growth || (last->crossing > TRUSTED_CROSSING && !coasts)) {
        return false;
    }
    spatial *twists = work->meter->twists;
    for (uint32_t i = run.first; i < run.first + run.count; i++) {
        twists[i] = spatial_add_scaled(corrections[i], at->corrections[i], -1);
    }
    motion_to_bones(work->meter->set, run, at->links, twists + run.first, twists + run.first);
    float farthest = 0;
    for (uint32_t i = run.first; i < run.first + run.count; i++) {
        farthest = fmaxf(farthest, length3(twists[i].linear) + LEVER * length3(twists[i].angular));
        if (at->is_loaded[i]) {
            at->slopes[i] =
                spatial_add(at->slopes[i], spatial_times(&at->curvatures[i], twists[i]));
        }
    }
    last->travel += farthest;
    return coasts || last->travel < TRUSTED_TRAVEL;
}

static void fade_quadratic(look *at, joint_run run)
{
    for (uint32_t index = run.first; index < run.first + run.count; index++) {
        for (int column = 0; at->is_loaded[index] && column < 6; column++) {
            spatial *kept = &at->curvatures[index].columns[column];
            *kept = spatial_scale(*kept, KEPT_CURVATURE);
        }
        at->slopes[index] = (spatial){0};
    }
}

void energy_measure(energy_meter *meter, look *at, const spatial *corrections, const bool *is_free,
                    const energy_settings *settings)
{
    const outfit *coarse = meter->posed.worn;
    measuring work = {meter, at, settings, coarse->centimetre};
    for (uint32_t part = FIRST_GARMENT; part < coarse->part_count; part++) {
        meter->is_measured[part] = is_free[part] && !follow_quadratic(&work, part, corrections);
        if (meter->is_measured[part]) {
            fade_quadratic(at, meter->set->garments[part]);
            at->garments[part] = (garment_memory){.growth = at->garments[part].growth};
        }
    }
    memcpy(at->corrections, corrections, meter->set->count * sizeof *corrections);
    if (!memchr(meter->is_measured, true, coarse->part_count)) {
        return;
    }
    place_bones(&work, corrections);
    posed_outfit_set(&meter->posed, meter->corrected);
    const bool meets_props = place_props(&work);
    for (uint32_t part = FIRST_GARMENT; part < coarse->part_count; part++) {
        if (meter->is_measured[part]) {
            measure_depths(&work, part);
            measure_linings(&work, part);
            measure_stretch(&work, part);
            measure_crossings(&work, part);
            if (meets_props) {
                measure_props(&work, part);
            }
            at->garments[part].growth = settings->growth;
        }
    }
    measure_anchors(&work);
}
