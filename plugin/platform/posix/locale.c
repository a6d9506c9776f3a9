#include "platform/environment.h"

#include <locale.h>

void *locale_enter(void)
{
    /* The C library keeps the "C" locale ready made, so this allocates nothing. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

void locale_leave(void *const *saved)
{
    if (*saved) {
        freelocale(uselocale(*saved));
    }
}
