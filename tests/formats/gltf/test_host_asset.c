/* Writing an asset that a host made, and failing at any point of loading or writing. */
#include "support/faults.h"

#include "formats/gltf/write.h"
#include "formats/images/image.h"
#include "importer/load.h"
#include "model/transform.h"

#include <unistd.h>

enum { SIDE = 150 };

static uint8_t pixels[4 * SIDE * SIDE];

/* A textured triangle on two top-level bones, one of them bound twice, with a morph and a clip
 * whose keys lie outside it. */
static fln_asset *make_asset(fln_context *context)
{
    const fln_transform rest[] = {TRANSFORM_IDENTITY, {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const float binds[3][16] = {{1, [5] = 1, [10] = 1, [15] = 1},
                                {1, [5] = 1, [10] = 1, [15] = 1},
                                {1, [5] = 1, [10] = 1, [14] = 2, [15] = 1}};
    const fln_track tracks[] = {
        {sizeof *tracks, 1, FLN_CHANNEL_TRANSLATION, 0, 3, 2, (double[]){-1, 3}, corners},
        {sizeof *tracks, 0, FLN_CHANNEL_MORPH, 0, 1, 2, (double[]){0.5, 1}, (float[]){0, 1}}};
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = (uint8_t)(i * 7 / 3);
    }
    fln_rig *rig =
        rig_create(context,
                   &(fln_rig_desc){sizeof(fln_rig_desc), 2, "rig", (const char *[]){"A", "B"},
                                   (int32_t[]){-1, -1}, rest},
                   &test_error);
    const fln_clip_desc motion = {sizeof motion, 2, "Move", tracks, 2};
    const fln_clip *clip = rig ? clip_create(rig, &motion, &test_error) : NULL;
    const fln_mesh mesh = {.size = sizeof mesh,
                           .vertex_count = 3,
                           .triangle_count = 1,
                           .joint_count = 3,
                           .influence_count = 1,
                           .morph_count = 1,
                           .positions = corners,
                           .indices = (uint32_t[]){0, 1, 2},
                           .joint_bones = (int32_t[]){0, 1, 1},
                           .inverse_binds = binds[0],
                           .joints = (uint32_t[]){0, 1, 2},
                           .weights = (float[]){1, 1, 1},
                           .morph_positions = corners};
    const fln_material material = {sizeof material,
                                   FLN_MATERIAL_UNLIT | FLN_MATERIAL_TWO_SIDED,
                                   "Glow",
                                   {0.5F, 0.25F, 1, 1},
                                   {4, 2, 0},
                                   0,
                                   1,
                                   0.25F,
                                   0,
                                   FLN_NONE};
    const fln_texture texture = {
        sizeof texture, SIDE,   SIDE,         FLN_TEXTURE_CLAMP_U | FLN_TEXTURE_NEAREST,
        "Noise",        pixels, sizeof pixels};
    const fln_asset_desc desc = {sizeof desc, 1,     1,         1,        1,    0,
                                 rig,         &mesh, &material, &texture, &clip};
    fln_asset *asset = clip ? asset_create(&desc, NULL, &test_error) : NULL;
    object_release(clip);
    object_release(rig);
    return asset;
}

static fln_asset *written_and_loaded(const fln_asset *asset, const char *path,
                                     const fln_progress *progress)
{
    const baked_clip baked = {asset->clips[0], asset->clips[0]};
    return gltf_write_asset(asset, &baked, 1, path, progress, &test_error)
               ? asset_load(asset->base.context, path, NULL, progress, &test_error)
               : NULL;
}

TEST(test_a_host_s_asset_comes_back_with_its_motion_and_look)
{
    fln_asset *made = make_asset(test_context);
    fln_asset *read = written_and_loaded(made, scratch_path("host.glb"), NULL);
    ck_assert_msg(read, "%s", test_error.message);
    ck_assert_uint_eq(read->clip_count, 1);
    ck_assert(read->clips[0]->start == 0 && read->clips[0]->duration == 2);
    const float expected[9] = {0, 0, 0, 2.5F, 0, 0, 0.5F, 2, 2};
    float positions[9];
    ASSERT_OK(api.asset->deform(read, 0, read->clips[0], 1, positions, NULL, &test_error));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ck_assert_float_eq_tol(positions[i], expected[i], 1e-6F);
    }
    const fln_material *material = &read->materials[read->meshes[0].material];
    ck_assert_uint_eq(material->flags, made->materials->flags);
    ck_assert(material->color[1] == 0.25F && material->emission[0] == 4 &&
              material->alpha_cutoff == 0.25F);
    const fln_texture *texture = &read->textures[material->texture];
    SCRATCH_ARENA(scratch, test_context);
    image picture;
    ck_assert_uint_eq(texture->flags, made->textures->flags);
    ck_assert(image_decode(&scratch, texture->bytes, texture->byte_count, &picture, &test_error));
    ck_assert_mem_eq(picture.pixels, pixels, sizeof pixels);
    object_release(read);
    object_release(made);
}

/* Converts, loads, patches and loads again. */
static bool go_round(fln_context *context, const fln_progress *progress)
{
    test_error = (fln_error){0};
    fln_asset *made = make_asset(context);
    fln_asset *first = made ? written_and_loaded(made, scratch_path("a.glb"), progress) : NULL;
    fln_asset *second = first ? written_and_loaded(first, scratch_path("b.gltf"), progress) : NULL;
    object_release(made);
    object_release(first);
    object_release(second);
    return second != NULL;
}

TEST(test_any_allocation_may_fail)
{
    test_heap heap;
    fln_context *context = heap_context(&heap);
    const long held = heap.held;
    for (long allowed = 0; heap.countdown < 0; allowed++) {
        heap.countdown = allowed;
        const bool done = go_round(context, NULL);
        ck_assert_msg(done ? heap.countdown >= 0 : test_error.code == FLN_ERROR_MEMORY, "%ld: %s",
                      allowed, test_error.message);
        ck_assert_int_eq(heap.held, held);
    }
    api.context->release(context);
}

TEST(test_any_progress_call_may_cancel)
{
    long countdown = NEVER;
    const fln_progress progress = cancelling_progress(&countdown);
    for (long allowed = 0; countdown < 0; allowed++) {
        countdown = allowed;
        const bool done = go_round(test_context, &progress);
        ck_assert(done ? countdown >= 0 : test_error.code == FLN_ERROR_CANCELLED);
        ck_assert(allowed > 0 || access(scratch_path("a.glb"), F_OK) != 0);
    }
}
