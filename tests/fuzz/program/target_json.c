/* What we do around jansson must change no value. */
#include "fuzz.h"

#include "formats/gltf/json_text.h"

#include <string.h>

void fuzz_json(const char *bytes, size_t size)
{
    /* We write 1.0 as 1. */
    const size_t flags = JSON_ALLOW_NUL | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL;
    json_auto_t *theirs = json_loadb(bytes, size, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
    json_auto_t *ours = gltf_json_read(fuzz_context, bytes, size, &fuzz_error);
    /* In "extras" we take more than jansson, and keep it as text. */
    EXPECT(theirs ? ours != NULL : !ours || memmem(bytes, size, "extras", strlen("extras")));
    SCRATCH_BUFFER(text, fuzz_context);
    gltf_json_write(&text, ours, JSON_COMPACT);
    if (theirs) {
        json_auto_t *wanted = json_loadb(bytes, size, flags, NULL);
        json_auto_t *written = json_loadb(text.data, text.size, flags, NULL);
        EXPECT(json_equal(written, wanted));
    }
}
