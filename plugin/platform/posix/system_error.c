#include "platform/system_error.h"

#include <string.h>

const char *system_error_text(system_error code, char *room, size_t size)
{
    return strerror_r(code, room, size);
}
