#include "support/stand_ins_windows.h"

#include <direct.h>
#include <process.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t state;

void srand48(long seed)
{
    state = (uint64_t)(uint32_t)seed << 16 | 0x330E;
}

/* The generator that POSIX specifies. */
double drand48(void)
{
    state = (state * 0x5DEECE66D + 0xB) & 0xFFFFFFFFFFFF;
    return (double)state * 0x1p-48;
}

int rand_r(unsigned *seed)
{
    *seed = *seed * 1103515245 + 12345;
    return (int)(*seed >> 16 & RAND_MAX);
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
