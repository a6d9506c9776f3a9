/* Choosing files, and asking before unsaved edits are dropped. */
#pragma once

#include "viewer/widgets/window.h"

typedef enum file_purpose {
    FILE_OPEN,
    FILE_CLIPS,
    FILE_PROP,
    FILE_PARTNER,
    FILE_SAVE,
    FILE_RIG,
    FILE_BAKE_ALL,
    FILE_BAKE_CLIP,
    FILE_EFFECTS
} file_purpose;

void files_choose(window *view, file_purpose purpose);

/* A recipe if the name ends in .json, and otherwise a character. */
void files_open(window *view, const char *path);
void files_save(window *view);
void files_quit(window *view);

/* The recipe's file has changed, and so has the recipe. */
void files_ask_about_reloading(window *view);
