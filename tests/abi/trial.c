#include "abi/trial.h"

#include <errno.h>
#include <fenv.h>
#include <jansson.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char old_contents[] = "yesterday's work";

void trial_begin(trial *run, const fln_api *tables, const char *folder, fault_kind kind)
{
    *run = (trial){.api = tables,
                   .folder = folder,
                   .kind = kind,
                   .heap.countdown = NEVER,
                   .json_countdown = NEVER,
                   .cancel_countdown = NEVER,
                   .argument_countdown = NEVER,
                   .progress = cancelling_progress(&run->cancel_countdown)};
}

static trial *json_trial;

static void *allocate_json(size_t size)
{
    void *block = json_trial->json_countdown-- == 0 ? NULL : malloc(size);
    errno = block ? errno : ENOMEM;
    json_trial->heap.held += block != NULL;
    return block;
}

static void free_json(void *block)
{
    json_trial->heap.held--;
    free(block);
}

void trial_watch_json(trial *run)
{
    json_trial = run;
    json_set_alloc_funcs(allocate_json, free_json);
}

void trial_leave_json(void)
{
    json_set_alloc_funcs(malloc, free);
}

void trial_note(trial *run, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        run->digest = (run->digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3 + 1;
    }
}

void trial_note_blob(trial *run, fln_blob *blob)
{
    const fln_context_api *contexts = run->api->context;
    trial_note(run, contexts->blob_data(blob), contexts->blob_size(blob));
    contexts->blob_release(blob);
}

/* The thread's locale and floating-point controls, as one number. */
static uint64_t thread_modes(void)
{
    uint64_t modes = (uint64_t)fegetround();
#if !defined(_WIN32)
    modes += (uintptr_t)uselocale(NULL);
#endif
#if defined(__x86_64__)
    modes += (uint64_t)(__builtin_ia32_stmxcsr() >> 6) << 48;
#endif
    return modes;
}

static void set_countdowns(trial *run, long turn)
{
    run->heap.countdown = run->kind == FAULT_ALLOCATION ? turn : NEVER;
    run->json_countdown = run->kind == FAULT_JSON_ALLOCATION ? turn : NEVER;
    run->cancel_countdown = run->kind == FAULT_CANCEL ? turn : NEVER;
    run->argument_countdown = run->kind == FAULT_ARGUMENT ? turn : NEVER;
}

static void arm(trial *run, long turn)
{
    run->turn = turn;
    run->held_before = run->heap.held;
    run->modes_before = thread_modes();
    run->error = run->without_errors ? NULL : &run->message;
    run->message = (fln_error){.code = -1};
    run->spoiled = "";
    run->result_count = 0;
    run->output[0] = '\0';
    set_countdowns(run, turn);
}

void trial_arm(trial *run, bool keeps_room)
{
    run->keeps_room = keeps_room;
    run->most_held = run->heap.held;
    arm(run, 0);
}

static bool has_struck(const trial *run)
{
    return run->kind != FAULT_NONE && run->heap.countdown < 0 && run->json_countdown < 0 &&
           run->cancel_countdown < 0 && run->argument_countdown < 0;
}

static bool output_is_old(const trial *run)
{
    char found[sizeof old_contents + 1];
    FILE *file = fopen(run->output, "rbe");
    if (!file) {
        return false;
    }
    const size_t size = fread(found, 1, sizeof found, file);
    fclose(file);
    return size == sizeof old_contents && memcmp(found, old_contents, size) == 0;
}

static void note_output(trial *run)
{
    char bytes[4096];
    FILE *file = fopen(run->output, "rbe");
    ck_assert_ptr_nonnull(file);
    while (!feof(file) && !ferror(file)) {
        trial_note(run, bytes, fread(bytes, 1, sizeof bytes, file));
    }
    fclose(file);
}

/* What the call did wrong after a fault, or NULL. */
static const char *complaint(const trial *run, fln_status status)
{
    if (status == FLN_OK) {
        return "it went unnoticed";
    }
    const bool lacks_memory = run->kind == FAULT_ALLOCATION || run->kind == FAULT_JSON_ALLOCATION;
    if (lacks_memory != (status == FLN_ERROR_MEMORY) ||
        (run->kind == FAULT_CANCEL) != (status == FLN_ERROR_CANCELLED)) {
        return "the status is wrong";
    }
    if (run->error && (run->error->code != status || !run->error->message[0])) {
        return "the error is not filled in";
    }
    if (run->heap.held != run->held_before && !run->keeps_room) {
        return "memory leaked";
    }
    for (int i = 0; i < run->result_count; i++) {
        if (*run->results[i]) {
            return "the result is not NULL";
        }
    }
    return run->output[0] && !output_is_old(run) ? "the old file is damaged" : NULL;
}

bool trial_judge(trial *run, fln_status status, const char *call)
{
    const bool struck = has_struck(run);
    set_countdowns(run, NEVER);
    const char *wrong = struck ? complaint(run, status) : status ? "it failed unharmed" : NULL;
    wrong = thread_modes() == run->modes_before ? wrong : "the thread's modes are changed";
    if (wrong) {
        ck_abort_msg("%.70s: fault %ld (%s): %s: %d, \"%s\"", call, run->turn, run->spoiled, wrong,
                     status, run->message.message);
    }
    if (!struck) {
        if (run->output[0]) {
            note_output(run);
        }
        return true;
    }
    run->faults++;
    /* A call that kept its memory will not allocate it again, so the countdown starts over. */
    const bool has_grown = run->keeps_room && run->heap.held > run->most_held;
    run->most_held = has_grown ? run->heap.held : run->most_held;
    /* A call may make many thousands of JSON values, so the later ones are only sampled. */
    const long stride = run->kind == FAULT_JSON_ALLOCATION ? 1 + run->turn / 64 : 1;
    arm(run, has_grown ? 0 : run->turn + stride);
    return false;
}

bool trial_spoils(trial *run, const char *what)
{
    const bool due = run->argument_countdown-- == 0;
    run->spoiled = due ? what : run->spoiled;
    return due;
}

uint32_t trial_size(trial *run, size_t size, const char *what)
{
    const uint32_t bad[] = {0, (uint32_t)size - 4, UINT32_MAX};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        if (trial_spoils(run, what)) {
            return bad[i];
        }
    }
    return (uint32_t)size;
}

double trial_number(trial *run, double value, const char *what)
{
    static const double bad[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        if (trial_spoils(run, what)) {
            return bad[i];
        }
    }
    return value;
}

void *trial_floats(trial *run, const void *array, size_t size, const char *what)
{
    const float last = (float)trial_number(run, 0, what);
    if (isfinite(last)) {
        return (void *)array;
    }
    ck_assert_uint_le(size, sizeof run->spoiled_bytes);
    memcpy(run->spoiled_bytes, array, size);
    memcpy(run->spoiled_bytes + size - sizeof last, &last, sizeof last);
    return run->spoiled_bytes;
}

void *trial_result(trial *run, void *place)
{
    void **result = place;
    *result = run;
    run->results[run->result_count++] = result;
    return place;
}

const char *trial_output(trial *run, const char *name)
{
    snprintf(run->output, sizeof run->output, "%s/%s", run->folder, name);
    if (run->turn == 0 || !output_is_old(run)) {
        FILE *file = fopen(run->output, "wbe");
        ck_assert_ptr_nonnull(file);
        fwrite(old_contents, 1, sizeof old_contents, file);
        fclose(file);
    }
    return run->output;
}
