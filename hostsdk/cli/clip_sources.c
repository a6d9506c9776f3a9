#include "cli/clip_sources.h"

#include "cli/clip_files.h"
#include "cli/clip_warnings.h"
#include "cli/retarget_options.h"

#include <string.h>

enum { NAME_BYTES = 512 };

typedef struct gathering {
    session *run;
    const fln_asset *character;
    clip_list *list;
    retarget_options options;
    clip_warnings warnings;
    int wanted_count;  /* of --clip; `list->clips` has a place for each */
    char offered[400]; /* the names passed over, for a message */
} gathering;

const char *clip_name(const session *run, const fln_clip *clip)
{
    fln_clip_desc desc = {.size = sizeof desc};
    run->api->clip->describe(clip, &desc, NULL);
    return desc.name;
}

const fln_clip *clips_find(const session *run, const fln_clip *const *clips, uint32_t count,
                           const char *name)
{
    for (uint32_t i = 0; i < count; i++) {
        if (run->api->playback->name_matches(name, clip_name(run, clips[i]))) {
            return clips[i];
        }
    }
    return NULL;
}

/* Such as the "Take 001" that Mixamo writes beside the real take. */
static bool is_empty(const session *run, const fln_clip *clip)
{
    fln_clip_desc desc = {.size = sizeof desc};
    run->api->clip->describe(clip, &desc, NULL);
    return desc.track_count == 0;
}

static uint32_t count_keyed_clips(const session *run, const fln_asset_desc *contents)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < contents->clip_count; i++) {
        count += !is_empty(run, contents->clips[i]);
    }
    return count;
}

/* What exporters call every clip: "Take 001", "Armature|mixamo.com|Layer0". */
static bool is_stock_name(const char *name)
{
    static const char *const stock[] = {"",     "action", "animation", "clip",
                                        "take", "motion", "scene",     "unreal take"};
    size_t length = strlen(name);
    while (length > 0 && strchr("0123456789 _.", name[length - 1])) {
        length--;
    }
    for (size_t i = 0; i < sizeof stock / sizeof *stock; i++) {
        if (length == strlen(stock[i]) && g_ascii_strncasecmp(name, stock[i], length) == 0) {
            return true;
        }
    }
    return strstr(name, "mixamo.com");
}

static bool is_taken(const gathering *job, const char *name)
{
    for (uint32_t i = 0; i < job->list->made_count; i++) {
        if (strcmp(clip_name(job->run, job->list->made[i]), name) == 0) {
            return true;
        }
    }
    return false;
}

/* A clip whose name is an exporter's default, or is taken, is named after its file. */
static void choose_name(const gathering *job, const char *path, const char *own, bool alone,
                        char name[NAME_BYTES])
{
    g_autofree char *stem = g_path_get_basename(path);
    const char *dot = strrchr(stem, '.');
    const int length = (int)(dot && dot != stem ? (size_t)(dot - stem) : strlen(stem));
    if (alone && is_stock_name(own)) {
        snprintf(name, NAME_BYTES, "%.*s", length, stem);
    } else if (is_taken(job, own)) {
        snprintf(name, NAME_BYTES, "%.*s %.200s", length, stem, own);
    } else {
        snprintf(name, NAME_BYTES, "%.490s", own);
    }
    const size_t end = strlen(name);
    for (uint32_t number = 2; is_taken(job, name); number++) {
        snprintf(name + end, NAME_BYTES - end, " %u", number);
    }
}

/* The index of the first unfilled --clip that matches either name, or -1. */
static int place_for(const gathering *job, const char *name, const char *own)
{
    for (int i = 0; i < job->wanted_count; i++) {
        const char *wanted = arguments_value(job->run->arguments, "--clip", i);
        if (!job->list->clips[i] && (strcmp(wanted, name) == 0 || strcmp(wanted, own) == 0)) {
            return i;
        }
    }
    return -1;
}

void clip_list_append(clip_list *list, const fln_clip *clip)
{
    list->clips = g_renew(const fln_clip *, list->clips, list->count + 1);
    list->clips[list->count++] = clip;
}

void clip_list_own(clip_list *list, fln_clip *clip)
{
    list->made = g_renew(fln_clip *, list->made, list->made_count + 1);
    list->made[list->made_count++] = clip;
}

static fln_clip *fit_clip(gathering *job, const fln_asset *source, uint32_t index, const char *name)
{
    session *run = job->run;
    fln_clip *clip = NULL;
    fln_retarget_desc desc = job->options.desc;
    desc.name = name;
    fln_blob *explanation = NULL;
    if (run->api->setup->retarget(source, index, job->character, &desc, &run->progress, &clip,
                                  &explanation, &run->error) != FLN_OK) {
        return NULL;
    }
    const char *text = run->api->context->blob_data(explanation);
    terminal_note(&run->terminal, "%s: %.*s", name, (int)strlen(text) - 1, text);
    run->api->context->blob_release(explanation);
    clip_list_own(job->list, clip);
    return clip;
}

/* The character's own clips are retargeted only to apply --root-motion. */
static const fln_clip *own_clip(gathering *job, const fln_asset_desc *own, uint32_t index)
{
    const fln_clip *clip = own->clips[index];
    return job->options.desc.root_motion == FLN_ROOT_MOTION_KEEP
               ? clip
               : fit_clip(job, job->character, index, clip_name(job->run, clip));
}

static bool take_clips(gathering *job, const char *path, const fln_asset *source)
{
    fln_asset_desc contents = {.size = sizeof contents};
    job->run->api->asset->describe(source, &contents, NULL);
    const uint32_t keyed_count = count_keyed_clips(job->run, &contents);
    if (keyed_count == 0) {
        terminal_warn(&job->run->terminal, "%s holds no clip", path);
    }
    for (uint32_t i = 0; i < contents.clip_count; i++) {
        if (is_empty(job->run, contents.clips[i])) {
            continue;
        }
        const char *own = clip_name(job->run, contents.clips[i]);
        char name[NAME_BYTES];
        choose_name(job, path, own, keyed_count == 1, name);
        const int place = place_for(job, name, own);
        if (job->wanted_count > 0 && place < 0) {
            const size_t end = strlen(job->offered);
            snprintf(job->offered + end, sizeof job->offered - end, "%s\"%s\"", end ? ", " : "",
                     name);
            continue;
        }
        const fln_clip *clip = fit_clip(job, source, i, name);
        if (!clip) {
            return false;
        }
        if (place < 0) {
            clip_list_append(job->list, clip);
        } else {
            job->list->clips[place] = clip;
        }
    }
    return true;
}

static bool take_file(void *user, const char *path)
{
    gathering *job = user;
    fln_asset *source = session_load_quietly(job->run, path);
    if (source) {
        clip_warnings_add(job->run, &job->warnings, source, path);
    }
    const bool taken = source && take_clips(job, path, source);
    job->run->api->asset->release(source);
    return taken;
}

/* Fills the places of the --clip names that no other file had, and drops the repeated ones. */
static bool take_named_own_clips(gathering *job, const fln_asset_desc *own)
{
    session *run = job->run;
    clip_list *list = job->list;
    for (int i = 0; i < job->wanted_count; i++) {
        const char *name = arguments_value(run->arguments, "--clip", i);
        int first = 0;
        while (strcmp(arguments_value(run->arguments, "--clip", first), name) != 0) {
            first++;
        }
        int32_t index = FLN_NONE;
        if (first < i) {
            continue;
        }
        if (list->clips[i] ||
            run->api->asset->find_clip(job->character, name, &index, &run->error) == FLN_OK) {
            const fln_clip *clip =
                list->clips[i] ? list->clips[i] : own_clip(job, own, (uint32_t)index);
            if (!clip) {
                return false;
            }
            list->clips[list->count++] = clip;
        } else {
            return job->offered[0] &&
                   session_fail(run, "no clip \"%s\"; --clips-from has %s", name, job->offered);
        }
    }
    return true;
}

static bool gather(gathering *job)
{
    session *run = job->run;
    const bool visited = clip_files_visit(run, take_file, job);
    clip_warnings_flush(run, &job->warnings);
    if (!visited) {
        return false;
    }
    fln_asset_desc own = {.size = sizeof own};
    run->api->asset->describe(job->character, &own, NULL);
    if (job->wanted_count > 0) {
        return take_named_own_clips(job, &own);
    }
    if (arguments_count(run->arguments, "--clips-from") > 0) {
        return job->list->count > 0 || session_fail(run, "--clips-from found no clip");
    }
    const bool has_keys = count_keyed_clips(run, &own) > 0;
    bool taken = true;
    for (uint32_t i = 0; taken && i < own.clip_count; i++) {
        if (has_keys && is_empty(run, own.clips[i])) {
            continue;
        }
        const fln_clip *clip = own_clip(job, &own, i);
        taken = clip != NULL;
        if (clip) {
            clip_list_append(job->list, clip);
        }
    }
    return taken;
}

bool clip_list_gather(session *run, const fln_asset *character, clip_list *list)
{
    gathering job = {run, character, list,
                     .wanted_count = arguments_count(run->arguments, "--clip")};
    list->clips = g_new0(const fln_clip *, (size_t)job.wanted_count + 1);
    const bool taken = retarget_options_read(run, &job.options) && gather(&job);
    if (taken && job.options.bone_map && list->made_count == 0) {
        terminal_warn(&run->terminal, "--bone-map is not used, as no clip comes from another file");
    }
    retarget_options_free(run, &job.options);
    return taken;
}

static bool take_named_clip(gathering *job, const char *path, const fln_asset *source,
                            const char *wanted)
{
    session *run = job->run;
    fln_asset_desc contents = {.size = sizeof contents};
    run->api->asset->describe(source, &contents, NULL);
    const bool is_alone = count_keyed_clips(run, &contents) == 1;
    for (uint32_t i = 0; i < contents.clip_count; i++) {
        char name[NAME_BYTES];
        choose_name(job, path, clip_name(run, contents.clips[i]), is_alone, name);
        if (!is_empty(run, contents.clips[i]) && run->api->playback->name_matches(wanted, name)) {
            const fln_clip *clip = fit_clip(job, source, i, name);
            if (clip) {
                clip_list_append(job->list, clip);
            }
            return clip != NULL;
        }
    }
    return true;
}

bool clip_list_add_named(session *run, const fln_asset *character, const char *path,
                         const char *name, clip_list *list)
{
    gathering job = {run, character, list};
    fln_asset *source = session_load(run, path);
    const bool done = source && retarget_options_read(run, &job.options) &&
                      take_named_clip(&job, path, source, name);
    retarget_options_free(run, &job.options);
    run->api->asset->release(source);
    return done;
}

void clip_list_free(const session *run, clip_list *list)
{
    for (uint32_t i = 0; i < list->made_count; i++) {
        run->api->clip->release(list->made[i]);
    }
    g_free(list->made);
    g_free(list->clips);
    *list = (clip_list){0};
}
