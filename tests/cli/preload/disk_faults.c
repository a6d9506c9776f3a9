/* Preloaded into a program, this injects a fault at disk call number $DISK_FAULT_STEP. From then on
 * the disk is full; or, if $DISK_FAULT_KILLS is set, the program is killed there. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((constructor)) static void spare_child_programs(void)
{
    unsetenv("LD_PRELOAD");
}

static bool strikes(void)
{
    static _Atomic long steps;
    const char *due = getenv("DISK_FAULT_STEP");
    if (!due || steps++ < strtol(due, NULL, 10)) {
        return false;
    }
    if (getenv("DISK_FAULT_KILLS")) {
        raise(SIGKILL);
    }
    errno = ENOSPC;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* Half of the bytes are written first. */
ssize_t write(int descriptor, const void *bytes, size_t size)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return syscall(SYS_write, descriptor, bytes, size);
    }
    const ssize_t half = syscall(SYS_write, descriptor, bytes, size / 2);
    if (half < 0 || strikes()) {
        return -1;
    }
    return half + syscall(SYS_write, descriptor, (const char *)bytes + half, size - (size_t)half);
}

int fsync(int descriptor)
{
    (void)descriptor;
    return strikes() ? -1 : 0;
}

int rename(const char *from, const char *to)
{
    return strikes() ? -1 : (int)syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
