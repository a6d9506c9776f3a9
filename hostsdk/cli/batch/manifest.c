#include "cli/batch/manifest.h"

#include "cli/arguments.h"
#include "cli/path_template.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef enum value_kind {
    VALUE_TEXT,
    VALUE_TEXTS,
    VALUE_PATH,      /* may hold placeholders */
    VALUE_CLIP_PATH, /* may hold {clip} too */
    VALUE_NUMBER,
    VALUE_RANGE,
    VALUE_FLAG,
    VALUE_SETTINGS,
    VALUE_OBJECTS,
} value_kind;

typedef struct manifest_key {
    const char *name;
    value_kind kind;
    bool only_at_top;
    const char *choices; /* each between quotes */
} manifest_key;

static const manifest_key keys[] = {
    {"version", VALUE_NUMBER, .only_at_top = true},
    {"report", VALUE_TEXT, .only_at_top = true},
    {"jobs", VALUE_OBJECTS, .only_at_top = true},
    {"model", VALUE_TEXTS},
    {"clips_from", VALUE_TEXTS},
    {"clips", VALUE_TEXTS},
    {"retarget", VALUE_TEXT, .choices = "\"auto\", \"name\" or \"humanoid\""},
    {"root_motion", VALUE_TEXT, .choices = "\"keep\", \"hips\" or \"strip\""},
    {"bone_map", VALUE_PATH},
    {"search", VALUE_TEXTS},
    {"recipe", VALUE_PATH},
    {"chains", VALUE_TEXTS},
    {"fps", VALUE_NUMBER},
    {"range", VALUE_RANGE},
    {"loop", VALUE_TEXT, .choices = "\"auto\", \"on\" or \"off\""},
    {"contact_keys", VALUE_FLAG},
    {"animation_only", VALUE_FLAG},
    {"into", VALUE_TEXT, .choices = "\"auto\", \"character\" or \"clip\""},
    {"set", VALUE_SETTINGS},
    {"overrides", VALUE_OBJECTS},
    {"output", VALUE_PATH},
    {"preview", VALUE_CLIP_PATH},
    {"preview_options", VALUE_TEXTS},
    {"particles", VALUE_CLIP_PATH},
    {"particles_options", VALUE_TEXTS},
    {"strict", VALUE_FLAG},
    {"sheets", VALUE_TEXT, .choices = "\"all\", \"failed\" or \"none\""},
};
enum { KEY_COUNT = sizeof keys / sizeof *keys };

typedef struct reader {
    const char *name;
    char place[32]; /* the JSON pointer of the object being read */
    fln_error *error;
} reader;

__attribute__((format(printf, 3, 4))) static bool refuse(const reader *from, const char *key,
                                                         const char *format, ...)
{
    char cause[512];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    fln_error *error = from->error;
    error->code = FLN_ERROR_FORMAT;
    snprintf(error->path, sizeof error->path, "%s/%s", from->place, key);
    snprintf(error->message, sizeof error->message, "%s: %s: %s", from->name, error->path, cause);
    return false;
}

static bool all_items_are(const json_t *list, json_type type)
{
    for (size_t index = 0; index < json_array_size(list); index++) {
        if (json_typeof(json_array_get(list, index)) != type) {
            return false;
        }
    }
    return json_is_array(list);
}

static bool all_keys_are_pointers(json_t *object)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        if (key[0] != '/' || strchr(key, '=')) {
            return false;
        }
    }
    return json_is_object(object);
}

static bool is_among(const char *choices, const char *text)
{
    char quoted[32];
    snprintf(quoted, sizeof quoted, "\"%s\"", text);
    return !strpbrk(text, "\" ") && strstr(choices, quoted);
}

/* A description of what was expected, or NULL if the value is valid. */
static const char *expectation(const manifest_key *key, json_t *value)
{
    switch (key->kind) {
    case VALUE_TEXTS:
        return json_is_string(value) || all_items_are(value, JSON_STRING)
                   ? NULL
                   : "text, or a list of texts";
    case VALUE_NUMBER:
        return json_is_number(value) ? NULL : "a number";
    case VALUE_RANGE:
        return json_array_size(value) == 2 && json_is_number(json_array_get(value, 0)) &&
                       json_is_number(json_array_get(value, 1))
                   ? NULL
                   : "the first frame and the last, as [10, 40]";
    case VALUE_FLAG:
        return json_is_boolean(value) ? NULL : "true or false";
    case VALUE_SETTINGS:
        return all_keys_are_pointers(value)
                   ? NULL
                   : "values by JSON pointer, as {\"/chains/*/damping\": 0.2}";
    case VALUE_OBJECTS:
        return all_items_are(value, JSON_OBJECT) ? NULL : "a list of objects";
    default:
        if (key->choices) {
            return json_is_string(value) && is_among(key->choices, json_string_value(value))
                       ? NULL
                       : key->choices;
        }
        if (json_string_length(value) == 0) {
            return "a path";
        }
        /* JSON reads "out\new.glb" without complaint. */
        return strpbrk(json_string_value(value), "\b\f\n\r\t") ? "a path with / or \\\\ for each \\"
                                                               : NULL;
    }
}

static bool check_value(const reader *from, const manifest_key *key, json_t *value)
{
    const char *expected = expectation(key, value);
    if (expected) {
        return refuse(from, key->name, "must be %s", expected);
    }
    const bool per_clip = key->kind == VALUE_CLIP_PATH;
    const char *unknown = per_clip || key->kind == VALUE_PATH
                              ? path_template_check(json_string_value(value), per_clip)
                              : NULL;
    return !unknown || refuse(from, key->name,
                              "cannot fill in %.*s; it takes {name}, {model}, {folder}, {ext}%s",
                              (int)strcspn(unknown, "}") + 1, unknown, per_clip ? ", {clip}" : "");
}

static const manifest_key *find_key(const reader *from, const char *name)
{
    nearest_word nearest = {name};
    for (const manifest_key *key = keys; key < keys + KEY_COUNT; key++) {
        if (strcmp(name, key->name) != 0) {
            nearest_word_offer(&nearest, key->name);
        } else if (key->only_at_top && from->place[0]) {
            refuse(from, name, "belongs at the top of the manifest");
            return NULL;
        } else {
            return key;
        }
    }
    if (nearest.best) {
        refuse(from, name, "no such key; did you mean \"%s\"?", nearest.best);
    } else {
        refuse(from, name, "no such key; `flounce batch --help` lists them");
    }
    return NULL;
}

/* A new reference. Settings and overrides add to the shared ones; all else takes their place. */
static json_t *combined(const manifest_key *key, json_t *shared, json_t *own)
{
    if (key->kind == VALUE_TEXTS && json_is_string(own)) {
        return json_pack("[O]", own);
    }
    if (!shared || (key->kind != VALUE_SETTINGS && key->kind != VALUE_OBJECTS)) {
        return json_incref(own);
    }
    json_t *both = json_copy(shared);
    /* A setting that is given again moves to the end, so that it comes after any "*". */
    for (void *at = json_object_iter(own); at; at = json_object_iter_next(own, at)) {
        json_object_del(both, json_object_iter_key(at));
    }
    if ((json_is_array(own) ? json_array_extend(both, own) : json_object_update(both, own)) != 0) {
        json_decref(both);
        return NULL;
    }
    return both;
}

static bool take_keys(const reader *from, json_t *object, json_t *entry)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const manifest_key *key = find_key(from, json_object_iter_key(at));
        json_t *value = json_object_iter_value(at);
        if (!key || (!json_is_null(value) && !check_value(from, key, value))) {
            return false;
        }
        if (json_is_null(value) || key->only_at_top) {
            json_object_del(entry, key->name);
        } else if (json_object_set_new(entry, key->name,
                                       combined(key, json_object_get(entry, key->name), value)) !=
                   0) {
            return refuse(from, key->name, "out of memory");
        }
    }
    return true;
}

static bool check_complete(const reader *from, const json_t *entry)
{
    if (json_array_size(json_object_get(entry, "model")) == 0) {
        return refuse(from, "model",
                      "is missing; name the character's file, or a pattern of files");
    }
    return json_object_get(entry, "output") ||
           refuse(from, "output", "is missing; name the file to write, as \"out/{name}.glb\"");
}

/* Without "jobs", the shared keys are the one job. */
static bool take_jobs(reader *from, const json_t *jobs, json_t *shared, json_t *entries)
{
    const bool listed = json_is_array(jobs);
    for (size_t index = 0; index < (listed ? json_array_size(jobs) : 1); index++) {
        json_t *entry = json_copy(shared);
        if (json_array_append_new(entries, entry) != 0) {
            return refuse(from, "jobs", "out of memory");
        }
        if (listed) {
            snprintf(from->place, sizeof from->place, "/jobs/%zu", index);
        }
        if (!take_keys(from, json_array_get(jobs, index), entry) || !check_complete(from, entry)) {
            return false;
        }
    }
    return json_array_size(entries) > 0 || refuse(from, "jobs", "is empty");
}

/* Called first, so that a later version's keys are not reported as unknown. */
static bool check_version(const reader *from, const json_t *root)
{
    const json_t *version = json_object_get(root, "version");
    return !json_is_number(version) || json_number_value(version) == MANIFEST_VERSION ||
           refuse(from, "version",
                  "this Flounce reads version %d; a later one needs a newer Flounce",
                  MANIFEST_VERSION);
}

static bool take_root(reader *from, json_t *root, manifest *result)
{
    if (!json_is_object(root)) {
        return refuse(from, "", "a manifest must be a JSON object");
    }
    json_t *shared = json_object();
    json_t *report = json_object_get(root, "report");
    *result = (manifest){json_is_string(report) ? json_incref(report) : NULL, json_array()};
    const bool taken = check_version(from, root) && take_keys(from, root, shared) &&
                       take_jobs(from, json_object_get(root, "jobs"), shared, result->entries);
    json_decref(shared);
    return taken;
}

bool manifest_read(const fln_api *api, fln_context *context, const char *text, size_t size,
                   const char *name, manifest *result, fln_error *error)
{
    *result = (manifest){0};
    fln_blob *clean = NULL;
    if (api->recipe->clean_json(context, text, size, name, &clean, error) != FLN_OK) {
        return false;
    }
    json_t *root = json_loads(api->context->blob_data(clean), 0, NULL);
    api->context->blob_release(clean);
    const bool taken = take_root(&(reader){.name = name, .error = error}, root, result);
    json_decref(root);
    return taken;
}

void manifest_free(manifest *result)
{
    json_decref(result->report);
    json_decref(result->entries);
    *result = (manifest){0};
}
