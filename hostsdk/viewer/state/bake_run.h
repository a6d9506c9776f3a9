/* A bake of one clip with one recipe, and its preview. */
#pragma once

#include "viewer/state/character.h"

typedef struct bake_run {
    const character *character;
    int32_t clip;
    char *recipe_text;
    fln_recipe *recipe;
    bool is_draft;            /* with no clean-up and no report, which take most of the time */
    fln_baked *baked;         /* NULL for the rest pose */
    fln_playback_info played; /* zero for the rest pose */
    json_t *quality;          /* the clip's part of the report */
    fln_preview *preview;     /* NULL after a failure */
    double time;              /* that its effects are played up to beforehand */
    double duration;          /* of the clip and the effects */
    double fps;               /* of the bake; zero for the rest pose */
} bake_run;

/* A job's work. It fills in a run that has its first five members and its time. */
bool bake_run_make(void *run, const fln_progress *progress, fln_error *error);
/* Also takes NULL. */
void bake_run_free(bake_run *run);
