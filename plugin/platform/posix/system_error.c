#include "platform/system_error.h"

#include <string.h>

const char *system_error_text(system_error code, char *room, size_t size)
{
#if defined(__GLIBC__)
    return strerror_r(code, room, size);
#else
    strerror_r(code, room, size);
    return room;
#endif
}
