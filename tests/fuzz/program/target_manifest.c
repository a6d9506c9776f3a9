/* A manifest, up to the command lines of its jobs. No file is looked for. */
#include "fuzz.h"

#include "cli/batch/job.h"
#include "cli/batch/manifest.h"

static void spell_out(const json_t *entry)
{
    const job work = {
        .entry = entry,
        .model = json_string_value(json_array_get(json_object_get(entry, "model"), 0)),
        .clips_from = json_string_value(json_array_get(json_object_get(entry, "clips_from"), 0))};
    path_tidy(work.model);
    free(job_command_line(&work));
    for (int i = 0; i < EXTRA_COUNT; i++) {
        if (json_object_get(entry, job_extras[i])) {
            json_decref(job_extra_words(&work, job_extras[i], work.model));
        }
    }
}

void fuzz_manifest(const char *bytes, size_t size)
{
    manifest read;
    if (manifest_read(&api, fuzz_context, bytes, size, "manifest", &read, &fuzz_error)) {
        for (size_t i = 0; i < json_array_size(read.entries); i++) {
            spell_out(json_array_get(read.entries, i));
        }
    } else {
        EXPECT(fuzz_error.code != FLN_OK && fuzz_error.message[0]);
    }
    manifest_free(&read);
}
