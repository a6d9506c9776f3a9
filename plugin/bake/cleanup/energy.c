#include "bake/cleanup/energy.h"

#include "bake/cleanup/mass.h"
#include "bake/cleanup/terms.h"
#include "model/transform.h"

#include <string.h>

/* The share of its curvature that a look keeps for the next iteration. It holds back a bone that
 * has just come clear, which would otherwise fall straight back. */
#define KEPT_CURVATURE 0.25F
/* A garment's quadratic holds while it is clear and its travel is below this. A turn counts as
 * the move of a point on a lever of this length. */
#define TRUSTED_TRAVEL 0.6F
#define LEVER 8.0F
/* No correction is taken to bring a garment to a prop from farther than this. */
#define FAR_FROM_PROPS 15.0F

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
    space.columns[0][0] = work->mirror;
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

/* False if they do not count: a pose that is still growing does not stand where they expect it. */
static bool place_props(const measuring *work)
{
    const energy_meter *meter = work->meter;
    if (!meter->props || work->at->is_far_from_props || work->settings->growth < 1) {
        return false;
    }
    matrix space;
    glm_mat4_identity(space.columns);
    space.columns[0][0] = work->mirror;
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

/* Moves the garment's slopes along their quadratic. Returns whether that still holds. */
static bool follow_quadratic(const measuring *work, uint32_t part, const spatial *corrections)
{
    look *at = work->at;
    const joint_run run = work->meter->set->garments[part];
    garment_memory *last = &at->garments[part];
    const bool coasts = work->settings->coasts;
    if (last->growth != work->settings->growth || (last->crossing > SLIGHT_CROSSING && !coasts)) {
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
    work.mirror = is_mirrored(meter->set, at->simulated) ? -1 : 1;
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
                measure_prop_depths(&work, part);
                measure_prop_crossings(&work, part);
            }
            measure_fixed_colliders(&work, part);
            at->garments[part].growth = settings->growth;
        }
    }
    measure_anchors(&work);
}
