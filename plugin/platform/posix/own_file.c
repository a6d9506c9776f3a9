#include "platform/child.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char anchor = 0;

#if defined(__APPLE__)
bool own_file(char path[PATH_BYTES])
{
    Dl_info symbol;
    return dladdr(&anchor, &symbol) && realpath(symbol.dli_fname, path);
}
#else
#include <link.h>

/* The host may have opened the plugin by a relative path and changed folder since, so its folder
 * comes from the dynamic loader. */
bool own_file(char path[PATH_BYTES])
{
    Dl_info symbol;
    struct link_map *module = NULL;
    if (!dladdr1(&anchor, &symbol, (void **)&module, RTLD_DL_LINKMAP) || !module->l_name[0]) {
        return realpath("/proc/self/exe", path) != NULL;
    }
    char opened[PATH_MAX + NAME_MAX + 1];
    if (dlinfo(module, RTLD_DI_ORIGIN, opened) != 0) {
        return false;
    }
    const size_t length = strlen(opened);
    const char *slash = strrchr(module->l_name, '/');
    snprintf(opened + length, sizeof opened - length, "/%s", slash ? slash + 1 : module->l_name);
    return realpath(opened, path) != NULL;
}
#endif
