#include "cli/batch/record.h"

#include "cli/batch/record_files.h"
#include "cli/json_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A record is named by its job's output, which is unique and does not change with the job list. */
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

digest digest_of_settings(const job *work, const char *version)
{
    const json_t *entry = work->entry;
    g_autofree char *line = job_command_line(work);
    json_t *settings = json_pack("[sIO?]", version, (json_int_t)(line ? digest_of_name(line) : 0),
                                 json_object_get(entry, "sheets"));
    bool whole = line;
    for (int extra = 0; extra < EXTRA_COUNT; extra++) {
        whole &= json_array_append_new(
                     settings, json_pack("[O?O?]", json_object_get(entry, job_extras[extra]),
                                         job_extra_options(work, job_extras[extra]))) == 0;
    }
    const digest result = digest_of_json(whole ? settings : NULL);
    json_decref(settings);
    return result;
}

json_t *record_new(const job *work, const digest *settings)
{
    g_autofree char *line = job_command_line(work);
    json_t *record = json_pack("{s:o, s:o?, s:o, s:o, s:s, s:n, s:s, s:{}, s:[]}", "model",
                               json_from_any_text(work->model), "clips_from",
                               json_from_any_text(work->clips_from), "output",
                               json_from_any_text(job_path(work, "output", NULL).text), "command",
                               json_from_any_text(line), "inputs", settings->text, "error",
                               "messages", "", "files", "clips");
    return record;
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
    return json_file_read(record_path(batch, work).text, 0);
}

json_t *record_load_or_blank(const plan *batch, const job *work)
{
    json_t *record = work->state == JOB_NOT_RUN ? NULL : record_load(batch, work);
    if (!record) {
        record = record_new(work, &(digest){""});
        json_object_set_new(
            record, "error",
            json_string("no result: it has not run, or its files have changed since"));
    }
    return record;
}

bool record_is_current(const session *run, const json_t *record, const digest *settings)
{
    const char *recorded = text_member(record, "inputs");
    return recorded && settings->text[0] && strcmp(recorded, settings->text) == 0 &&
           record_files_are_unchanged(run, record);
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
