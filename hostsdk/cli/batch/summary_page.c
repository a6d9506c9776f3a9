#include "cli/batch/summary_page.h"

#include "cli/batch/contact_sheet.h"
#include "cli/quality_text.h"

#include <string.h>

static const char head[] = PAGE_START
    "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n"
    ":root{color-scheme:light dark;font:15px/1.4 system-ui,sans-serif}\n"
    "body{max-width:90em;margin:2em auto;padding:0 1em}\n"
    "article{display:flex;flex-wrap:wrap;gap:.5em 1em;align-items:flex-start;margin:.7em 0;"
    "padding:.7em 1em;background:#8881;border-left:5px solid #2a9d5c}\n"
    "article.bad{border-color:#e5484d}\n"
    "article div{flex:1 1 31em;min-width:0;overflow-x:auto}\n"
    "h2{font-size:1.1em;margin:0}\np{margin:.25em 0}\nh2,p{overflow-wrap:anywhere}\n"
    "img{flex:1 1 32em;min-width:0;max-width:min(100%,768px);height:auto}\n"
    "table{border-spacing:0;font-size:.87em}\nth,td{padding:0 1em 0 0;text-align:left}\n"
    "th,summary{font-weight:normal;opacity:.7}\n.fault{color:#e5484d}\n"
    "pre{white-space:pre-wrap;overflow-wrap:anywhere;font-size:.85em}\n</style>\n";

typedef struct page_writer {
    FILE *page;
    path_text way_back; /* from the report's folder to the manifest's */
} page_writer;

static void print_text(FILE *page, const char *text)
{
    for (const char *at = text ? text : ""; *at; at++) {
        if (strchr("<>&\"'", *at)) {
            fprintf(page, "&#%d;", *at);
        } else {
            fputc((unsigned char)*at < ' ' && *at != '\n' ? ' ' : *at, page);
        }
    }
}

static void print_element(FILE *page, const char *opening, const char *text, const char *closing)
{
    fputs(opening, page);
    print_text(page, text);
    fputs(closing, page);
}

/* A colon is escaped too, so no file's name can pass for a scheme. */
static void print_address(FILE *page, const char *path)
{
    if (g_path_is_absolute(path) && g_ascii_isalpha(path[0])) {
        fprintf(page, "/%.2s", path); /* a drive on Windows */
        path += 2;
    }
    g_autofree char *address = g_uri_escape_string(path, "/", false);
    fputs(address, page);
}

static void print_link(const page_writer *writer, const char *lead, const char *path)
{
    if (!path) {
        return;
    }
    fprintf(writer->page, "%s<a href=\"", lead);
    print_address(writer->page, g_path_is_absolute(path) ? "" : writer->way_back.text);
    print_address(writer->page, path);
    print_element(writer->page, "\">", path, "</a>");
}

static path_text find_way_back(const char *folder)
{
    g_autofree char *from = os_real_path(folder);
    g_autofree char *to = os_real_path(".");
    path_text way = {""};
    if (!from || !to) {
        return way;
    }
    const path_text start = path_tidy(path_format("%s/", from).text);
    const path_text end = path_tidy(path_format("%s/", to).text);
    size_t shared = 0;
    for (size_t at = 0; start.text[at] && start.text[at] == end.text[at]; at++) {
        shared = start.text[at] == '/' ? at + 1 : shared;
    }
    if (shared == 0) {
        return end; /* on another drive */
    }
    for (const char *at = start.text + shared; (at = strchr(at, '/')); at++) {
        way = path_format("../%s", way.text);
    }
    return path_format("%s%s", way.text, end.text + shared);
}

static void print_measures(FILE *page, const json_t *clip)
{
    fputs("<table><tr><th>loop", page);
    for (int index = 0; index < QUALITY_COLUMN_COUNT; index++) {
        fprintf(page, "<th>%s", quality_columns[index].title);
    }
    fprintf(page, "<tr><td>%s", quality_loop(clip));
    for (int index = 0; index < QUALITY_COLUMN_COUNT; index++) {
        const quality_column *column = &quality_columns[index];
        const bool applies = json_is_object(json_object_get(clip, column->key));
        fprintf(page, "<td>%s&nbsp;%s", quality_value(clip, column).text,
                applies ? column->unit : "");
    }
    fputs("</table>\n", page);
    for (int index = 0; index < QUALITY_COLUMN_COUNT; index++) {
        const quality_words fault = quality_fault(clip, &quality_columns[index]);
        if (fault.text[0]) {
            print_element(page, "<p class=\"fault\">", fault.text, "</p>\n");
        }
    }
}

static void print_files(const page_writer *writer, const json_t *record, const json_t *clip)
{
    const char *source = text_member(record, "clips_from");
    print_element(writer->page, "<p>", source ? source : text_member(record, "model"), "");
    print_link(writer, " &rarr; ", text_member(record, "output"));
    for (int extra = 0; extra < EXTRA_COUNT; extra++) {
        print_link(writer, ", ", text_member(clip, job_extras[extra]));
    }
    fputs("</p>\n", writer->page);
}

/* `clip` is NULL for a job's error. */
static void print_row(const page_writer *writer, const json_t *record, const json_t *clip)
{
    FILE *page = writer->page;
    fputs(json_is_true(json_object_get(clip, "passed")) ? "<article><div>"
                                                        : "<article class=\"bad\"><div>",
          page);
    print_element(page, "<h2>", clip ? text_member(clip, "name") : text_member(record, "output"),
                  "</h2>\n");
    if (clip) {
        print_files(writer, record, clip);
        print_measures(page, clip);
    } else {
        print_element(page, "<p class=\"fault\">", text_member(record, "error"), "</p>\n");
    }
    print_element(page, "<details><summary>command and messages</summary><pre>",
                  text_member(record, "command"), "\n");
    print_element(page, "", text_member(record, "messages"), "</pre></details></div>\n");
    if (text_member(clip, "sheet")) {
        fprintf(page,
                "<img loading=\"lazy\" alt=\"contact sheet\" width=\"%d\" height=\"%d\" src=\"",
                SHEET_WIDTH, SHEET_HEIGHT);
        print_address(page, text_member(clip, "sheet"));
        fputs("\">", page);
    }
    fputs("</article>\n", page);
}

static void print_heading(FILE *page, const summary *results)
{
    size_t errors = 0;
    size_t poor = 0;
    for (const summary_row *row = results->rows; row < results->rows + results->row_count; row++) {
        errors += row->clip == FLN_NONE;
        poor += row->clip != FLN_NONE && row->score > 1;
    }
    g_autofree char *name = g_path_get_basename(results->batch->name);
    fputs(head, page);
    print_element(page, "<title>", name, "</title>\n");
    print_element(page, "<h1>", name, "</h1>\n");
    fprintf(page,
            "<p>Jobs: %zu, of which %zu failed. Clips: %zu, of which %zu past a quality limit. The "
            "worst come first.</p>\n",
            results->batch->job_count, errors, results->row_count - errors, poor);
}

void summary_print_page(FILE *page, const summary *results)
{
    const plan *batch = results->batch;
    const page_writer writer = {page, find_way_back(batch->report_folder.text)};
    print_heading(page, results);
    json_t *record = NULL;
    for (const summary_row *row = results->rows; row < results->rows + results->row_count; row++) {
        if (!record || row->job != row[-1].job) {
            json_decref(record);
            record = record_load_or_blank(batch, &batch->jobs[row->job]);
        }
        const json_t *clips = json_object_get(record, "clips");
        print_row(&writer, record,
                  row->clip == FLN_NONE ? NULL : json_array_get(clips, (size_t)row->clip));
    }
    json_decref(record);
    fputs("</html>\n", page);
}
