#include "support/test.h"

#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_TESTS = 1024, MAX_PATHS = 4096, MAX_CLEANUPS = 8, SECONDS_PER_TEST = 300 };

fln_api api;
fln_context *test_context;
fln_error test_error;

static struct {
    const TTest *test;
    int repeats;
} tests[MAX_TESTS];
static int test_count;

static char *paths[MAX_PATHS];
static int path_count;
static void (*cleanups[MAX_CLEANUPS])(void);
static int cleanup_count;
static char scratch_folder[256];
static char log_text[65536];
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;

void test_register(const TTest *test, int repeats)
{
    if (test_count == MAX_TESTS) {
        abort();
    }
    tests[test_count].test = test;
    tests[test_count++].repeats = repeats;
}

void test_at_end(void (*cleanup)(void))
{
    ck_assert_int_lt(cleanup_count, MAX_CLEANUPS);
    cleanups[cleanup_count++] = cleanup;
}

static const char *joined(const char *folder, const char *name)
{
    ck_assert_int_lt(path_count, MAX_PATHS);
    ck_assert_int_gt(asprintf(&paths[path_count], "%s/%s", folder, name), 0);
    return paths[path_count++];
}

const char *source_path(const char *relative)
{
    return joined(SOURCE_FOLDER, relative);
}

const char *scratch_path(const char *name)
{
    if (!*scratch_folder) {
        const char *parent = getenv("TMPDIR") ? getenv("TMPDIR") : getenv("TEMP");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/flounce-test-XXXXXX",
                 parent ? parent : "/tmp");
        ck_assert_ptr_nonnull(mkdtemp(scratch_folder));
        /* So that a test can put it into JSON as it is. */
        for (char *at = scratch_folder; (at = strchr(at, '\\'));) {
            *at = '/';
        }
    }
    return joined(scratch_folder, name);
}

const char *asset_path(const char *relative)
{
    const char *chosen = getenv("FLOUNCE_ASSETS");
    const char *folder = chosen ? chosen : SOURCE_FOLDER "/../shared/assets";
    if (access(folder, F_OK) != 0) {
        printf("skipped: %s needs the public test files\n", tcase_name());
        fflush(stdout);
        return NULL;
    }
    return joined(folder, relative);
}

fln_recipe *test_recipe(const char *json)
{
    fln_recipe *recipe = NULL;
    ASSERT_OK(
        api.recipe->parse(test_context, json, strlen(json), "test.json", &recipe, &test_error));
    return recipe;
}

static void keep_message(void *user, int32_t level, const char *message)
{
    (void)user;
    (void)level;
    pthread_mutex_lock(&log_lock);
    const size_t length = strlen(log_text);
    snprintf(log_text + length, sizeof log_text - length, "%s\n", message);
    pthread_mutex_unlock(&log_lock);
}

const char *test_log(void)
{
    return log_text;
}

fln_context *test_context_with(const char *isa, uint32_t threads)
{
    const fln_context_desc desc = {sizeof desc, threads, isa, .log = keep_message};
    fln_context *context = NULL;
    ASSERT_OK(api.context->create(&desc, &context, &test_error));
    return context;
}

const char *const *test_isas(void)
{
    static const char *const known[] = {"scalar", "sse2", "avx2", "avx512", "neon"};
    static const char *available[6];
    for (size_t i = 0, count = 0; i < 5; i++) {
        const fln_context_desc desc = {sizeof desc, 1, known[i]};
        fln_context *context = NULL;
        if (api.context->create(&desc, &context, NULL) == FLN_OK) {
            available[count++] = known[i];
        }
        api.context->release(context);
    }
    return available;
}

static void set_up(void)
{
    *log_text = '\0';
    ASSERT_OK(fln_api_open(PLUGIN_FILE, &api, &test_error));
    test_context = test_context_with(NULL, 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)walk;
    return kind == FTW_DP ? rmdir(path) : remove(path);
}

static void tear_down(void)
{
    while (cleanup_count > 0) {
        cleanups[--cleanup_count]();
    }
    api.context->release(test_context);
    while (path_count > 0) {
        free(paths[--path_count]);
    }
    if (*scratch_folder) {
        nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
        *scratch_folder = '\0';
    }
}

static bool is_in_suite(const TTest *test, const char *stem)
{
    const char *file = strrchr(test->file, '/') + 1;
    return stem ? strncmp(file, stem, strlen(stem)) == 0 && file[strlen(stem)] == '.'
                : strncmp(file, "test_", 5) == 0;
}

/* Usage: test_AREA [FILE_STEM]. CK_RUN_CASE=name picks one test; CK_FORK=no suits a debugger. */
int main(int count, char **words)
{
    const char *stem = count > 1 ? words[1] : NULL;
    Suite *suite = suite_create(stem ? stem : "all");
    for (int i = 0; i < test_count; i++) {
        if (is_in_suite(tests[i].test, stem)) {
            TCase *each = tcase_create(tests[i].test->name);
            tcase_add_checked_fixture(each, set_up, tear_down);
            tcase_set_timeout(each, stem && *stem == 's' ? 0 : SECONDS_PER_TEST);
            tcase_add_loop_test(each, tests[i].test, 0, tests[i].repeats);
            suite_add_tcase(suite, each);
        }
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
