/* Turns particles into the rows of a file on all threads, and writes them in order. */
#pragma once

#include "base/files.h"
#include "model/particle_arrays.h"

#include <string.h>

enum { MAX_ROW_BYTES = 640, MAX_ROW_TASKS = 32 };

/* Writes one row at `at`, and returns its end. */
typedef char *(*row_function)(const void *data, const particle_arrays *arrays, size_t index,
                              char *at);

typedef struct row_writer {
    fln_context *context;
    output_file *file;
    uint32_t task_count;
    char *room;
} row_writer;

/* Closing abandons a file that was not committed. */
void row_writer_close(row_writer *writer);
#define SCRATCH_ROW_WRITER(name, owner)                                                            \
    __attribute__((cleanup(row_writer_close))) row_writer name = {.context = (owner)}

/* A writer can write one file after another. A NULL `path` counts as out of memory. */
bool rows_open(row_writer *writer, const char *path, fln_error *error);
bool rows_commit(row_writer *writer, fln_error *error);
/* False, with the cause, once a write has failed. */
bool rows_check(row_writer *writer, fln_error *error);

/* For text of any length, and for a line of up to MAX_ROW_BYTES. */
void rows_text(row_writer *writer, const char *text);
void rows_format(row_writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
void rows_write(row_writer *writer, const particle_arrays *arrays, row_function function,
                const void *data);

/* These are for row functions, and return the new end. A decimal takes at most 21 characters. */
static inline char *put_bytes(char *at, const void *bytes, size_t size)
{
    return (char *)memcpy(at, bytes, size) + size;
}

char *put_whole(char *at, uint64_t value);
/* Rounded to six places, without the zeros at its end. */
char *put_decimal(char *at, float value);
/* With commas between them. */
char *put_decimals(char *at, const float *values, size_t count);
