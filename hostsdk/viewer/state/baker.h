/* Keeps a bake and a preview of the current clip up to date, on another thread. A draft comes
 * first, and the mesh clean-up and the report follow it. */
#pragma once

#include "viewer/state/bake_run.h"
#include "viewer/state/document.h"
#include "viewer/state/job.h"

typedef struct baker {
    bake_run *latest; /* of the clip last asked for, or NULL */
    bake_run *next;
    job *job;
    /* A clean-up that was cancelled. It may be slow to stop, so the next draft does not wait. */
    bake_run *dropped;
    job *stopping;
    unsigned wanted_revision;
    gint64 wanted_since;
    double draft_seconds; /* from the last edit to its draft */
} baker;

void baker_clear(baker *self);

/* Whether `latest` comes from the document as it is now. */
bool baker_is_current(const baker *self, const document *file, int32_t clip);

bool baker_is_busy(const baker *self);

/* Starts a bake if one is needed. A short one that is out of date may finish first, so that a drag
 * shows results as it goes. */
void baker_request(baker *self, const document *file, int32_t clip, double time);

/* Returns whether `latest` changed. If that bake failed, `error` says why. */
bool baker_collect(baker *self, int32_t clip, fln_error *error);
