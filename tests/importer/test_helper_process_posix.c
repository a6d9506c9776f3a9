/* The host survives whatever the helper process does. */
#include "support/test.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define DANCER "fixtures/dancer.glb"

/* Loads through a copy of the plugin that has this shell script for its importer, or none. */
static fln_status load_with(const char *script, double timeout, const fln_progress *progress)
{
    SCRATCH_ARENA(scratch, test_context);
    char *bytes = NULL;
    size_t size = 0;
    const char *plugin = scratch_path("libflounce.so");
    const char *importer = scratch_path("flounce-import");
    ck_assert(file_read(&scratch, BUILD_FOLDER "/lib/libflounce.so", SIZE_MAX / 8, &bytes, &size,
                        &test_error));
    ck_assert(file_write(test_context, plugin, bytes, size, &test_error));
    if (script) {
        const char *text = arena_format(&scratch, "#!/bin/sh\n%s\n", script);
        ck_assert(file_write(test_context, importer, text, strlen(text), &test_error));
        ck_assert_int_eq(chmod(importer, S_IRWXU), 0);
    }
    fln_api copy;
    fln_context *context = NULL;
    fln_asset *asset = NULL;
    const fln_load_desc desc = {.size = sizeof desc, .timeout = timeout};
    ASSERT_OK(fln_api_open(plugin, &copy, &test_error));
    ASSERT_OK(copy.context->create(NULL, &context, &test_error));
    const fln_status status =
        copy.asset->load(context, source_path(DANCER), &desc, progress, &asset, &test_error);
    copy.asset->release(asset);
    copy.context->release(context);
    fln_api_close(&copy);
    ck_assert_msg(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "a child is left");
    return status;
}

static void load_dancer(void)
{
    fln_asset *asset = NULL;
    ASSERT_OK(api.asset->load(test_context, source_path(DANCER), NULL, NULL, &asset, &test_error));
    fln_asset_desc contents = {.size = sizeof contents};
    ASSERT_OK(api.asset->describe(asset, &contents, &test_error));
    ck_assert_uint_eq(contents.clip_count, 5);
    api.asset->release(asset);
}

TEST(test_a_missing_importer_is_named)
{
    ASSERT_FAILS(load_with(NULL, 0, NULL), FLN_ERROR_IMPORTER, "flounce-import (No such file");
}

TEST(test_a_crash_becomes_an_error_that_names_the_file)
{
    ASSERT_FAILS(load_with("kill -SEGV $$", 0, NULL), FLN_ERROR_IMPORTER,
                 "dancer.glb: the importer crashed (Segmentation fault)");
}

TEST(test_a_crash_is_an_error_with_sigchld_ignored)
{
    signal(SIGCHLD, SIG_IGN);
    ASSERT_FAILS(load_with("kill -SEGV $$", 0, NULL), FLN_ERROR_IMPORTER,
                 "dancer.glb: the importer");
}

TEST(test_a_hanging_importer_is_stopped)
{
    ASSERT_FAILS(load_with("exec sleep 500", 0.2, NULL), FLN_ERROR_IMPORTER, "stopped after 0.2 s");
}

static int32_t cancel_once_started(void *user, const char *stage, double fraction)
{
    (void)user;
    (void)stage;
    return fraction > 0;
}

TEST(test_cancelling_ends_a_hanging_importer)
{
    ck_assert_int_eq(load_with("exec sleep 500", 0, &(fln_progress){cancel_once_started}),
                     FLN_ERROR_CANCELLED);
}

TEST(test_an_importer_that_answers_nonsense_is_refused)
{
    ASSERT_FAILS(load_with("echo nonsense", 0, NULL), FLN_ERROR_IMPORTER, "without a whole result");
}

TEST(test_an_importer_that_cannot_run_is_quoted)
{
    ASSERT_FAILS(load_with("echo 'libassimp.so.5: not found' >&2; exit 127", 0, NULL),
                 FLN_ERROR_IMPORTER, "libassimp.so.5: not found");
}

TEST(test_loading_works_with_sigchld_ignored)
{
    signal(SIGCHLD, SIG_IGN);
    load_dancer();
    ck_assert(signal(SIGCHLD, SIG_DFL) == SIG_IGN);
}

static int open_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++) {
        count += fcntl(descriptor, F_GETFD) >= 0;
    }
    return count;
}

TEST(test_signals_and_descriptors_are_left_as_they_were)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    const int before = open_descriptors();
    load_dancer();
    sigprocmask(SIG_SETMASK, NULL, &blocked);
    ck_assert_int_eq(open_descriptors(), before);
    ck_assert(sigismember(&blocked, SIGUSR1) && !sigismember(&blocked, SIGCHLD) &&
              !sigismember(&blocked, SIGPIPE));
    ck_assert(signal(SIGPIPE, SIG_DFL) == SIG_DFL);
}

TEST(test_the_importer_does_not_inherit_the_host_s_descriptors)
{
    ck_assert_int_eq(dup2(STDERR_FILENO, 77), 77);
    ASSERT_FAILS(load_with("test -e /proc/$$/fd/77 && echo open >&2 || echo closed >&2", 0, NULL),
                 FLN_ERROR_IMPORTER, "failed: closed");
}

TEST(test_loading_works_with_the_standard_descriptors_closed)
{
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    load_dancer();
}

TEST(test_another_child_of_the_host_is_not_reaped)
{
    const pid_t other = fork();
    if (other == 0) {
        _exit(7);
    }
    load_dancer();
    int status = 0;
    ck_assert_int_eq(waitpid(other, &status, 0), other);
    ck_assert_int_eq(WEXITSTATUS(status), 7);
}
