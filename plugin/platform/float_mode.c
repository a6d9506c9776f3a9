#include "platform/environment.h"

#if defined(__x86_64__)
#include <xmmintrin.h>

enum {
    OWN_MODE = 0x9FC0,  /* flush to zero, denormals are zero, every exception masked */
    STATUS_BITS = 0x3F, /* sticky flags, which are not worth a slow write to the register */
    X87_ROUNDING = 0xC00,
};

/* The C library reads and prints numbers in the rounding mode of the old x87 unit. */
static uint16_t read_x87_control(void)
{
    uint16_t control = 0;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    return control;
}

static uint64_t read_mode(void)
{
    return (_mm_getcsr() & ~(uint32_t)STATUS_BITS) | (uint64_t)(read_x87_control() & X87_ROUNDING)
                                                         << 32;
}

static void write_mode(uint64_t mode)
{
    _mm_setcsr((_mm_getcsr() & STATUS_BITS) | (uint32_t)mode);
    const uint16_t control = read_x87_control();
    const uint16_t wanted = (uint16_t)((control & ~X87_ROUNDING) | (mode >> 32));
    if (wanted != control) {
        __asm__ volatile("fldcw %0" : : "m"(wanted));
    }
}
#elif defined(__aarch64__)
enum { OWN_MODE = 1 << 24 }; /* flush to zero */

static uint64_t read_mode(void)
{
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}
#else
#include <fenv.h>

enum { OWN_MODE = FE_TONEAREST };

static uint64_t read_mode(void)
{
    return (uint64_t)fegetround();
}

static void write_mode(uint64_t mode)
{
    fesetround((int)mode);
}
#endif

uint64_t float_mode_enter(void)
{
    const uint64_t host_mode = read_mode();
    if (host_mode != OWN_MODE) {
        write_mode(OWN_MODE);
    }
    return host_mode;
}

void float_mode_leave(const uint64_t *saved)
{
    if (*saved != OWN_MODE) {
        write_mode(*saved);
    }
}
