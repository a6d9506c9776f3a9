#include "support/test.h"

#include "base/json.h"

#include <errno.h>
#include <stdlib.h>

static const char SAMPLE[] = "{\"a\":[0,-12,1.5,1e-3,true,null,{},[]],\n"
                             " \"b\" : \"\\\"\\u00e9\\u0000\xC3\xA9\",\"d\":9007199254740993}";

static void check_against_jansson(const char *text, size_t size)
{
    char *exact = memcpy(malloc(size ? size : 1), text, size);
    bool out_of_memory = true;
    json_auto_t *ours = json_read_strict(exact, size, JSON_ALLOW_NUL, &out_of_memory, NULL);
    json_auto_t *theirs = json_loadb(exact, size, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
    if (out_of_memory || (ours != theirs && !json_equal(ours, theirs))) {
        ck_abort_msg("they differ on %.*s", (int)size, text);
    }
    free(exact);
}

TEST(test_padding_changes_no_result_with_any_byte_changed_or_cut)
{
    for (size_t place = 0; place < sizeof SAMPLE; place++) {
        char text[sizeof SAMPLE];
        memcpy(text, SAMPLE, sizeof text);
        check_against_jansson(text, place);
        for (int byte = 1; byte < 256; byte++) {
            text[place] = (char)byte;
            check_against_jansson(text, strlen(SAMPLE));
        }
    }
    check_against_jansson("1,2", 3);
    check_against_jansson("1],[2", 5);
}

static long countdown;
static size_t largest_block;

static void *failing_malloc(size_t size)
{
    if (countdown-- == 0 || size > largest_block) {
        errno = ENOMEM;
        return NULL;
    }
    return malloc(size);
}

/* False if memory ran out. */
static bool reads_whole(const buffer *text, const json_t *wanted, long failure, size_t limit)
{
    bool out_of_memory = false;
    countdown = failure;
    largest_block = limit;
    json_set_alloc_funcs(failing_malloc, free);
    json_auto_t *value = json_read_strict(text->data, text->size, 0, &out_of_memory, NULL);
    json_set_alloc_funcs(malloc, free);
    if (out_of_memory ? value != NULL : !json_equal(value, wanted)) {
        ck_abort_msg("%s: allocation %ld, limit %zu", text->data, failure, limit);
    }
    return !out_of_memory;
}

TEST(test_a_token_of_any_length_is_whole_or_memory_has_run_out)
{
    for (int length = 1; length < 270; length++) {
        SCRATCH_BUFFER(text, test_context);
        buffer_format(&text, "[1.%0*d,{\"%0*d\":\"x\"}]", length, 1, length, 2);
        json_auto_t *wanted = json_loads(text.data, 0, NULL);
        long failure = 0;
        while (!reads_whole(&text, wanted, failure, SIZE_MAX)) {
            failure++;
        }
        ck_assert(failure > 0 && countdown >= 0);
        for (size_t limit = 100; limit < 600; limit += 50) {
            reads_whole(&text, wanted, -1, limit);
        }
    }
}

TEST(test_numbers_are_short_and_exact_and_text_is_left_alone)
{
    SCRATCH_BUFFER(text, test_context);
    json_auto_t *list =
        json_pack("[ffffffs]", -0.0, 0.0, 0.1, 0.1 + 0.2, 1e22, 1.1e-7, "\" 0.10000000000000001");
    json_write(&text, list, JSON_COMPACT);
    ck_assert_str_eq(text.data,
                     "[-0.0,0,0.1,0.30000000000000004,1e22,1.1e-07,\"\\\" 0.10000000000000001\"]");
}
