#include "cli/batch/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No two jobs share an output, and it stays the same when others come and go. */
static uint64_t identity_of(const job *work)
{
    return digest_of_name(job_path(work, "output", NULL).text);
}

static path_text record_path(const plan *batch, const job *work)
{
    return path_format("%s/jobs/%016" PRIx64 ".json", batch->report_folder.text, identity_of(work));
}

path_text record_sheet_name(const job *work, uint32_t clip)
{
    return path_format("sheets/%016" PRIx64 "_%u.png", identity_of(work), clip);
}

json_t *json_from_any_text(const char *text)
{
    json_t *json = json_string(text);
    char *copy = json || !text ? NULL : strdup(text);
    for (char *at = copy; at && *at; at++) {
        *at = (unsigned char)*at < 0x80 ? *at : '?';
    }
    json = copy ? json_string(copy) : json;
    free(copy);
    return json;
}

json_t *record_new(const job *work, const digest *inputs)
{
    char *line = job_command_line(work);
    json_t *record = json_pack("{s:o, s:o?, s:o, s:o, s:s, s:n, s:s, s:{}, s:[]}", "model",
                               json_from_any_text(work->model), "clips_from",
                               json_from_any_text(work->clips_from), "output",
                               json_from_any_text(job_path(work, "output", NULL).text), "command",
                               json_from_any_text(line), "inputs", inputs->text, "error",
                               "messages", "", "files", "clips");
    free(line);
    return record;
}

/* Of a numbered sequence, the first frame. */
static path_text first_file(const char *path)
{
    path_text first = path_format("%s", path);
    char *slash = strrchr(first.text, '/');
    for (char *at = slash ? slash : first.text; *at; at++) {
        *at = *at == '#' ? '0' : *at;
    }
    return first;
}

bool record_add_file(json_t *record, const char *path)
{
    const bool is_sequence = access(path, F_OK) != 0;
    json_t *name = json_from_any_text(is_sequence ? first_file(path).text : path);
    const char *text = json_string_value(name);
    const bool added = text && json_object_set_new(json_object_get(record, "files"), text,
                                                   json_string(digest_of_file(text).text)) == 0;
    json_decref(name);
    return added;
}

bool record_save(session *run, const plan *batch, const job *work, const json_t *record)
{
    char *text = json_dumps(record, RECORD_FORMAT);
    const bool saved =
        text ? run->api->context->write_file(run->context, record_path(batch, work).text, text,
                                             strlen(text), &run->error) == FLN_OK
             : session_fail(run, "out of memory");
    free(text);
    return saved;
}

json_t *record_load(const plan *batch, const job *work)
{
    return json_load_file(record_path(batch, work).text, 0, NULL);
}

bool record_is_current(const json_t *record, const digest *inputs)
{
    const char *recorded = text_member(record, "inputs");
    if (!recorded || strcmp(recorded, inputs->text) != 0) {
        return false;
    }
    json_t *files = json_object_get(record, "files");
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *written = json_string_value(json_object_iter_value(at));
        const digest now = digest_of_file(json_object_iter_key(at));
        if (!written || !now.text[0] || strcmp(written, now.text) != 0) {
            return false;
        }
    }
    return true;
}

bool record_is_below_quality(const json_t *record)
{
    const json_t *clips = json_object_get(record, "clips");
    for (size_t index = 0; index < json_array_size(clips); index++) {
        if (json_is_false(json_object_get(json_array_get(clips, index), "passed"))) {
            return true;
        }
    }
    return false;
}
