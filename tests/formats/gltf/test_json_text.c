#include "support/test.h"

#include "formats/gltf/json_text.h"

static json_t *read_text(const buffer *text)
{
    return gltf_json_read(test_context, text->data, text->size, &test_error);
}

static void check_round_trip(const buffer *given)
{
    SCRATCH_BUFFER(written, test_context);
    json_auto_t *root = read_text(given);
    ck_assert_msg(root, "%s", test_error.message);
    gltf_json_write(&written, root, JSON_COMPACT);
    ck_assert_str_eq(written.data, given->data);
}

static const char *const foreign_scalars[] = {
    "NaN", "-Infinity", "1e999", "18446744073709551615", "\"\\ud800\"", "\"caf\xE9\""};

TEST_EACH(test_what_jansson_cannot_hold_is_kept_in_extras_and_refused_elsewhere, 6)
{
    const char *scalar = foreign_scalars[_i];
    SCRATCH_BUFFER(given, test_context);
    buffer_format(&given, "{\"c\":{\"extras\":%s},\"extras\":{\"a\":[%s,1],\"d\":%s},\"b\":2}",
                  scalar, scalar, scalar);
    check_round_trip(&given);

    given.size -= strlen("2}");
    buffer_format(&given, "%s}", scalar);
    ck_assert_ptr_null(read_text(&given));
    ck_assert_int_eq(test_error.code, FLN_ERROR_FORMAT);
}

TEST(test_a_string_that_looks_like_a_kept_token_stays_a_string)
{
    SCRATCH_BUFFER(given, test_context);
    buffer_text(&given, "{\"name\":\"\\u0000TmFO\",\"b\":\"\\\"\\u0000TmFO\"}");
    check_round_trip(&given);
}
