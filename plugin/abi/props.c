#include "abi/entry.h"

#include "bake/partners.h"
#include "jiggle/machine.h"
#include "model/transform.h"
#include "props/prop_source.h"

#include <string.h>

static fln_status provide(const fln_asset *asset, const char *name, fln_prop **prop,
                          fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(prop);
    REQUIRE(asset);
    REQUIRE(name);
    *prop = (fln_prop *)prop_source_provide(asset, name, error);
    return error->code;
}

static void release(fln_prop *prop)
{
    prop_source_withdraw((prop_source *)prop);
}

static posed_scenery *find_prop(fln_solver *solver, uint32_t prop, fln_error *error)
{
    posed_scenery *posed = solver_props(solver);
    if (posed && prop < posed->set->count) {
        return posed;
    }
    fail(error, FLN_ERROR_ARGUMENT, "there is no prop %u; the solver's recipe has %u", prop,
         posed ? posed->set->count : 0);
    return NULL;
}

static fln_status prop_asset(fln_solver *solver, uint32_t prop, const fln_asset **asset,
                             fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE_RESULT(asset);
    REQUIRE(solver);
    const posed_scenery *posed = find_prop(solver, prop, error);
    *asset = posed ? posed->set->props[prop].shape->asset : NULL;
    return error->code;
}

static bool is_finite_state(const fln_prop_state *state, const fln_asset *asset)
{
    bool is_finite = (!state->place || transforms_are_finite(state->place, 1)) &&
                     (!state->pose || transforms_are_finite(state->pose, asset->rig->bone_count));
    for (uint32_t mesh = 0; is_finite && state->positions && mesh < asset->mesh_count; mesh++) {
        is_finite =
            !state->positions[mesh] ||
            floats_are_finite(state->positions[mesh], 3 * (size_t)asset->meshes[mesh].vertex_count);
    }
    return is_finite;
}

static fln_status move(fln_solver *solver, uint32_t prop, const fln_prop_state *state,
                       fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(solver);
    fln_prop_state own;
    if (!DESCRIPTOR_READ(fln_prop_state, &own, state, 0, error)) {
        return error->code;
    }
    posed_scenery *posed = find_prop(solver, prop, error);
    if (!posed) {
        return error->code;
    }
    if (own.flags != 0) {
        fail(error, FLN_ERROR_ARGUMENT,
             "move: `flags` holds a bit that this version does not know");
    } else if (!is_finite_state(&own, posed->set->props[prop].shape->asset)) {
        fail(error, FLN_ERROR_ARGUMENT, "move: the state of \"%s\" is not finite",
             posed->set->props[prop].name);
    } else {
        posed_scenery_drive(posed, prop, own.place, own.pose, own.positions);
    }
    return error->code;
}

static fln_status accompany(fln_solver *solver, const fln_clip *clip, const fln_asset *asset,
                            fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(solver);
    REQUIRE(clip);
    const prop_user user = {solver->plan.rig, solver->plan.recipe, clip,
                            asset && asset->rig == clip->rig ? asset : NULL};
    const prop_set *props = NULL;
    if (prop_set_load(&user, NULL, &props, error) && props) {
        solver_apply_recipe(solver, user.recipe, &props->around, error);
    }
    object_release(props);
    return error->code;
}

static uint32_t count_partners(const fln_baked *baked)
{
    return baked ? partner_count(baked) : 0;
}

static bool check_partner(const fln_baked *baked, uint32_t index, fln_error *error)
{
    return index < partner_count(baked) ||
           fail(error, FLN_ERROR_ARGUMENT, "there is no partner %u; the bake has %u", index,
                partner_count(baked));
}

static fln_status partner(const fln_baked *baked, uint32_t index, fln_partner *found,
                          fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(baked);
    if (check_partner(baked, index, error)) {
        const scenery_prop *body = partner_body(baked, index);
        const fln_partner own = {sizeof own, 0, body->name, body->shape->asset,
                                 baked->partners[index]};
        DESCRIPTOR_WRITE(fln_partner, found, &own, error);
    }
    return error->code;
}

static fln_status output_path(const fln_baked *baked, uint32_t index, const char *path,
                              fln_blob **result, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(result);
    REQUIRE(baked);
    REQUIRE(path);
    if (!check_partner(baked, index, error)) {
        return error->code;
    }
    SCRATCH_ARENA(scratch, baked->base.context);
    const char *own = baked->partners[index] ? partner_path(baked, index, path, &scratch) : "";
    if (own) {
        *result = blob_create(baked->base.context, own, strlen(own), error);
    } else {
        fail_memory(error);
    }
    return error->code;
}

const fln_props_api props_api = {
    .provide = provide,
    .release = release,
    .asset = prop_asset,
    .move = move,
    .accompany = accompany,
    .partner_count = count_partners,
    .partner = partner,
    .partner_path = output_path,
};
