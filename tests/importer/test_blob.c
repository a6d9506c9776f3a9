#include "support/test.h"

#include "importer/blob.h"
#include "importer/load.h"
#include "model/bake_history.h"
#include "model/transform.h"

#include <stdlib.h>

static void write_small_scene(buffer *bytes)
{
    const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const fln_track track = {
        .bone = 1, .width = 3, .key_count = 2, .times = (double[]){0, 1}, .values = corners};
    fln_mesh mesh = {.name = "Mesh",
                     .vertex_count = 3,
                     .triangle_count = 1,
                     .joint_count = 1,
                     .influence_count = 1,
                     .morph_count = 1,
                     .positions = corners,
                     .indices = (uint32_t[]){0, 1, 2},
                     .joint_bones = (int32_t[]){1},
                     .inverse_binds = (float[16]){1},
                     .joints = (uint32_t[3]){0},
                     .weights = (float[]){1, 1, 1},
                     .morph_positions = corners};
    const imported_scene scene = {
        .bone_count = 2,
        .mesh_count = 1,
        .material_count = 1,
        .texture_count = 1,
        .clip_count = 1,
        .names = (const char *[]){"Hips", "Tail"},
        .parents = (int32_t[]){FLN_NONE, 0},
        .rest = (fln_transform[]){TRANSFORM_IDENTITY, TRANSFORM_IDENTITY},
        .bone_nodes = (int32_t[]){0, 1},
        .meshes = &mesh,
        .materials = &(fln_material){.name = "Fur"},
        .textures = &(fln_texture){.bytes = (const uint8_t *)"PNG", .byte_count = 3},
        .clips = &(fln_clip_desc){.name = "Wag", .track_count = 1, .tracks = &track, .duration = 1},
        .baked = &(baked_record){(uint8_t[]){BONE_NOT_BAKED, BONE_BAKED}, {.fps = 24}}};
    blob_write_scene(bytes, &scene);
}

/* From a block of exactly that size, so that a sanitizer sees any read past it. */
static fln_asset *read_asset(const char *bytes, size_t size)
{
    source_file *source = object_create(test_context, sizeof *source, &test_error);
    char *copy = memcpy(malloc(size ? size : 1), bytes, size);
    source->path = "small.glb";
    test_error = (fln_error){0};
    fln_asset *asset = asset_from_blob(source, copy, size, &test_error);
    ck_assert((asset == NULL) == (test_error.code != FLN_OK));
    free(copy);
    object_release(source);
    return asset;
}

TEST(test_a_scene_comes_back_as_it_was_sent)
{
    SCRATCH_BUFFER(bytes, test_context);
    write_small_scene(&bytes);
    fln_asset *asset = read_asset(bytes.data, bytes.size);
    ck_assert_msg(asset, "%s", test_error.message);
    ck_assert_str_eq(asset->rig->names[1], "Tail");
    ck_assert_float_eq(asset->meshes[0].morph_positions[7], 1);
    ck_assert_float_eq(asset->clips[0]->tracks[0].values[3], 1);
    ck_assert_int_eq(clip_bone_state(asset->clips[0], 0), BONE_NOT_BAKED);
    ck_assert_int_eq(clip_bone_state(asset->clips[0], 1), BONE_BAKED);
    ck_assert_double_eq(asset->clips[0]->unbaked->fps, 24);
    object_release(asset);
}

TEST(test_a_blob_cut_anywhere_is_refused)
{
    SCRATCH_BUFFER(bytes, test_context);
    write_small_scene(&bytes);
    for (size_t size = 0; size < bytes.size; size++) {
        ck_assert_ptr_null(read_asset(bytes.data, size));
        ck_assert_int_eq(test_error.code, FLN_ERROR_IMPORTER);
    }
}

TEST(test_a_blob_with_any_byte_changed_is_refused_or_safe_to_pose)
{
    SCRATCH_BUFFER(bytes, test_context);
    write_small_scene(&bytes);
    size_t refused = 0;
    for (size_t bit = 0; bit < 8 * bytes.size; bit++) {
        ((uint8_t *)bytes.data)[bit / 8] ^= (uint8_t)(1U << bit % 8);
        fln_asset *asset = read_asset(bytes.data, bytes.size);
        ((uint8_t *)bytes.data)[bit / 8] ^= (uint8_t)(1U << bit % 8);
        float positions[9];
        if (asset) {
            ASSERT_OK(
                api.asset->deform(asset, 0, asset->clips[0], 0.5, positions, NULL, &test_error));
        }
        refused += !asset;
        object_release(asset);
    }
    ck_assert_uint_gt(refused, bytes.size);
}
