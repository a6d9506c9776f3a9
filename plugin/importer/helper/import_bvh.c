/* assimp ends a bone's name at a space and binds keys by name, so it is given numbers instead. It
 * reads a joint's positions only if it has all six channels, so the missing ones are added. */
#include "importer/helper/assimp_scene.h"

#include "importer/helper/bvh_space.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"
#define END_PREFIX "EndSite_"

enum { ALL_CHANNELS = 6, MOTION_HEAD_WORDS = 6 /* MOTION Frames: 2 Frame Time: 0.1 */ };

static const char *const CHANNEL_NAMES[ALL_CHANNELS] = {"Xposition", "Yposition", "Zposition",
                                                        "Xrotation", "Yrotation", "Zrotation"};

/* What one joint has in each row of the motion. */
typedef struct joint_columns {
    long count;
    const char *added; /* the values of the channels that it lacks */
} joint_columns;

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

/* Copies up to `count` words. */
static void copy_words(const char **cursor, long count, buffer *text)
{
    const char *end = *cursor;
    for (; count > 0 && *end; count--) {
        end += strspn(end, SPACES);
        end += strcspn(end, SPACES);
    }
    buffer_append(text, *cursor, (size_t)(end - *cursor));
    *cursor = end;
}

/* Copies what follows the word CHANNELS. A position that a joint lacks is that of its `offset`. */
static joint_columns complete_channels(import_job *job, const char **cursor, const char *offset,
                                       buffer *text)
{
    char *list = NULL;
    joint_columns columns = {strtol(*cursor, &list, 10), ""};
    unsigned present = 0;
    const char *at = list;
    for (long index = 0; index < columns.count && index < ALL_CHANNELS; index++) {
        at += strspn(at, SPACES);
        const size_t length = strcspn(at, SPACES);
        for (int channel = 0; channel < ALL_CHANNELS; channel++) {
            present |= (unsigned)is_word(at, length, CHANNEL_NAMES[channel]) << channel;
        }
        at += length;
    }
    const bool has_position = present & 7;
    if (!has_position || __builtin_popcount(present) != columns.count) {
        return columns;
    }
    buffer_format(text, "%d%.*s ", ALL_CHANNELS, (int)(at - list), list);
    for (int channel = 0; channel < ALL_CHANNELS; channel++) {
        const double value = channel < 3 ? strtod(offset, (char **)&offset) : 0;
        if (!(present >> channel & 1) && columns.added) {
            buffer_format(text, "%s ", CHANNEL_NAMES[channel]);
            columns.added = arena_format(&job->memory, "%s %.9g", columns.added, value);
        }
    }
    *cursor = at;
    return columns;
}

static void copy_motion(const char *at, const buffer *joints, buffer *text)
{
    const joint_columns *columns = (const joint_columns *)joints->data;
    const size_t count = joints->size / sizeof *columns;
    copy_words(&at, MOTION_HEAD_WORDS, text);
    for (size_t joint = 0; count > 0 && at[strspn(at, SPACES)]; joint = (joint + 1) % count) {
        copy_words(&at, columns[joint].count, text);
        buffer_text(text, columns[joint].added ? columns[joint].added : "");
    }
    buffer_text(text, "\n");
}

static void rewrite(import_job *job, buffer *text, buffer *names, buffer *joints)
{
    const char *at = strstr(job->source->bytes, "HIERARCHY");
    const char *offset = "";
    for (;;) {
        at += strspn(at, SPACES);
        const char *word = at;
        const size_t length = strcspn(word, SPACES);
        if (length == 0 || is_word(word, length, "MOTION")) {
            break;
        }
        buffer_format(text, "%.*s ", (int)length, word);
        at += length;
        if (is_word(word, length, "OFFSET")) {
            offset = at;
        } else if (is_word(word, length, "CHANNELS")) {
            const joint_columns columns = complete_channels(job, &at, offset, text);
            buffer_append(joints, &columns, columns.count > 0 ? sizeof columns : 0);
        } else if (is_word(word, length, "ROOT") || is_word(word, length, "JOINT")) {
            const char *name = take_name(job, &at);
            buffer_format(text, "%zu\n", names->size / sizeof name);
            buffer_append(names, &name, sizeof name);
        }
    }
    copy_motion(at, joints, text);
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
    SCRATCH_BUFFER(joints, job->context);
    rewrite(job, &text, &names, &joints);
    if (text.failed || names.failed || joints.failed) {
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
    bvh_infer_space(job);
    return true;
}
