/* Fault injection. A trial repeats each call with the fault at its first allocation, progress
 * report or argument, then at its second, and so on until the call succeeds. Each faulty call must
 * fail cleanly. */
#pragma once

#include "support/faults.h"

typedef enum fault_kind {
    FAULT_NONE,
    FAULT_ALLOCATION,
    FAULT_JSON_ALLOCATION, /* which comes from malloc, and not from the host */
    FAULT_CANCEL,
    FAULT_ARGUMENT,
} fault_kind;

enum { MAX_RESULTS = 4, MAX_SPOILED_BYTES = 1024, MAX_OUTPUT_PATH = 512 };

typedef struct trial {
    const fln_api *api;
    const char *folder; /* for outputs */
    fault_kind kind;
    bool without_errors; /* whether calls get NULL for their fln_error */
    long faults;
    uint64_t digest; /* of all that the calls gave back */

    test_heap heap;
    _Atomic long json_countdown;
    long cancel_countdown;
    long argument_countdown;
    fln_progress progress;
    fln_error message;
    fln_error *error;

    /* About the call being made. */
    long turn;
    long held_before;
    long most_held;
    uint64_t modes_before;
    bool keeps_room;
    const char *spoiled;
    void **results[MAX_RESULTS];
    int result_count;
    char output[MAX_OUTPUT_PATH];
    _Alignas(16) char spoiled_bytes[MAX_SPOILED_BYTES];
} trial;

/* `folder` must exist. */
void trial_begin(trial *run, const fln_api *tables, const char *folder, fault_kind kind);
/* Between these two, jansson's allocations are counted in the trial's heap, and can be failed. */
void trial_watch_json(trial *run);
void trial_leave_json(void);
void trial_note(trial *run, const void *bytes, size_t size);
/* Releases the blob too. */
void trial_note_blob(trial *run, fln_blob *blob);

/* The macros below need a `trial *run`. */
#define TRY(call) TRY_CALL(call, #call, false)
/* For a call that keeps the working memory that it got before it failed. */
#define TRY_KEEPING_ROOM(call) TRY_CALL(call, #call, true)
#define TRY_CALL(call, text, keeps) for (trial_arm(run, keeps); !trial_judge(run, call, text);)

/* These mark the arguments and fields that FAULT_ARGUMENT makes invalid, in each way in turn. */
#define NEEDED(pointer) (trial_spoils(run, "NULL for " #pointer) ? NULL : (pointer))
#define SIZE(type) trial_size(run, sizeof(type), "the size of " #type)
#define NUMBER(value) trial_number(run, value, "the number " #value)
#define FLOAT(value) ((float)NUMBER(value))
#define INDEX(value) (trial_spoils(run, "the index " #value) ? INT32_MAX : (value))
/* An array or struct that ends in floats, the last of which is made NaN or infinite. */
#define FLOATS(array) trial_floats(run, &(array), sizeof(array), "a float in " #array)
/* `bad` in place of `good`. */
#define UNLESS(good, bad) (trial_spoils(run, #bad) ? (bad) : (good))

/* A `**` argument, which a failure must leave NULL. */
#define RESULT(place) (trial_spoils(run, "NULL for " #place) ? NULL : trial_result(run, place))
/* The path of a file that exists, which a failure must leave as it was. */
#define OUTPUT(name) NEEDED(trial_output(run, name))

void trial_arm(trial *run, bool keeps_room);
bool trial_judge(trial *run, fln_status status, const char *call);
bool trial_spoils(trial *run, const char *what);
uint32_t trial_size(trial *run, size_t size, const char *what);
double trial_number(trial *run, double value, const char *what);
void *trial_floats(trial *run, const void *array, size_t size, const char *what);
void *trial_result(trial *run, void *place);
const char *trial_output(trial *run, const char *name);
