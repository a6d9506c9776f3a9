#include "cli/batch/digest.h"

#include "cli/references.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static digest digest_of_bytes(const void *bytes, size_t size)
{
    digest result = {""};
    if (bytes) {
        const XXH128_hash_t hash = XXH3_128bits(bytes, size);
        snprintf(result.text, sizeof result.text, "%016" PRIx64 "%016" PRIx64, hash.high64,
                 hash.low64);
    }
    return result;
}

static digest joined(digest first, digest second)
{
    char both[2 * sizeof first.text];
    const int length = snprintf(both, sizeof both, "%s,%s", first.text, second.text);
    return digest_of_bytes(both, (size_t)length);
}

uint64_t digest_of_name(const char *name)
{
    return XXH3_64bits(name, strlen(name));
}

digest digest_of_file(const char *path)
{
    const whole_file file = read_whole(path);
    const digest result = digest_of_bytes(file.bytes, file.size);
    free(file.bytes);
    return result;
}

static void add_file(void *sum, const char *path)
{
    *(digest *)sum = joined(*(digest *)sum, digest_of_file(path));
}

static digest digest_with_references(const char *path, const char *quoted_key)
{
    const whole_file file = read_whole(path);
    digest sum = digest_of_bytes(file.bytes, file.size);
    visit_references(path, file, quoted_key, add_file, &sum);
    free(file.bytes);
    return sum;
}

digest digest_of_textures(const char *model, const fln_asset_desc *loaded)
{
    digest sum = {""};
    if (fnmatch("*.@(fbx|dae|pmx)", model, FNM_EXTMATCH | FNM_CASEFOLD) != 0) {
        return sum;
    }
    for (uint32_t index = 0; index < loaded->texture_count; index++) {
        const fln_texture *texture = &loaded->textures[index];
        sum = joined(sum, digest_of_bytes(texture->bytes, texture->byte_count));
    }
    /* One that is missing may be there next time. */
    for (uint32_t index = 0; index < loaded->warning_count; index++) {
        sum = strstr(loaded->warnings[index], "texture") ? joined(sum, sum) : sum;
    }
    return sum;
}

/* Takes `text`. */
static digest digest_of_text(char *text)
{
    const digest result = digest_of_bytes(text, text ? strlen(text) : 0);
    free(text);
    return result;
}

/* The bake's command line, and the settings that it leaves out. */
static digest digest_of_settings(const job *work)
{
    const json_t *entry = work->entry;
    json_t *others = json_pack("[O?]", json_object_get(entry, "sheets"));
    for (int extra = 0; extra < EXTRA_COUNT; extra++) {
        json_array_append_new(others, json_pack("[O?O?]", json_object_get(entry, job_extras[extra]),
                                                job_extra_options(work, job_extras[extra])));
    }
    const digest sum =
        joined(digest_of_text(job_command_line(work)), digest_of_text(json_dumps(others, 0)));
    json_decref(others);
    return sum;
}

digest digest_of_job(const job *work, const char *version, digest_memory *memory)
{
    if (memory->model != work->model) {
        *memory =
            (digest_memory){work->model, digest_with_references(work->model, MODEL_REFERENCE)};
    }
    digest sum = joined(digest_of_bytes(version, strlen(version)), digest_of_settings(work));
    sum = joined(sum, memory->contents);
    sum =
        joined(sum, digest_with_references(job_path(work, "recipe", NULL).text, RECIPE_REFERENCE));
    return work->clips_from ? joined(sum, digest_with_references(work->clips_from, MODEL_REFERENCE))
                            : sum;
}
