#include "cli/name_lines.h"

#include <string.h>

enum { LINE_BYTES = 84 };

void name_lines_add(name_lines *lines, const char *name, const char *remark)
{
    if (strlen(lines->line) + strlen(name) + strlen(remark) > LINE_BYTES) {
        name_lines_finish(lines);
    }
    const size_t end = strlen(lines->line);
    snprintf(lines->line + end, sizeof lines->line - end, "%s%s%s", end ? ", " : "", name, remark);
}

void name_lines_finish(name_lines *lines)
{
    if (lines->line[0]) {
        terminal_note(lines->screen, "%s: %s", lines->label, lines->line);
    }
    lines->line[0] = '\0';
}
