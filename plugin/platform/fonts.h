/* The fonts that come with a system that has no fontconfig. */
#pragma once

#include <stdint.h>

/* Calls `visit` with the path of each font that may be there, best first for a text whose highest
 * character is `highest`. */
void stock_fonts_visit(uint32_t highest, void (*visit)(void *user, const char *path), void *user);
