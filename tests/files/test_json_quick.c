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
    free(exact);
}

TEST(test_it_agrees_with_jansson_with_any_byte_changed_or_cut)
{
    for (size_t place = 0; place < sizeof SAMPLE; place++) {
        char text[sizeof SAMPLE];
        memcpy(text, SAMPLE, sizeof text);
        check_against_jansson(text, place);
        for (int byte = 1; byte < 256; byte++) {
            text[place] = (char)byte;
            check_against_jansson(text, sizeof text - 1);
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
