/* Keeps a bake and a preview of the current clip up to date, on another thread. A draft comes
 * first, and the mesh clean-up follows it. */
#pragma once

#include "viewer/state/document.h"
#include "viewer/state/job.h"

typedef struct clip_run {
    const character *character;
    int32_t clip;
    char *recipe_text;
    fln_recipe *recipe;
    bool is_draft;
    fln_baked *baked;         /* NULL for the rest pose */
    fln_playback_info played; /* zero for the rest pose */
    json_t *quality;          /* the clip's part of the report */
    fln_preview *preview;     /* NULL after a failure */
    double time;              /* that its effects are played up to beforehand */
    double duration;          /* of the clip and the effects */
} clip_run;

typedef struct baker {
    clip_run *latest; /* of the clip last asked for, or NULL */
    clip_run *next;
    job *job;
} baker;

void baker_clear(baker *self);

/* Whether `latest` comes from the document as it is now. */
bool baker_is_current(const baker *self, const document *file, int32_t clip);

/* Starts a bake if one is needed. A short one that is out of date may finish first, so that a drag
 * shows results as it goes. */
void baker_request(baker *self, const document *file, int32_t clip, double time);

/* Returns whether `latest` changed. If that bake failed, `error` says why. */
bool baker_collect(baker *self, int32_t clip, fln_error *error);
