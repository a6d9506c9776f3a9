/* The child's own side. */
#include "platform/child.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/prctl.h>
#endif

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > most) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

/* Sanitizers reserve terabytes of addresses that they never use. */
static bool runs_under_sanitizer(void)
{
    return dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path") != NULL;
}

file_handle child_confine_self(uint64_t max_memory)
{
#if defined(__linux__)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    lower_limit(RLIMIT_CORE, 0);
    if (!runs_under_sanitizer()) {
        lower_limit(RLIMIT_AS, max_memory);
    }
    const int channel = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return channel;
}

file_handle child_input(void)
{
    return STDIN_FILENO;
}

bool child_reply(file_handle output, const char *bytes, size_t size)
{
    for (size_t sent = 0; sent < size;) {
        const ssize_t count = write((int)output, bytes + sent, size - sent);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        sent += count > 0 ? (size_t)count : 0;
    }
    return true;
}
