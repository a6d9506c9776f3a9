#include "abi/entry.h"

#include "base/json.h"
#include "fitting/fit.h"

static bool check_arguments(const fln_clip *const *clips, uint32_t count, const fln_bake_desc *desc,
                            fln_error *error)
{
    if (desc->flags & ~(uint32_t)FLN_BAKE_DRAFT) {
        return fail(error, FLN_ERROR_ARGUMENT, "fit: the only flag is FLN_BAKE_DRAFT, not %#x",
                    desc->flags);
    }
    if (count == 0) {
        return fail(error, FLN_ERROR_ARGUMENT, "fit: there is no clip to fit to");
    }
    for (uint32_t index = 0; index < count; index++) {
        if (!clips[index]) {
            return fail(error, FLN_ERROR_ARGUMENT, "fit: item %u is NULL", index);
        }
        if (clips[index]->rig != (desc->asset ? desc->asset->rig : clips[0]->rig)) {
            return fail(error, FLN_ERROR_ARGUMENT,
                        "fit: clip \"%s\" is for another rig; retarget it first",
                        clips[index]->name);
        }
    }
    return true;
}

static fln_status fit(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                      const fln_bake_desc *desc, const fln_progress *progress, fln_recipe **fitted,
                      fln_blob **report, fln_error *error)
{
    ENTER_CALL(error);
    if (report) {
        *report = NULL;
    }
    REQUIRE_RESULT(fitted);
    REQUIRE(clips);
    REQUIRE(recipe);
    fln_bake_desc own = {0};
    if ((desc && !DESCRIPTOR_READ(fln_bake_desc, &own, desc, 0, error)) ||
        !check_arguments(clips, count, &own, error)) {
        return error->code;
    }
    json_auto_t *figures = NULL;
    fln_recipe *made = fit_recipe(clips, count, recipe, &own, progress, &figures, error);
    if (made && report) {
        *report = json_to_blob(made->base.context, json_incref(figures), error);
        made = object_finish_creating(made, *report, error);
    }
    *fitted = made;
    return error->code;
}

const fln_fit_api fit_api = {.fit = fit};
