/* Whatever the host has set for its process, the bytes are the same. The trial checks after each
 * call that the host has its own locale and floating-point mode back. */
#include "abi/tour.h"

#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Turkish has a decimal comma, and its capital of "i" is not "I". */
static void speak_turkish(void)
{
    const char *words[] = {"localedef",        "-i", "tr_TR", "-f", "ISO-8859-9",
                           scratch_path("tr"), NULL};
    pid_t compiler = 0;
    ck_assert_int_eq(posix_spawnp(&compiler, *words, NULL, NULL, (char **)words, environ), 0);
    waitpid(compiler, NULL, 0);
    setenv("LOCPATH", scratch_path("."), 1);
    ck_assert_msg(setlocale(LC_ALL, "tr"), "needs `locales`, which `./run test` installs");
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}

TEST(test_a_comma_locale_changes_nothing)
{
    const uint64_t expected = plain_tour(1);
    speak_turkish();
    setenv("LC_ALL", "tr", 1);
    ck_assert_uint_eq(plain_tour(3), expected);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}

TEST_EACH(test_the_rounding_mode_changes_nothing, 3)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const uint64_t expected = plain_tour(1);
    ck_assert_int_eq(fesetround(modes[_i]), 0);
    ck_assert_uint_eq(plain_tour(3), expected);
}

#if defined(__x86_64__)
TEST(test_flush_to_zero_changes_nothing)
{
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    const uint64_t expected = plain_tour(1);
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
    ck_assert_uint_eq(plain_tour(3), expected);
}

TEST(test_a_host_that_traps_floating_point_exceptions_gets_none)
{
    const uint64_t expected = plain_tour(1);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    ck_assert_uint_eq(plain_tour(3), expected);
}
#endif

TEST(test_ignoring_sigchld_changes_nothing)
{
    const uint64_t expected = plain_tour(1);
    signal(SIGCHLD, SIG_IGN);
    ck_assert_uint_eq(plain_tour(3), expected);
}

TEST(test_a_pipe_with_no_reader_is_an_error_and_not_a_signal)
{
    static char much[1 << 20];
    const char *path = scratch_path("pipe");
    ck_assert_int_eq(mkfifo(path, S_IRWXU), 0);
    if (fork() == 0) {
        _exit(open(path, O_RDONLY) < 0);
    }
    ASSERT_FAILS(api.context->write_file(test_context, path, much, sizeof much, &test_error),
                 FLN_ERROR_IO, "Broken pipe");
}

TEST(test_a_file_size_limit_is_an_error_and_not_a_signal)
{
    static char much[1 << 20];
    const struct rlimit limit = {sizeof much / 2, sizeof much / 2};
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
    ASSERT_FAILS(
        api.context->write_file(test_context, scratch_path("big"), much, sizeof much, &test_error),
        FLN_ERROR_IO, "too large");
}
