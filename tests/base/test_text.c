#include "support/test.h"

#include "base/encoding.h"
#include "base/json.h"
#include "base/text.h"

static const struct {
    const char *pattern, *text;
    bool matches;
} patterns[] = {
    {"Skirt_*_1", "Skirt_Front_1", true},
    {"Skirt_*_1", "Skirt_Front_12", false},
    {"*a*a*b", "aaaaaaaaaaaaaaaa", false},
    {"髪?", "髪左", true},
    {"?", "", false},
    {"*", "", true},
};

TEST_EACH(test_patterns_match_whole_names_by_character, COUNT_OF(patterns))
{
    ck_assert(text_matches(patterns[_i].pattern, patterns[_i].text) == patterns[_i].matches);
}

static const char *nearest_to(const char *wanted)
{
    static const char *const names[] = {"Hips", "Tail", "Tail_Base", "stiffness"};
    suggestion nearest = {.wanted = wanted};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        suggestion_offer(&nearest, names[i]);
    }
    return nearest.best ? nearest.best : "nothing";
}

TEST(test_a_slip_is_suggested_and_a_stranger_is_not)
{
    ck_assert_str_eq(nearest_to("Tial"), "Tail");
    ck_assert_str_eq(nearest_to("tail_base"), "Tail_Base");
    ck_assert_str_eq(nearest_to("Ｔａｉｌ"), "Tail");
    ck_assert_str_eq(nearest_to("stifness"), "stiffness");
    ck_assert_str_eq(nearest_to("Umbrella"), "nothing");
}

TEST(test_only_invalid_utf8_is_mended)
{
    char text[] = "尻尾 \xC0\x80 \xED\xA0\x80 \xE5\xB0";
    utf8_mend(text);
    ck_assert_str_eq(text, "尻尾 ?? ??? ??");
}

#define SAVED(text) text, sizeof(text) - 1

static const struct {
    const char *bytes;
    size_t size;
} saved_forms[] = {
    {SAVED("\xEF\xBB\xBF[\"é//\"]")},
    {SAVED("// note\r\n[ /* \" */ \"é//\",\r\n]\r\n")},
    {SAVED("\xFF\xFE[\0\"\0\xE9\0/\0/\0\"\0]\0")},
    {SAVED("\xFE\xFF\0[\0\"\0\xE9\0/\0/\0\"\0]")},
};

TEST_EACH(test_json_reads_alike_however_it_was_saved, COUNT_OF(saved_forms))
{
    json_t *list = json_read_lenient(test_context, saved_forms[_i].bytes, saved_forms[_i].size,
                                     "a.json", &test_error);
    ck_assert_msg(json_array_size(list) == 1, "%s", test_error.message);
    ck_assert_str_eq(json_string_value(json_array_get(list, 0)), "é//");
    json_decref(list);
}

TEST(test_utf16_with_no_mark_is_named_as_the_cause)
{
    ck_assert_ptr_null(json_read_lenient(test_context, SAVED("[\0]\0"), "a.json", &test_error));
    ASSERT_CONTAINS(test_error.message, "UTF-16 with no byte order mark");
}

TEST(test_utf16_pairs_are_joined_and_a_lone_half_is_not_utf8)
{
    SCRATCH_ARENA(memory, test_context);
    const decoded_text text =
        text_from_bytes(&memory, SAVED("\xFE\xFF\xD8\x3D\xDE\x00\xDC\x00\x00z\xD8\x00"));
    char *mended = text_copy(&memory, text.bytes + text.mark_size);
    ck_assert_str_eq(mended, "\U0001F600?\?\?z?\?\?");
}

static const char *const broken_forms[][2] = {
    {"/* a\n b */ {\n\"a\": oops}", "a.json: line 3"},
    {"{\"a\": 1, \"a\": 2}", "duplicate"},
    {"{\"a\": [1,", "cut off"},
    {"[,]", "not valid JSON"},
    {" // nothing\n", "empty"},
    {"[\"\xE9\"]", "UTF-8"},
    {"[\"clips\\walk.fbx\"]", "in a path, write /"},
    {"{\u201Ca\u201D: 1}", "straight quotes"},
    {"{'a': 1}", "double quotes"},
    {"[1,\u00A02]", "no-break space"},
    {"{\u3000}", "full-width space"},
    {"[\"\\u0000\"]", "take it out"},
};

TEST_EACH(test_broken_json_is_explained, COUNT_OF(broken_forms))
{
    const char *text = broken_forms[_i][0];
    ck_assert_ptr_null(json_read_lenient(test_context, text, strlen(text), "a.json", &test_error));
    ASSERT_CONTAINS(test_error.message, broken_forms[_i][1]);
}

TEST(test_floats_are_written_with_the_fewest_digits)
{
    SCRATCH_BUFFER(text, test_context);
    json_t *list = json_from_floats((float[]){0.1F, -9.81F, 60, 1.0F / 3}, 4);
    json_write(&text, list, JSON_ONE_LINE);
    ASSERT_CONTAINS(text.data, "[0.1, -9.81, 60, 0.33333334]");
    json_decref(list);
}
