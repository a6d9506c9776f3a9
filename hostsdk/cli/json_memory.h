#pragma once

/* From now on the program ends with an error if jansson runs out of memory. Some of its functions
 * would go on without the value, and each output is whole however the program ends. */
void exit_when_json_memory_fails(void);
