/* The inexact single-precision functions of <math.h>, in place of the system's. C libraries differ
 * in their last bit. Each is worked out in double precision and rounded, which gives the same float
 * on every system unless the true value lies within a double's last bit of a tie. */
#include <math.h>

/* Visible, so that the importer's assimp takes them too. The plugin does not export them. */
#if defined(__ELF__)
#pragma GCC visibility push(default)
#endif

#define BY_DOUBLE(name)                                                                            \
    float name##f(float x)                                                                         \
    {                                                                                              \
        return (float)name((double)x);                                                             \
    }
#define BY_DOUBLES(name)                                                                           \
    float name##f(float x, float y)                                                                \
    {                                                                                              \
        return (float)name((double)x, (double)y);                                                  \
    }

BY_DOUBLE(acos)
BY_DOUBLE(asin)
BY_DOUBLE(atan)
BY_DOUBLE(cbrt)
BY_DOUBLE(cos)
BY_DOUBLE(exp)
BY_DOUBLE(exp2)
BY_DOUBLE(expm1)
BY_DOUBLE(log)
BY_DOUBLE(log10)
BY_DOUBLE(log1p)
BY_DOUBLE(log2)
BY_DOUBLE(sin)
BY_DOUBLE(tan)
BY_DOUBLE(tanh)
BY_DOUBLES(atan2)
BY_DOUBLES(hypot)
BY_DOUBLES(pow)

/* Compilers call this for the sine and cosine of one angle. */
void sincosf(float x, float *sine, float *cosine)
{
    *sine = (float)sin((double)x);
    *cosine = (float)cos((double)x);
}

#if defined(_WIN32)
/* MinGW's uses the x87 unit, whose sine is inexact near a multiple of pi. */
void sincos(double x, double *sine, double *cosine)
{
    const volatile double same = x; /* or the two calls would be merged into this one */
    *sine = sin(x);
    *cosine = cos(same);
}
#endif
