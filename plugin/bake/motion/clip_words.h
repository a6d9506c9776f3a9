/* What a clip's name says about whether it repeats. */
#pragma once

typedef enum clip_hint {
    HINT_NONE,
    HINT_ONE_SHOT, /* "Attack", "Jump" */
    HINT_ONGOING,  /* any other word in -ing: "Blocking", but also "Kneeling" */
    HINT_CYCLE,    /* "Idle", "Walk" */
    HINT_LOOP      /* the author's own word for it: "Loop", "Cycle" */
} clip_hint;

/* The last known word decides: "Run_Attack" is an attack, and "Jump_Idle" an idle. */
clip_hint clip_words_read(const char *name);
