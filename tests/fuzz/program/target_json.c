/* Our quick JSON reader and our writers, against jansson. */
#include "fuzz.h"

#include "base/json.h"

#include <string.h>

static void expect_same(json_t *ours, const json_t *theirs)
{
    EXPECT(ours == theirs || json_equal(ours, theirs));
    json_decref(ours);
}

/* We write 1.0 as 1. */
static void expect_written_as(const json_t *value, const char *bytes, size_t size)
{
    const size_t flags = JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL;
    json_t *wanted = json_loadb(bytes, size, flags, NULL);
    SCRATCH_BUFFER(text, fuzz_context);
    json_write_compact(&text, value);
    expect_same(json_loadb(text.data, text.size, flags, NULL), wanted);
    json_decref(wanted);
}

void fuzz_json(const char *bytes, size_t size)
{
    static const char *const unread[] = {"accessors", "a", NULL};
    json_t *theirs = json_loadb(bytes, size, JSON_ALLOW_NUL, NULL);
    json_t *partly = json_read_quickly(bytes, size, unread, NULL);
    json_t *whole = json_read_quickly(bytes, size, NULL, NULL);
    /* In "extras" we take more than jansson, and keep it as text. */
    if (memmem(bytes, size, "extras", strlen("extras"))) {
        EXPECT(whole || !theirs);
        json_decref(whole);
    } else {
        expect_same(whole, theirs);
    }
    if (theirs) {
        expect_written_as(partly, bytes, size);
    }
    json_t *items = json_object_get(partly, "a");
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_read_item(items, i);
    }
    if (theirs) {
        expect_written_as(partly, bytes, size);
    }
    json_decref(partly);
    json_decref(theirs);
}
