/* The POSIX functions that tests call and Windows lacks. Every test there includes this first. */
#pragma once

double drand48(void);
char *mkdtemp(char *pattern);
