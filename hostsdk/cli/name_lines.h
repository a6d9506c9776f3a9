/* Prints a list of names of any length, as notes of one line each. */
#pragma once

#include "cli/terminal.h"

/* Start one as {screen, "Label"}. */
typedef struct name_lines {
    terminal *screen;
    const char *label;
    char line[400];
} name_lines;

void name_lines_add(name_lines *lines, const char *name, const char *remark);
/* Prints the last line. An empty list prints nothing. */
void name_lines_finish(name_lines *lines);
