/* The functions of win-iconv, whose header GLib's source lacks. */
#pragma once

#include <stddef.h>

typedef void *iconv_t;

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **input, size_t *input_left, char **output,
             size_t *output_left);
int iconv_close(iconv_t converter);
