/* The POSIX functions that tests call and Windows lacks. Every test there includes this first. */
#pragma once

void srand48(long seed);
double drand48(void);
int rand_r(unsigned *seed);
char *mkdtemp(char *pattern);
