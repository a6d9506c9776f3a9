#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

fln_api api;
fln_error bench_error;

void bench_require(fln_status status)
{
    if (status != FLN_OK) {
        fprintf(stderr, "%s\n", bench_error.message);
        exit(EXIT_FAILURE);
    }
}

fln_context *bench_context(const char *isa, uint32_t threads)
{
    if (!api.library) {
        bench_require(fln_api_open(BUILD_FOLDER "/lib/libflounce.so", &api, &bench_error));
    }
    const fln_context_desc desc = {sizeof desc, threads, strcmp(isa, "best") == 0 ? NULL : isa};
    fln_context *context = NULL;
    bench_require(api.context->create(&desc, &context, &bench_error));
    return context;
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double cpu_seconds(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

double wall_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

/* getrusage would start from the peak of the process that started this one. */
double peak_megabytes(void)
{
    static const char label[] = "VmHWM:";
    char line[256];
    double kilobytes = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status)) {
        if (strncmp(line, label, strlen(label)) == 0) {
            kilobytes = strtod(line + strlen(label), NULL);
        }
    }
    fclose(status);
    return kilobytes / 1024;
}

timing bench_time(void (*work)(void *data), void *data, int runs)
{
    timing best = {INFINITY, INFINITY};
    for (int run = 0; run < runs; run++) {
        const timing start = {cpu_seconds(), wall_seconds()};
        work(data);
        best.cpu = fmin(best.cpu, cpu_seconds() - start.cpu);
        best.wall = fmin(best.wall, wall_seconds() - start.wall);
    }
    return best;
}
