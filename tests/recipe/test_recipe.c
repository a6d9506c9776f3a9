#include "support/test.h"

#include "recipe/recipe.h"

#include <jansson.h>

#define TAIL(settings) "{\"chains\": [{\"root\": \"Tail\"" settings "}]}"

static void assert_in_force(const fln_recipe *recipe, const char *pointer, const char *expected)
{
    fln_blob *blob = NULL;
    ASSERT_OK(api.recipe->get(recipe, pointer, &blob, &test_error));
    const char *text = api.context->blob_data(blob);
    const size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL;
    json_t *found = json_loads(text, flags, NULL);
    json_t *wanted = json_loads(expected, flags, NULL);
    ck_assert_msg(json_equal(found, wanted), "%s is %s, not %s", pointer, text, expected);
    json_decref(found);
    json_decref(wanted);
    api.context->blob_release(blob);
}

static void edit(fln_recipe **recipe, const char *pointer, const char *value)
{
    fln_recipe *edited = NULL;
    ASSERT_OK(api.recipe->edit(*recipe, pointer, value, &edited, &test_error));
    api.recipe->release(*recipe);
    *recipe = edited;
}

TEST(test_a_bare_chain_has_the_documented_defaults)
{
    fln_recipe *recipe = test_recipe(TAIL(""));
    assert_in_force(recipe, "/version", "1");
    assert_in_force(recipe, "/chains/0/damping", "0.1");
    assert_in_force(recipe, "/chains/0/stiffness", "0.05");
    assert_in_force(recipe, "/chains/0/gravity", "[0, 0, 0]");
    assert_in_force(recipe, "/chains/0/limit_angle", "0");
    assert_in_force(recipe, "/chains/0/tip_length", "0");
    assert_in_force(recipe, "/chains/0/weight", "1");
    api.recipe->release(recipe);
}

TEST(test_a_curve_scales_its_value_within_the_keys_range)
{
    fln_recipe *recipe =
        test_recipe(TAIL(", \"damping\": {\"value\": 0.4, \"curve\": [[0.2, 1], [0.6, 4]]}"));
    const curved *damping = &recipe->settings.chains.items[0].damping;
    ck_assert_float_eq_tol(curved_at(damping, 0), 0.4F, 1e-6F);
    ck_assert_float_eq_tol(curved_at(damping, 0.3F), 0.7F, 1e-6F);
    ck_assert_float_eq(curved_at(damping, 1), 1);
    api.recipe->release(recipe);
}

static const struct {
    const char *json, *path, *words;
} mistakes[] = {
    {TAIL(", \"dampng\": 1"), "/chains/0/dampng", "did you mean \"damping\"?"},
    {TAIL(", \"damping\": 2"), "/chains/0/damping", "from 0 to 1"},
    {TAIL(", \"damping\": \"0.2\""), "/chains/0/damping", "not the text \"0.2\""},
    {TAIL(", \"gravity\": [0, 1]"), "/chains/0/gravity", "[x, y, z]"},
    {TAIL(", \"radius\": {\"curve\": [[1, 1], [0, 1]]}"), "/chains/0/radius/curve/1", "rising"},
    {"{\"chains\": [{}]}", "/chains/0/root", "required"},
    {"{\"chains\": {}}", "/chains", "a list"},
    {"{\"colliders\": [{\"shape\": \"capsul\"}]}", "/colliders/0/shape", "mean \"capsule\"?"},
    {"{\"version\": 2, \"novelty\": 1}", "/version", "newer Flounce"},
    {"{\"clips\": [{\"name\": \"Run\", \"set\": {\"/wnd\": 1}}]}", "/clips/0/set", "\"wind\""},
};

TEST_EACH(test_a_mistake_is_named_by_file_and_path, COUNT_OF(mistakes))
{
    const char *json = mistakes[_i].json;
    fln_recipe *recipe = NULL;
    ASSERT_FAILS(
        api.recipe->parse(test_context, json, strlen(json), "hair.json", &recipe, &test_error),
        FLN_ERROR_RECIPE, mistakes[_i].words);
    ASSERT_CONTAINS(test_error.message, "hair.json: /");
    ASSERT_CONTAINS(test_error.message, mistakes[_i].path);
    ck_assert_str_eq(test_error.path, mistakes[_i].path);
}

TEST(test_edits_add_change_and_remove)
{
    fln_recipe *recipe = test_recipe("{}");
    edit(&recipe, "/chains/-", "{\"root\": \"Tail\"}");
    edit(&recipe, "/chains/-/root", "髪");
    edit(&recipe, "/chains/*/damping", "0.3");
    edit(&recipe, "/chains/1/damping/curve", "[[0, 1], [1, 0]]");
    edit(&recipe, "/chains/1/gravity/1", "-2");
    edit(&recipe, "/chains/0/damping", NULL);
    assert_in_force(recipe, "/chains/0/damping", "0.1");
    assert_in_force(recipe, "/chains/1/root", "\"髪\"");
    assert_in_force(recipe, "/chains/1/damping", "{\"value\": 0.3, \"curve\": [[0, 1], [1, 0]]}");
    assert_in_force(recipe, "/chains/1/gravity", "[0, -2, 0]");
    api.recipe->release(recipe);
}

TEST(test_a_bad_edit_changes_nothing)
{
    fln_recipe *recipe = test_recipe(TAIL(""));
    fln_recipe *edited = NULL;
    ASSERT_FAILS(api.recipe->edit(recipe, "/chains/5/damping", "1", &edited, &test_error),
                 FLN_ERROR_RECIPE, "list of 1");
    ASSERT_FAILS(api.recipe->edit(recipe, "chains.0.damping", "1", &edited, &test_error),
                 FLN_ERROR_RECIPE, "/chains/0/damping");
    ASSERT_FAILS(api.recipe->edit(recipe, "/chains/0/damping", "7", &edited, &test_error),
                 FLN_ERROR_RECIPE, "out of range");
    ck_assert_ptr_null(edited);
    assert_in_force(recipe, "/chains/0/damping", "0.1");
    api.recipe->release(recipe);
}

TEST(test_overrides_apply_in_order_to_the_clips_that_they_name)
{
    static const char *const expected[][2] = {{"Idle", "0.1"}, {"Run", "0.2"}, {"RunFast", "0.3"}};
    fln_recipe *recipe = test_recipe(TAIL(""));
    edit(&recipe, "/clips/-", "{\"name\": \"Run*\", \"set\": {\"/chains/*/damping\": 0.2}}");
    edit(&recipe, "/clips/-", "{\"name\": \"*Fast\", \"set\": {\"/chains/0/damping\": 0.3}}");
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        fln_recipe *for_clip = NULL;
        ASSERT_OK(api.recipe->for_clip(recipe, expected[i][0], &for_clip, &test_error));
        assert_in_force(for_clip, "/chains/0/damping", expected[i][1]);
        api.recipe->release(for_clip);
    }
    api.recipe->release(recipe);
}

TEST(test_a_recipe_is_written_as_strict_json_with_only_what_was_set)
{
    fln_recipe *recipe = test_recipe("// mine\n" TAIL(", \"damping\": 0.25,"));
    fln_blob *blob = NULL;
    ASSERT_OK(api.recipe->to_json(recipe, &blob, &test_error));
    json_t *found = json_loads(api.context->blob_data(blob), 0, NULL);
    json_t *wanted = json_loads(TAIL(", \"damping\": 0.25"), 0, NULL);
    ck_assert(json_equal(found, wanted));
    json_decref(found);
    json_decref(wanted);
    api.context->blob_release(blob);
    api.recipe->release(recipe);
}
