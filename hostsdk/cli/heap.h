/* Tunes the C library's heap. */
#pragma once

/* Puts the first few megabytes of the heap on large pages, where the system allows it. */
void heap_prepare(void);

/* Gives free pages back. In a long run, the holes between blocks would add up. */
void heap_tidy(void);

/* From now on the program ends with an error if jansson runs out of memory. Some of its functions
 * would go on without the value, and each output is whole however the program ends. */
void heap_check_json(void);
