/* Picks the target that --target=NAME asks for; libFuzzer leaves such options alone. */
#include "fuzz.h"

#include "abi/entry.h"
#include "base/text.h"

#include <string.h>

typedef void (*target)(const char *bytes, size_t size);

static const struct {
    const char *option;
    target run;
} targets[] = {
    {"--target=blob", fuzz_blob},   {"--target=bone_map", fuzz_bone_map},
    {"--target=fbx", fuzz_model},   {"--target=gltf", fuzz_model},
    {"--target=json", fuzz_json},   {"--target=manifest", fuzz_manifest},
    {"--target=pmx", fuzz_model},   {"--target=recipe", fuzz_recipe},
    {"--target=state", fuzz_state}, {"--target=vrm", fuzz_vrm},
};

const fln_api api = {.asset = &asset_api,
                     .bake = &bake_api,
                     .bone_map = &bone_map_api,
                     .clip = &clip_api,
                     .context = &context_api,
                     .edit = &edit_api,
                     .particles = &particles_api,
                     .recipe = &recipe_api,
                     .setup = &setup_api,
                     .solver = &solver_api};
fln_context *fuzz_context;
fln_error fuzz_error;
static target chosen;

bool accepted(fln_status status)
{
    EXPECT(status == FLN_OK || (status == fuzz_error.code && fuzz_error.message[0]));
    for (const char *at = fuzz_error.message; *at; at += utf8_length(at)) {
        EXPECT(utf8_length(at) > 0);
    }
    return status == FLN_OK;
}

static int32_t count_report(void *user, const char *stage, double fraction)
{
    (void)stage;
    EXPECT(fraction >= 0 && fraction <= 1);
    return --*(int *)user < 0;
}

const fln_progress *impatient(int most_reports)
{
    static int reports;
    static const fln_progress progress = {count_report, &reports};
    reports = most_reports;
    return &progress;
}

static void *allocate(void *user, uint64_t size)
{
    (void)user;
    void *block = NULL;
    return size <= LARGEST_BLOCK && posix_memalign(&block, MEMORY_ALIGNMENT, size) == 0 ? block
                                                                                        : NULL;
}

static void deallocate(void *user, void *block)
{
    (void)user;
    free(block);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    for (int i = 1; i < *count; i++) {
        for (size_t k = 0; k < COUNT_OF(targets); k++) {
            chosen = strcmp((*arguments)[i], targets[k].option) == 0 ? targets[k].run : chosen;
        }
    }
    const fln_context_desc desc = {
        .size = sizeof desc, .threads = 1, .allocate = allocate, .deallocate = deallocate};
    EXPECT(chosen && accepted(api.context->create(&desc, &fuzz_context, &fuzz_error)));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_error = (fln_error){0};
    chosen((const char *)bytes, size);
    return 0;
}
