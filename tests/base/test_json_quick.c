#include "support/test.h"

#include "base/json.h"

#include <stdlib.h>

static const char SAMPLE[] =
    "{\"a\":[0,-12,1.5,-0.25,1e-3,true,null,{},[],\"x\",\"x\",0],\n"
    "\"t\":[{\"target\":{\"n\":1}},{\"target\":{\"n\":1}},{\"target\":{\"n\":\"}\"}},"
    "{\"target\":{\"n\":\"}x\"}},{\"target\":{\"n\":{},\"m\":1}},{\"target\":{\"n\":{},\"m\":2}}],"
    " \"b\" : {\"c\":\"\\\"\\u00e9\\u0000\xC3\xA9\",\"d\":9007199254740993}}";

static void check_against_jansson(const char *text, size_t size)
{
    char *exact = memcpy(malloc(size ? size : 1), text, size);
    json_error_t fault;
    json_t *ours = json_read_quickly(exact, size, NULL, &fault);
    json_t *theirs = json_loadb(exact, size, JSON_ALLOW_NUL, &fault);
    if (ours != theirs && !json_equal(ours, theirs)) {
        ck_abort_msg("they differ on %.*s", (int)size, text);
    }
    json_decref(ours);
    json_decref(theirs);
    ours = json_read_strict(exact, size, &fault);
    theirs = json_loadb(exact, size, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &fault);
    if (ours != theirs && !json_equal(ours, theirs)) {
        ck_abort_msg("the strict readers differ on %.*s", (int)size, text);
    }
    json_decref(ours);
    json_decref(theirs);
    free(exact);
}

/* With no \u0000, which sends the whole text to jansson. */
static const char SCALARS[sizeof SAMPLE] =
    "{\"\\t\xE5\xB0\xBB\":[\"\\ud83d\\udE00\\u07ff\\uFFFF\\/\\\\\xF0\x9F\x98\x80\",false,-0,1E+308,"
    "-2.5e-320,9223372036854775807,-9223372036854775808,"
    "0.12345678901234567890123456789012345678901234567890123456789012345]}";

TEST_EACH(test_it_agrees_with_jansson_with_any_byte_changed_or_cut, 2)
{
    const char *sample = _i == 0 ? SAMPLE : SCALARS;
    const size_t size = strlen(sample);
    for (size_t place = 0; place <= size; place++) {
        char text[sizeof SAMPLE];
        memcpy(text, sample, sizeof text);
        check_against_jansson(text, place);
        for (int byte = 1; byte < 256; byte++) {
            text[place] = (char)byte;
            check_against_jansson(text, size);
        }
    }
}

TEST(test_compact_text_reads_back_as_the_same_values)
{
    SCRATCH_BUFFER(text, test_context);
    json_t *given = json_loads(SAMPLE, JSON_ALLOW_NUL, NULL);
    json_write_compact(&text, given);
    json_t *again = json_loadb(text.data, text.size, JSON_ALLOW_NUL, NULL);
    ck_assert(json_equal(given, again));
    json_decref(given);
    json_decref(again);
}

TEST(test_negative_zero_is_written_as_a_real)
{
    SCRATCH_BUFFER(text, test_context);
    json_auto_t *zeros = json_pack("[ff]", -0.0, 0.0);
    json_write_compact(&text, zeros);
    ck_assert_str_eq(text.data, "[-0.0,0]");
}

TEST(test_what_jansson_cannot_hold_is_kept_in_extras_and_refused_elsewhere)
{
    static const char *const scalars[] = {
        "NaN", "-Infinity", "1e999", "18446744073709551615", "\"\\ud800\"", "\"caf\xE9\""};
    for (size_t index = 0; index < sizeof scalars / sizeof *scalars; index++) {
        SCRATCH_BUFFER(given, test_context);
        SCRATCH_BUFFER(written, test_context);
        buffer_format(&given, "{\"extras\":{\"a\":[%s,1]},\"b\":2}", scalars[index]);
        json_auto_t *root = json_read_quickly(given.data, given.size, NULL, NULL);
        ck_assert_ptr_nonnull(root);
        json_write_compact(&written, root);
        ck_assert_str_eq(written.data, given.data);

        given.size -= strlen("2}");
        buffer_format(&given, "%s}", scalars[index]);
        ck_assert_ptr_null(json_read_quickly(given.data, given.size, NULL, NULL));
    }
}

TEST(test_unread_objects_are_written_as_they_were)
{
    const char given[] = "{\"a\":[{\"x\": {\"}\\\"\": 1.50}},{}],\"b\":[{\"c\":[{\"y\": 1.50}]}]}";
    SCRATCH_BUFFER(text, test_context);
    json_t *root = json_read_quickly(given, strlen(given), (const char *[]){"a", NULL}, NULL);
    json_write_compact(&text, root);
    ck_assert_str_eq(text.data,
                     "{\"a\":[{\"x\": {\"}\\\"\": 1.50}},{}],\"b\":[{\"c\":[{\"y\":1.5}]}]}");
    ck_assert(json_is_object(json_object_get(json_read_item(json_object_get(root, "a"), 0), "x")));
    json_decref(root);
}
