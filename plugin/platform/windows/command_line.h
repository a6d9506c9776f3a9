/* Windows hands a program one line, which its C library splits into arguments again. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Quotes each of `arguments`, which end with a NULL. False if the line does not fit. */
bool command_line_join(const char *const *arguments, char *line, size_t size);
