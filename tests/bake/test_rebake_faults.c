/* Baking a baked avatar again, and each way of writing that, when an allocation fails. */
#include "support/faults.h"

#include <string.h>

static const struct {
    const char *name;
    const char *recipe;
} outputs[] = {
    {"again.vrm", "{\"chains\": [{\"root\": \"Tail_4\"}]}"},
    {"motion.vrma", "{\"chains\": [{\"root\": \"Tail_4\"}]}"},
    {"motion.glb", "{\"chains\": [{\"root\": \"Tail_4\"}], \"bake\": {\"animation_only\": true}}"},
};

static fln_status bake_run(const fln_asset *asset, const fln_recipe *recipe, const char *path)
{
    int32_t run = 0;
    fln_asset_desc contents = {.size = sizeof contents};
    ASSERT_OK(api.asset->describe(asset, &contents, &test_error));
    ASSERT_OK(api.asset->find_clip(asset, "Run", &run, &test_error));
    fln_baked *baked = NULL;
    fln_status status =
        api.bake->bake(contents.clips + run, 1, recipe, NULL, NULL, &baked, &test_error);
    if (status == FLN_OK) {
        status = api.bake->write(asset, (const fln_baked *[]){baked}, 1, path, NULL, &test_error);
    }
    api.bake->release(baked);
    return status;
}

TEST_EACH(test_any_allocation_may_fail, sizeof outputs / sizeof *outputs)
{
    test_heap heap;
    fln_context *context = heap_context(&heap);
    const char *once = scratch_path("once.vrm");
    const char *output = scratch_path(outputs[_i].name);
    fln_asset *asset = NULL;
    fln_recipe *recipes[2] = {NULL};
    for (int i = 0; i < 2; i++) {
        const char *text = outputs[i * _i].recipe;
        ASSERT_OK(api.recipe->parse(context, text, strlen(text), "test", &recipes[i], &test_error));
    }
    ASSERT_OK(api.asset->load(context, source_path("fixtures/dancer.vrm"), NULL, NULL, &asset,
                              &test_error));
    ASSERT_OK(bake_run(asset, recipes[0], once));
    api.asset->release(asset);
    ASSERT_OK(api.asset->load(context, once, NULL, NULL, &asset, &test_error));
    const long held = heap.held;
    for (long allowed = 0; heap.countdown < 0; allowed++) {
        heap.countdown = allowed;
        const fln_status status = bake_run(asset, recipes[1], output);
        ck_assert_msg(status == (heap.countdown >= 0 ? FLN_OK : FLN_ERROR_MEMORY), "%ld: %s",
                      allowed, test_error.message);
        ck_assert_int_eq(heap.held, held);
    }
    api.asset->release(asset);
    api.recipe->release(recipes[0]);
    api.recipe->release(recipes[1]);
    api.context->release(context);
}
