#include "cli/batch/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct contents {
    char *bytes; /* NULL if the file cannot be read; a zero byte follows them */
    size_t size;
} contents;

static contents read_whole(const char *path)
{
    struct stat status;
    const bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = is_file ? fopen(path, "rbe") : NULL;
    contents read = {file ? malloc((size_t)status.st_size + 1) : NULL, 0};
    if (read.bytes) {
        read.size = fread(read.bytes, 1, (size_t)status.st_size, file);
        read.bytes[read.size] = '\0';
    }
    if (file) {
        fclose(file);
    }
    return read;
}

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
    const contents file = read_whole(path);
    const digest result = digest_of_bytes(file.bytes, file.size);
    free(file.bytes);
    return result;
}

static path_text decoded_uri(const char *uri)
{
    path_text path = path_format("%s", uri);
    char *end = path.text;
    for (const char *at = path.text; *at; at++) {
        const bool is_escape = at[0] == '%' && strspn(at + 1, "0123456789abcdefABCDEF") >= 2;
        *end++ = is_escape ? (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at;
        at += is_escape ? 2 : 0;
    }
    *end = '\0';
    return path;
}

/* A glTF names buffers and textures under "uri", and a recipe textures under "file". The key is
 * looked for in the bytes, which spares parsing every model of a batch that has not changed. */
static digest digest_with_references(const char *path, const char *quoted_key)
{
    const contents file = read_whole(path);
    digest sum = digest_of_bytes(file.bytes, file.size);
    const char *slash = strrchr(path, '/');
    const int folder_length = slash ? (int)(slash + 1 - path) : 0;
    const size_t key_length = strlen(quoted_key);
    for (const char *at = file.bytes;
         at && (at = memmem(at, file.size - (size_t)(at - file.bytes), quoted_key, key_length));) {
        at += key_length;
        at += strspn(at, ": \t\r\n");
        const bool names_file = *at == '"' && strncmp(at + 1, "data:", strlen("data:")) != 0;
        json_t *name =
            names_file ? json_loads(at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL) : NULL;
        if (name) {
            const path_text own = path_tidy(decoded_uri(json_string_value(name)).text);
            sum = joined(
                sum, digest_of_file(path_format("%.*s%s", own.text[0] == '/' ? 0 : folder_length,
                                                path, own.text)
                                        .text));
        }
        json_decref(name);
    }
    free(file.bytes);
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
        *memory = (digest_memory){work->model, digest_with_references(work->model, "\"uri\"")};
    }
    digest sum = joined(digest_of_bytes(version, strlen(version)), digest_of_settings(work));
    sum = joined(sum, memory->contents);
    sum = joined(sum, digest_with_references(job_path(work, "recipe", NULL).text, "\"file\""));
    return work->clips_from ? joined(sum, digest_with_references(work->clips_from, "\"uri\""))
                            : sum;
}
