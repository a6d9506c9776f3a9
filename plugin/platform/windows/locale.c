#include "platform/environment.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef struct saved_locale {
    int thread_mode;
    char name[];
} saved_locale;

/* msvcrt.dll may have no locale for one thread. A plugin that is built on it shares no locale with
 * hosts, which are built on the Universal C Runtime. */
void *locale_enter(void)
{
    const char *name = setlocale(LC_ALL, NULL);
    saved_locale *saved =
        name && strcmp(name, "C") != 0 ? malloc(sizeof *saved + strlen(name) + 1) : NULL;
    if (!saved) {
        return NULL;
    }
    memcpy(saved->name, name, strlen(name) + 1);
    saved->thread_mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if (_configthreadlocale(0) != _ENABLE_PER_THREAD_LOCALE) {
        free(saved);
        return NULL;
    }
    setlocale(LC_ALL, "C");
    return saved;
}

void locale_leave(void *const *saved)
{
    saved_locale *host = *saved;
    if (host) {
        setlocale(LC_ALL, host->name);
        _configthreadlocale(host->thread_mode);
        free(host);
    }
}
