/* Why a call of the system failed. */
#pragma once

#include <stddef.h>

/* 0 is success. Other values mean something only to the function below. */
typedef int system_error;

/* The result may point into `room`, or to a constant. */
const char *system_error_text(system_error code, char *room, size_t size);
