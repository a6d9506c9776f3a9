#include "support/test.h"

#include "base/files.h"

#include <dirent.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(_WIN32)
#define DEVICE "NUL"
#else
#include <sys/resource.h>
#define DEVICE "/dev/zero"
#endif

static void write_text(const char *path, const char *text)
{
    ck_assert_msg(file_write(test_context, path, text, strlen(text), &test_error), "%s",
                  test_error.message);
}

static void assert_holds(const char *path, const char *text)
{
    SCRATCH_ARENA(scratch, test_context);
    char *contents = NULL;
    size_t size = 0;
    ck_assert(file_read(&scratch, path, 100, &contents, &size, &test_error));
    ck_assert_str_eq(contents, text);
}

TEST(test_the_old_file_stands_until_the_commit)
{
    const char *path = scratch_path("new folder/髪.txt");
    write_text(path, "old");
    output_file *file = output_open(test_context, path, &test_error);
    output_write(file, "n?w", 3);
    output_patch(file, 1, "e", 1);
    assert_holds(path, "old");
    ck_assert(output_commit(file, &test_error));
    assert_holds(path, "new");
}

#if !defined(_WIN32)
static int scratch_entries(void)
{
    DIR *folder = opendir(scratch_path("."));
    int count = -2;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

TEST(test_a_failed_write_leaves_the_old_file_and_nothing_else)
{
    static const char large[1 << 20];
    const char *path = scratch_path("out.glb");
    write_text(path, "old");
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof large / 2, RLIM_INFINITY}), 0);
    ck_assert(!file_write(test_context, path, large, sizeof large, &test_error));
    ASSERT_CONTAINS(test_error.message, "out.glb: cannot write");
    assert_holds(path, "old");
    ck_assert_int_eq(scratch_entries(), 1);
}

TEST(test_a_link_and_permissions_survive_a_write)
{
    const char *real = scratch_path("real");
    write_text(real, "old");
    ck_assert_int_eq(chmod(real, 0640), 0);
    ck_assert_int_eq(symlink(real, scratch_path("link")), 0);
    write_text(scratch_path("link"), "new");
    assert_holds(real, "new");
    struct stat status;
    ck_assert_int_eq(stat(real, &status), 0);
    ck_assert_uint_eq(status.st_mode & 0777, 0640);
}
#endif

TEST(test_reading_refuses_what_is_missing_too_large_or_no_file)
{
    SCRATCH_ARENA(scratch, test_context);
    char *contents = NULL;
    size_t size = 0;
    ck_assert(!file_read(&scratch, scratch_path("gone.json"), 9, &contents, &size, &test_error));
    ASSERT_CONTAINS(test_error.message, "gone.json");
    write_text(scratch_path("long"), "0123456789");
    ck_assert(!file_read(&scratch, scratch_path("long"), 9, &contents, &size, &test_error));
    ck_assert_int_eq(test_error.code, FLN_ERROR_LIMIT);
    ck_assert(!file_read(&scratch, scratch_path("."), 9, &contents, &size, &test_error));
    ASSERT_CONTAINS(test_error.message, "this is a folder");
    ck_assert(!file_read(&scratch, DEVICE, 9, &contents, &size, &test_error));
    ASSERT_CONTAINS(test_error.message, "this is a device");
}
