/* The helper's side; declared in process.h. */
#include "base/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CHUNK_SIZE = 1 << 16, LARGE_PAGE_SIZE = 2 << 20 };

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

int process_confine_self(uint64_t max_memory)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    lower_limit(RLIMIT_CORE, 0);
    if (!runs_under_sanitizer()) {
        lower_limit(RLIMIT_AS, max_memory);
    }
    const int channel = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return channel;
}

void *process_take_large_pages(size_t size)
{
    void *pages = NULL;
    if (runs_under_sanitizer() || posix_memalign(&pages, LARGE_PAGE_SIZE, size) != 0) {
        return NULL;
    }
    madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

bool process_receive(buffer *input)
{
    for (;;) {
        char *room = buffer_extend(input, CHUNK_SIZE);
        if (!room) {
            return false;
        }
        const ssize_t count = read(STDIN_FILENO, room, CHUNK_SIZE);
        input->size -= CHUNK_SIZE - (count > 0 ? (size_t)count : 0);
        input->data[input->size] = '\0';
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return count == 0;
        }
    }
}

bool process_reply(int channel, const buffer *output)
{
    for (size_t sent = 0; sent < output->size;) {
        const ssize_t count = write(channel, output->data + sent, output->size - sent);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        sent += count > 0 ? (size_t)count : 0;
    }
    return true;
}
