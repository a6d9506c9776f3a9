#include "formats/caches/rows.h"

#include "base/context.h"
#include "base/tasks.h"

#include <stdarg.h>
#include <stdio.h>

enum { TASK_ROWS = 2048, TASK_BYTES = TASK_ROWS * MAX_ROW_BYTES, MILLION = 1000000 };

#define LARGEST_DECIMAL 1e12

void row_writer_close(row_writer *writer)
{
    output_abandon(writer->file);
    memory_free(writer->context, writer->room);
}

bool rows_open(row_writer *writer, const char *path, fln_error *error)
{
    if (!writer->room) {
        const uint32_t tasks = 4 * writer->context->threads;
        writer->task_count = tasks < MAX_ROW_TASKS ? tasks : MAX_ROW_TASKS;
        writer->room = memory_allocate(writer->context, writer->task_count, TASK_BYTES);
    }
    if (!writer->room || !path) {
        return fail_memory(error);
    }
    writer->file = output_open(writer->context, path, error);
    return writer->file;
}

bool rows_commit(row_writer *writer, fln_error *error)
{
    TIME_STAGE(writer->context, STAGE_WRITE);
    output_file *file = writer->file;
    writer->file = NULL;
    return output_commit(file, error);
}

bool rows_check(row_writer *writer, fln_error *error)
{
    return !output_failed(writer->file) || rows_commit(writer, error);
}

void rows_text(row_writer *writer, const char *text)
{
    output_write(writer->file, text, strlen(text));
}

void rows_format(row_writer *writer, const char *format, ...)
{
    char line[MAX_ROW_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    rows_text(writer, line);
}

typedef struct row_job {
    const particle_arrays *arrays;
    row_function function;
    const void *data;
    char *room;
    size_t first;
    size_t sizes[MAX_ROW_TASKS];
} row_job;

static void make_rows(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    row_job *job = data;
    char *start = job->room + (size_t)task * TASK_BYTES;
    char *at = start;
    const size_t first = job->first + (size_t)task * TASK_ROWS;
    for (size_t i = first; i < first + TASK_ROWS && i < job->arrays->count; i++) {
        at = job->function(job->data, job->arrays, i, at);
    }
    job->sizes[task] = (size_t)(at - start);
}

void rows_write(row_writer *writer, const particle_arrays *arrays, row_function function,
                const void *data)
{
    TIME_STAGE(writer->context, STAGE_WRITE);
    row_job job = {arrays, function, data, writer->room};
    while (job.first < arrays->count) {
        const uint32_t left = (uint32_t)((arrays->count - job.first + TASK_ROWS - 1) / TASK_ROWS);
        const uint32_t tasks = left < writer->task_count ? left : writer->task_count;
        tasks_run(writer->context, tasks, make_rows, &job);
        for (size_t task = 0; task < tasks; task++) {
            output_write(writer->file, writer->room + task * TASK_BYTES, job.sizes[task]);
        }
        job.first += (size_t)tasks * TASK_ROWS;
    }
}

char *put_whole(char *at, uint64_t value)
{
    char *end = at + 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10) {
        end++;
    }
    for (char *digit = end; digit > at; value /= 10) {
        *--digit = (char)('0' + value % 10);
    }
    return end;
}

char *put_decimal(char *at, float value)
{
    const double size = __builtin_fabs(value);
    const uint64_t millionths =
        (uint64_t)(int64_t)((size < LARGEST_DECIMAL ? size : LARGEST_DECIMAL) * MILLION + 0.5);
    *at = '-';
    at = put_whole(at + (value < 0 && millionths > 0), millionths / MILLION);
    char *end = at + 7;
    uint32_t fraction = (uint32_t)(millionths % MILLION);
    for (char *digit = end - 1; digit > at; digit--, fraction /= 10) {
        *digit = (char)('0' + fraction % 10);
    }
    *at = '.';
    while (end[-1] == '0') {
        end--;
    }
    return end == at + 1 ? at : end;
}

char *put_decimals(char *at, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        *at = ',';
        at = put_decimal(at + (i > 0), values[i]);
    }
    return at;
}
