/* What the benchmark programs share. Each prints one JSON object for its suite to read. */
#pragma once

#include <flounce_loader.h>

extern fln_api api;
extern fln_error bench_error;

/* Opens the plugin if need be. `isa` may be "best". */
fln_context *bench_context(const char *isa, uint32_t threads);

/* Exits with the message in `bench_error` unless `status` is FLN_OK. */
void bench_require(fln_status status);

/* CPU time is that of the whole process. */
double cpu_seconds(void);
double wall_seconds(void);
double peak_megabytes(void);

typedef struct timing {
    double cpu;
    double wall;
} timing;

/* The least seconds, by each clock, that one of `runs` calls took. */
timing bench_time(void (*work)(void *data), void *data, int runs);
