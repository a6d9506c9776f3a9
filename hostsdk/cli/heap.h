/* Tunes the C library's heap. */
#pragma once

/* Puts the first few megabytes of the heap on large pages, where the system allows it. */
void heap_prepare(void);

/* Gives free pages back. In a long run, the holes between blocks would add up. */
void heap_tidy(void);
