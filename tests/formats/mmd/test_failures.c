/* Loading and playing MMD files leaves nothing behind when memory runs out or the host cancels. */
#include "support/faults.h"

#include <stdio.h>

static void put(FILE *file, const void *bytes, size_t size)
{
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
}

#define PUT(file, type, ...) put(file, (const type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

/* The centre sinks for five frames, and the left leg's IK is switched off. Names are Shift JIS. */
static const char *write_squat(void)
{
    const char *path = scratch_path("squat.vmd");
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    put(file, (const char[50]){"Vocaloid Motion Data 0002"}, 50);
    PUT(file, uint32_t, 2);
    for (uint32_t frame = 0; frame <= 5; frame += 5) {
        put(file, (const char[15]){"\x83\x5A\x83\x93\x83\x5E\x81\x5B"}, 15);
        PUT(file, uint32_t, frame);
        PUT(file, float, 0, -0.5F * (float)frame, 0, 0, 0, 0, 1);
        put(file, (const char[64]){0}, 64);
    }
    PUT(file, uint32_t, 0, 0, 0, 0, 1, 3);
    PUT(file, char, 1);
    PUT(file, uint32_t, 1);
    put(file, (const char[21]){"\x8D\xB6\x91\xAB\x82\x68\x82\x6A"}, 21);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

typedef struct dance {
    const char *path;
    fln_asset *model;
    fln_asset *motion;
    fln_recipe *recipe;
} dance;

static fln_status load_motion(const dance *files, const fln_progress *progress)
{
    fln_asset *motion = NULL;
    const fln_status status =
        api.asset->load(test_context, files->path, NULL, progress, &motion, &test_error);
    api.asset->release(motion);
    return status;
}

static fln_status play_and_bake(const dance *files, const fln_progress *progress)
{
    fln_clip *clip = NULL;
    fln_baked *baked = NULL;
    fln_status status = api.setup->retarget(files->motion, 0, files->model, NULL, progress, &clip,
                                            NULL, &test_error);
    if (status == FLN_OK) {
        status = api.bake->bake((const fln_clip *const *)&clip, 1, files->recipe, NULL, progress,
                                &baked, &test_error);
    }
    api.bake->release(baked);
    api.clip->release(clip);
    return status;
}

TEST_EACH(test_each_allocation_may_fail_and_each_progress_call_cancel, 4)
{
    static test_heap heap;
    const bool cancels = _i % 2;
    api.context->release(test_context);
    test_context = heap_context(&heap);
    /* Other bones inherit the turn of this one, and so follow its swing. */
    dance files = {write_squat(),
                   .recipe = test_recipe("{\"chains\": [{\"root\": \"左ひざ\"}],"
                                         " \"bake\": {\"loop\": \"off\", \"warm_up\": 0}}")};
    ASSERT_OK(api.asset->load(test_context, source_path("fixtures/robed/robed.pmx"), NULL, NULL,
                              &files.model, &test_error));
    ASSERT_OK(api.asset->load(test_context, files.path, NULL, NULL, &files.motion, &test_error));
    const long before = heap.held;
    long calls_left = NEVER;
    const fln_progress progress = cancelling_progress(&calls_left);
    long turn = 0;
    for (;; turn++) {
        calls_left = cancels ? turn : NEVER;
        heap.countdown = cancels ? NEVER : turn;
        const fln_status status = (_i < 2 ? load_motion : play_and_bake)(&files, &progress);
        ck_assert_int_eq(heap.held, before);
        if (calls_left >= 0 || heap.countdown >= 0) {
            ASSERT_OK(status);
            break;
        }
        ck_assert_int_eq(status, cancels ? FLN_ERROR_CANCELLED : FLN_ERROR_MEMORY);
    }
    ck_assert_int_gt(turn, 1);
    api.asset->release(files.motion);
    api.asset->release(files.model);
    api.recipe->release(files.recipe);
}
