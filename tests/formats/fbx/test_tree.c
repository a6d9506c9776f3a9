/* The reader and writer of the node tree, and their limits. */
#include "base/bounds.h"
#include "formats/fbx/array.h"
#include "formats/fbx/clip.h"
#include "formats/fbx/scenes.h"
#include "formats/fbx/surface_file.h"
#include "formats/fbx/warnings.h"
#include "platform/files.h"

#define ASCII_HEADER "FBXHeaderExtension: {\nFBXVersion: 7400\n}\n"

static void forget_encodings(fbx_node *node)
{
    node->encoded = node->before = (fbx_span){0};
    FBX_EACH_CHILD (child, node) {
        forget_encodings(child);
    }
}

static void assert_written_back(const char *path)
{
    SCRATCH_ARENA(scratch, test_context);
    size_t size;
    const char *bytes = file_bytes(&scratch, path, &size);
    fbx_tree tree;
    ck_assert_msg(fbx_tree_read(&scratch, bytes, size, &tree, &test_error), "%s",
                  test_error.message);
    /* Binary values have one spelling, so encoding them afresh must give the same bytes too. */
    for (int pass = 0; pass < (tree.ascii ? 1 : 2); pass++) {
        SCRATCH_BUFFER(output, test_context);
        ck_assert(fbx_tree_write(&tree, &output, &test_error));
        ck_assert_msg(output.size == size && memcmp(output.data, bytes, size) == 0, "%s", path);
        forget_encodings(&tree.root);
    }
}

static void write_back_public_file(void *count, const char *name)
{
    SCRATCH_ARENA(scratch, test_context);
    const char *extension = strrchr(name, '.');
    if (extension && strcmp(extension, ".fbx") == 0) {
        assert_written_back(asset_path(arena_format(&scratch, "fbx/%s", name)));
        ++*(int *)count;
    }
}

TEST(test_an_unedited_tree_is_written_back_byte_for_byte)
{
    const char *folder = asset_path("fbx");
    assert_written_back(source_path("fixtures/dancer.fbx"));
    if (folder) {
        int count = 0;
        folder_visit(folder, write_back_public_file, &count);
        ck_assert_int_gt(count, 0);
    }
}

/* All that the importer does but for assimp's part. */
static bool evaluate(const char *bytes, size_t size)
{
    SCRATCH_ARENA(scratch, test_context);
    SCRATCH_BUFFER(warnings, test_context);
    SCRATCH_BUFFER(surfaces, test_context);
    fbx_scene scene;
    fbx_rig rig;
    imported_scene imported = {0};
    /* A copy of the exact size lets a sanitizer see a read past the end. */
    char *copy = memory_allocate(test_context, size, 1);
    memcpy(copy, bytes, size);
    const bool evaluated = fbx_scene_read(&scratch, copy, size, &scene, &test_error) &&
                           fbx_rig_read(&scratch, &scene, &rig, &imported, &test_error) &&
                           fbx_clips_read(&scratch, &rig, &imported, &test_error) &&
                           fbx_find_warnings(&scene, &warnings, &test_error) &&
                           fbx_write_surfaces(&scene, &surfaces, &test_error);
    memory_free(test_context, copy);
    return evaluated;
}

static void assert_refused(const char *bytes, size_t size, fln_status status, const char *words)
{
    ck_assert_msg(!evaluate(bytes, size), "%zu bytes were accepted", size);
    ASSERT_CONTAINS(test_error.message, words);
    ck_assert_int_eq(test_error.code, status);
}

static const char *small_ascii_file(void)
{
    test_scene scene = scene_start("");
    const int node = scene_model(&scene, "Node", 0, P("Lcl Translation", "1,2.5e0,3"));
    scene_ramp(&scene, scene_layer(&scene, scene_take(&scene, "Take", 0, 1), ""), node,
               "Lcl Rotation", (double[]){0, 0, 0}, (double[]){1, 2, 3});
    return scene_save(&scene, "small.fbx");
}

TEST_EACH(test_a_file_cut_off_anywhere_says_so, 2)
{
    enum { BINARY_FOOTER = 200, LAST_NEWLINE = 1 };
    SCRATCH_ARENA(scratch, test_context);
    size_t size;
    const char *bytes =
        file_bytes(&scratch, _i ? source_path("fixtures/dancer.fbx") : small_ascii_file(), &size);
    const size_t whole = size - (_i ? BINARY_FOOTER : LAST_NEWLINE);
    for (size_t cut = 1; cut < whole; cut += cut < 4000 ? 1 : 9973) {
        assert_refused(bytes, cut, FLN_ERROR_FORMAT, "cut off");
    }
}

TEST(test_fbx_6_is_refused_with_the_way_out)
{
    static const char ascii[] = "FBXHeaderExtension: {\nFBXVersion: 6100\n}\n";
    static const char binary[] = "Kaydara FBX Binary  \0\x1A\0\xD4\x17\0\0";
    assert_refused(ascii, sizeof ascii - 1, FLN_ERROR_UNSUPPORTED, "FBX 6.1");
    assert_refused(binary, sizeof binary - 1, FLN_ERROR_UNSUPPORTED, "FBX Converter");
}

TEST(test_nesting_has_a_limit)
{
    SCRATCH_BUFFER(text, test_context);
    buffer_text(&text, ASCII_HEADER);
    for (int i = 0; i < 100000; i++) {
        buffer_text(&text, "A: {\n");
    }
    assert_refused(text.data, text.size, FLN_ERROR_LIMIT, "64 levels");
}

TEST(test_an_array_cannot_claim_more_than_it_holds)
{
    static const char text[] = ASCII_HEADER "A: *4000000000 {\na: 1,2\n}\nB: 1\n";
    assert_refused(text, sizeof text - 1, FLN_ERROR_FORMAT, "as many numbers");
}

static fbx_node *first_packed_curve(const fbx_tree *tree)
{
    FBX_EACH_CHILD (node, fbx_child(&tree->root, "Objects")) {
        fbx_node *times = fbx_child(node, "KeyTime");
        if (times && times->values->compressed) {
            return times;
        }
    }
    return NULL;
}

TEST_EACH(test_a_compressed_array_is_checked, 3)
{
    static const struct {
        size_t offset; /* from its type code */
        char flipped_bits;
        fln_status status;
        const char *words;
    } damage[] = {{4, 0x40, FLN_ERROR_LIMIT, "inflate past the limit"},
                  {3, 0x40, FLN_ERROR_FORMAT, "not as long as it says"},
                  {40, 0x01, FLN_ERROR_FORMAT, "KeyTime is damaged"}};
    SCRATCH_ARENA(scratch, test_context);
    size_t size;
    const char *bytes = file_bytes(&scratch, source_path("fixtures/dancer.fbx"), &size);
    fbx_tree tree;
    ck_assert(fbx_tree_read(&scratch, bytes, size, &tree, &test_error));
    char *damaged = (char *)first_packed_curve(&tree)->encoded.bytes + damage[_i].offset;
    *damaged ^= damage[_i].flipped_bits;
    assert_refused(bytes, size, damage[_i].status, damage[_i].words);
}

static void assert_scene_refused(test_scene *scene, fln_status status, const char *words)
{
    SCRATCH_ARENA(scratch, test_context);
    size_t size;
    const char *bytes = file_bytes(&scratch, scene_save(scene, "scene.fbx"), &size);
    assert_refused(bytes, size, status, words);
}

TEST(test_a_loop_of_parents_is_refused)
{
    test_scene scene = scene_start("");
    const int first = scene_model(&scene, "Egg", -1, "");
    scene_link(&scene, first, scene_model(&scene, "Hen", first, ""), NULL);
    assert_scene_refused(&scene, FLN_ERROR_FORMAT, "\"Egg\" form a loop");
}

TEST_EACH(test_a_take_has_limits_on_length_and_layers, 2)
{
    test_scene scene = scene_start("");
    const int take = scene_take(&scene, "Take", 0, _i ? 1 : LIMIT_DURATION_SECONDS + 1);
    for (uint32_t i = 0; i <= LIMIT_FBX_LAYERS * (uint32_t)_i; i++) {
        scene_layer(&scene, take, "");
    }
    assert_scene_refused(&scene, FLN_ERROR_LIMIT, _i ? "257 layers" : "set its time span");
}

TEST(test_a_key_that_is_no_number_names_its_take_and_node)
{
    test_scene scene = scene_start("");
    const int node = scene_model(&scene, "Tail", 0, "");
    scene_ramp(&scene, scene_layer(&scene, scene_take(&scene, "Run", 0, 1), ""), node,
               "Lcl Rotation", (double[]){0, 0, 0}, (double[]){__builtin_nan(""), 0, 0});
    assert_scene_refused(&scene, FLN_ERROR_FORMAT, "take \"Run\", Lcl Rotation of \"Tail\": key 2");
}
