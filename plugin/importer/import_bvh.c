/* assimp ends a bone's name at a space and binds keys by name, so it is given numbers instead. */
#include "importer/assimp_scene.h"

#include "importer/bvh_space.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"
#define END_PREFIX "EndSite_"

/* assimp reads a joint's positions only if it has this many channels. */
enum { ALL_CHANNELS = 6 };

static bool is_word(const char *at, size_t length, const char *word)
{
    return length == strlen(word) && memcmp(at, word, length) == 0;
}

static const char *take_name(import_job *job, const char **cursor)
{
    const char *start = *cursor + strspn(*cursor, SPACES);
    size_t length = strcspn(start, "{\r\n");
    *cursor = start + length;
    while (length > 0 && strchr(SPACES, start[length - 1])) {
        length--;
    }
    return memcpy(JOB_NEW(job, char, length + 1), start, length);
}

static void number_bones(import_job *job, buffer *text, buffer *names)
{
    const char *at = strstr(job->source->bytes, "HIERARCHY");
    const char *name = "";
    long channels = 0;
    for (;;) {
        at += strspn(at, SPACES);
        const size_t length = strcspn(at, SPACES);
        if (length == 0 || is_word(at, length, "MOTION")) {
            break;
        }
        if (is_word(at, length, "CHANNELS")) {
            channels = strtol(at + length, NULL, 10);
        } else if (is_word(at + 1, length - 1, "position") && channels != ALL_CHANNELS) {
            job_warn(job,
                     "the position keys of \"%s\" are left out; export it with all six channels",
                     name);
            channels = ALL_CHANNELS;
        }
        const bool starts_bone = is_word(at, length, "ROOT") || is_word(at, length, "JOINT");
        buffer_format(text, "%.*s ", (int)length, at);
        at += length;
        if (starts_bone) {
            name = take_name(job, &at);
            buffer_format(text, "%zu\n", names->size / sizeof name);
            buffer_append(names, &name, sizeof name);
        }
    }
    buffer_text(text, at);
    buffer_text(text, "\n");
}

static void restore_names(import_job *job, const char *const *names, size_t count)
{
    for (uint32_t bone = 0; bone < job->scene.bone_count; bone++) {
        const char **name = &job->scene.names[bone];
        const bool is_end = strncmp(*name, END_PREFIX, strlen(END_PREFIX)) == 0;
        const size_t number = strtoul(is_end ? *name + strlen(END_PREFIX) : *name, NULL, 10);
        if (number < count) {
            *name = is_end ? arena_format(&job->memory, "%s_end", names[number]) : names[number];
        }
    }
}

bool import_bvh(import_job *job, fln_error *error)
{
    SCRATCH_BUFFER(text, job->context);
    SCRATCH_BUFFER(names, job->context);
    number_bones(job, &text, &names);
    if (text.failed || names.failed) {
        return fail_memory(error);
    }
    const struct aiScene *scene = assimp_read(&(assimp_input){text.data, text.size, "bvh"}, error);
    node_map map;
    if (!scene || !assimp_rig(job, scene, false, error) ||
        !node_map_create(job, job->scene.names, &map, error)) {
        return false;
    }
    assimp_clip(job, scene, &map);
    restore_names(job, (const char *const *)names.data, names.size / sizeof(const char *));
    bvh_settle_space(job);
    return true;
}
