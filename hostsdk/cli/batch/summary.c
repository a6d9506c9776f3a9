#include "cli/batch/summary.h"

#include "cli/batch/record_files.h"
#include "cli/batch/summary_page.h"
#include "cli/os.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define REPORT_START "{\"version\":1,\"jobs\":[\n"

static bool add_rows(summary *results, uint32_t place, const json_t *record)
{
    const json_t *clips = json_object_get(record, "clips");
    const size_t count = json_array_size(clips);
    summary_row *rows = realloc(results->rows, (results->row_count + count + 1) * sizeof *rows);
    if (!rows) {
        return false;
    }
    results->rows = rows;
    if (text_member(record, "error")) {
        rows[results->row_count++] = (summary_row){INFINITY, place, FLN_NONE};
    }
    for (size_t index = 0; index < count; index++) {
        const double score =
            json_number_value(json_object_get(json_array_get(clips, index), "score"));
        rows[results->row_count++] = (summary_row){(float)score, place, (int32_t)index};
    }
    return true;
}

static int compare_rows(const void *first, const void *second)
{
    const summary_row *a = first;
    const summary_row *b = second;
    if (a->score != b->score) {
        return a->score < b->score ? 1 : -1;
    }
    return a->job != b->job ? (a->job > b->job) - (a->job < b->job) : a->clip - b->clip;
}

/* One job a line, in the manifest's order. Gathers the rows on the way. */
static bool print_report(FILE *stream, summary *results)
{
    const plan *batch = results->batch;
    bool printed = true;
    fputs(REPORT_START, stream);
    for (uint32_t index = 0; printed && index < batch->job_count; index++) {
        json_t *record = record_load_or_blank(batch, &batch->jobs[index]);
        json_object_del(record, RECORD_INPUTS);
        fputs(index > 0 ? ",\n" : "", stream);
        printed =
            json_dumpf(record, stream, RECORD_FORMAT) == 0 && add_rows(results, index, record);
        json_decref(record);
    }
    fputs("\n]}\n", stream);
    return printed;
}

static bool print_page(FILE *stream, summary *results)
{
    if (results->row_count > 0) {
        qsort(results->rows, results->row_count, sizeof *results->rows, compare_rows);
    }
    summary_print_page(stream, results);
    return true;
}

static bool save(session *run, summary *results, const char *name,
                 bool (*print)(FILE *stream, summary *results))
{
    os_text_stream memory;
    if (!os_text_stream_open(&memory)) {
        return session_fail(run, "out of memory");
    }
    const bool printed = print(memory.stream, results) && !ferror(memory.stream);
    g_autofree char *text = os_text_stream_close(&memory);
    const path_text path = path_format("%s/%s", results->batch->report_folder.text, name);
    return printed && text ? run->api->context->write_file(run->context, path.text, text,
                                                           memory.size, &run->error) == FLN_OK
                           : session_fail(run, "out of memory");
}

static bool claim(session *run, const plan *batch, const char *name, const char *start)
{
    const path_text path = path_format("%s/%s", batch->report_folder.text, name);
    char found[sizeof PAGE_START] = "";
    FILE *old = os_open_to_read(path.text);
    const bool is_empty = !old || fread(found, 1, strlen(start), old) == 0;
    if (old) {
        fclose(old);
    }
    return is_empty || strcmp(found, start) == 0 ||
           session_fail(run,
                        "%s: %s is not from an earlier batch, and would be lost; give \"report\" a "
                        "folder of its own, or " OVERWRITE_ADVICE,
                        batch->name, path.text);
}

bool summary_claim(session *run, const plan *batch)
{
    return batch->overwrites || (claim(run, batch, "report.json", REPORT_START) &&
                                 claim(run, batch, "index.html", PAGE_START));
}

bool summary_write(session *run, const plan *batch)
{
    summary results = {.batch = batch};
    const bool written = save(run, &results, "report.json", print_report) &&
                         save(run, &results, "index.html", print_page);
    free(results.rows);
    return written;
}
