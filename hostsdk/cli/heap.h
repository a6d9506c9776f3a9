/* Tunes the C library's heap for a short run. */
#pragma once

/* Puts the first few megabytes of the heap on large pages, where the system allows it. */
void heap_prepare(void);
