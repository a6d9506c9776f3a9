#include "preview/debug_view.h"

#include "jiggle/solver.h"
#include "model/collider.h"
#include "model/transform.h"

enum { TRAIL_STEPS = 32 };

static const ink skeleton_ink = {{225, 232, 255}, 0.55F, 1.4F};
static const ink trail_ink = {{255, 120, 200}, 0.95F, 1.8F};

void debug_view_free(debug_view *debug)
{
    object_release(debug->solver);
    arena_free(&debug->memory);
    *debug = (debug_view){0};
}

static bool prepare(debug_view *debug, const fln_asset *asset, const fln_recipe *recipe,
                    fln_error *error)
{
    debug->solver = solver_create(asset->rig, recipe, error);
    if (!debug->solver) {
        return false;
    }
    debug->memory.context = asset->base.context;
    debug->deforms = ARENA_NEW(&debug->memory, bool, asset->rig->bone_count);
    debug->animated = ARENA_NEW(&debug->memory, fln_transform, asset->rig->bone_count);
    debug->trail_ends =
        arena_allocate(&debug->memory, solver_chains(debug->solver)->point_count, sizeof(vec3));
    if (debug->memory.failed) {
        debug_view_free(debug);
        return fail_memory(error);
    }
    for (const fln_mesh *mesh = asset->meshes; mesh != asset->meshes + asset->mesh_count; mesh++) {
        for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
            debug->deforms[mesh->joint_bones[joint]] = true;
        }
    }
    return true;
}

static void draw_trails(const debug_view *debug, const preview_character *character,
                        const debug_moment *moment, double seconds, const diagram *sheet)
{
    const chain_set *chains = solver_chains(debug->solver);
    for (int step = 0; moment->clip && seconds > 0 && step <= TRAIL_STEPS; step++) {
        const float share = (float)step / TRAIL_STEPS;
        preview_character_pose(character, moment->clip, moment->time - seconds * (1 - share));
        const ink pen = {{trail_ink.color[0], trail_ink.color[1], trail_ink.color[2]},
                         trail_ink.opacity * share * share,
                         trail_ink.width};
        for (uint32_t index = 0; index < chains->point_count; index++) {
            const chain_point *point = &chains->points[index];
            vec3 place;
            matrix_point(character->bones[point->bone].values, point->offset, place);
            if (step > 0 && point->main_child == FLN_NONE) {
                diagram_line(sheet, pen, debug->trail_ends[index], place);
            }
            glm_vec3_copy(place, debug->trail_ends[index]);
        }
    }
}

static void draw_skeleton(const debug_view *debug, const preview_character *character,
                          const diagram *sheet)
{
    const fln_rig *rig = character->asset->rig;
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        if (parent != FLN_NONE && debug->deforms[bone] && debug->deforms[parent]) {
            diagram_line(sheet, skeleton_ink, character->bones[parent].columns[3],
                         character->bones[bone].columns[3]);
        }
    }
}

/* Later kinds go on top. */
static void draw_shapes(const fln_debug_shape *shapes, uint32_t count, const diagram *sheet)
{
    static const uint32_t order[] = {FLN_DEBUG_COLLIDER, FLN_DEBUG_LIMIT, FLN_DEBUG_LINK,
                                     FLN_DEBUG_BONE,     FLN_DEBUG_TIP,   FLN_DEBUG_CONTACT};
    for (size_t layer = 0; layer < COUNT_OF(order); layer++) {
        for (uint32_t index = 0; index < count; index++) {
            if (shapes[index].kind == order[layer]) {
                diagram_shape(sheet, &shapes[index]);
            }
        }
    }
}

bool debug_view_draw(debug_view *debug, const preview_character *character,
                     const fln_recipe *recipe, const debug_moment *moment, const diagram *sheet,
                     fln_error *error)
{
    if (!debug->solver && !prepare(debug, character->asset, recipe, error)) {
        return false;
    }
    draw_trails(debug, character, moment, recipe->settings.preview.trail, sheet);
    preview_character_sample(character, character->play.input, moment->time, debug->animated);
    preview_character_sample(character, moment->clip, moment->time, character->pose);
    const fln_transform *shown = moment->shown ? moment->shown : character->pose;
    rig_matrices(character->asset->rig, shown, character->bones);
    draw_skeleton(debug, character, sheet);
    uint32_t count = 0;
    const playback *play = &character->play;
    solver_set_clock(debug->solver, play->begin + playback_place(play, moment->time).time, 0);
    const fln_debug_shape *shapes = solver_debug_shapes(
        debug->solver, moment->animated ? moment->animated : debug->animated, shown, &count);
    draw_shapes(shapes, count, sheet);
    return shapes || fail_memory(error);
}

bool debug_view_draw_colliders(const fln_rig *rig, const fln_recipe *recipe, const diagram *sheet,
                               fln_error *error)
{
    SCRATCH_ARENA(scratch, rig->base.context);
    collider_set colliders;
    if (!colliders_bind(rig, recipe, &scratch, &colliders, error)) {
        return false;
    }
    for (uint32_t index = 0; index < colliders.count; index++) {
        fln_debug_shape shape = {.kind = FLN_DEBUG_COLLIDER};
        collider_place(&colliders.items[index], NULL, &shape.shape);
        diagram_shape(sheet, &shape);
    }
    return true;
}
