/* What every Check suite here starts from. Each file is a suite. Each test has its own process,
 * except on Windows, which cannot fork. */
#pragma once

#include <check.h>
#include <flounce_loader.h>

#include <stdbool.h>
#include <string.h>

/* Check's old name for ck_abort_msg would hide the plugin's own function. */
#undef fail

/* The plugin, opened with dlopen, and a default context and an error for each test. The context
 * also serves for calling the plugin's internals, which are linked in. */
extern fln_api api;
extern fln_context *test_context;
extern fln_error test_error;

void test_register(const TTest *test, int repeats);

/* TEST_EACH runs its body once for each `_i` below `repeats`. */
#define TEST_EACH(name, repeats)                                                                   \
    static void name(int _i);                                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static const TTest test = {#name, name, __FILE__, __LINE__};                               \
        test_register(&test, (int)(repeats));                                                      \
    }                                                                                              \
    static void name(int _i __attribute__((unused)))
#define TEST(name) TEST_EACH(name, 1)

/* For ABI calls that were given `&test_error`. */
#define ASSERT_OK(call) ck_assert_msg((call) == FLN_OK, "%s: %s", #call, test_error.message)
#define ASSERT_FAILS(call, status, words)                                                          \
    do {                                                                                           \
        ck_assert_int_eq(call, status);                                                            \
        ASSERT_CONTAINS(test_error.message, words);                                                \
    } while (0)
#define ASSERT_CONTAINS(text, words)                                                               \
    ck_assert_msg(strstr(text, words), "\"%s\" is not in \"%.900s\"", words, text)

void test_at_end(void (*cleanup)(void));

/* These paths last until the test ends. */
const char *source_path(const char *relative); /* such as "fixtures/dancer.glb" */
const char *scratch_path(const char *name);    /* in a folder that is removed after the test */
/* A public test file, such as "glb/m2m_fox.glb". Where they are absent, it says that the test is
 * skipped and returns NULL, and the test should return. */
const char *asset_path(const char *relative);

/* Each fails the test if it cannot do its job. The caller releases the result. */
fln_recipe *test_recipe(const char *json);
fln_context *test_context_with(const char *isa, uint32_t threads);

/* The instruction sets that this processor runs, "scalar" first; ends with a NULL. */
const char *const *test_isas(void);

/* Everything that contexts from this file have logged in this test, a line each. */
const char *test_log(void);
