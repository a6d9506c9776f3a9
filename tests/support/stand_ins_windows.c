#include "support/stand_ins_windows.h"

#include <direct.h>
#include <process.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The generator that POSIX specifies. */
double drand48(void)
{
    static uint64_t state;
    state = (state * 0x5DEECE66D + 0xB) & 0xFFFFFFFFFFFF;
    return (double)state * 0x1p-48;
}

char *mkdtemp(char *pattern)
{
    char *mark = pattern + strlen(pattern) - strlen("XXXXXX");
    for (unsigned tries = 0; tries < 0x1000; tries++) {
        sprintf(mark, "%06x", ((unsigned)_getpid() * 0x400 + tries) & 0xFFFFFF);
        if (_mkdir(pattern) == 0) {
            return pattern;
        }
    }
    return NULL;
}
