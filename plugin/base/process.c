#include "base/process.h"

#include "base/files.h"
#include "base/timers.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK_SIZE = 1 << 16, POLL_MILLISECONDS = 50 };

/* `data` is the child's standard input and output, and `messages` its standard error. They are
 * sockets, because writing to a pipe whose reader has died raises SIGPIPE in the host. */
typedef struct child {
    pid_t id;
    int data;
    int messages;
    size_t sent;
    bool closed;
} child;

static void close_if_open(int descriptor)
{
    if (descriptor >= 0) {
        close(descriptor);
    }
}

/* A host that has closed its standard descriptors would get them back here, and the child's
 * redirections would then overwrite each other. */
static int above_standard(int descriptor)
{
    if (descriptor > STDERR_FILENO) {
        return descriptor;
    }
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

static bool open_channel(int *ours, int *theirs)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    *ours = above_standard(ends[0]);
    *theirs = above_standard(ends[1]);
    return *ours >= 0 && *theirs >= 0;
}

/* What a host preloads, such as its own assimp, is not meant for the helper. */
static char **helper_environment(arena *memory)
{
    size_t count = 0;
    while (environ && environ[count]) {
        count++;
    }
    char **variables = ARENA_NEW(memory, char *, count + 1);
    for (size_t i = 0, kept = 0; variables && i < count; i++) {
        if (strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0) {
            variables[kept++] = environ[i];
        }
    }
    return variables;
}

static int redirect(posix_spawn_file_actions_t *actions, int data, int messages)
{
    int code = posix_spawn_file_actions_adddup2(actions, data, STDIN_FILENO);
    code = code ? code : posix_spawn_file_actions_adddup2(actions, data, STDOUT_FILENO);
    code = code ? code : posix_spawn_file_actions_adddup2(actions, messages, STDERR_FILENO);
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
    code = code ? code : posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
#endif
    return code;
}

static void reset_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

/* Returns 0 or an errno value. */
static int start(child *helper, const char *const *arguments, char **environment)
{
    int data = -1;
    int messages = -1;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    reset_signals(&attributes);
    const bool opened =
        open_channel(&helper->data, &data) && open_channel(&helper->messages, &messages);
    int code = opened ? redirect(&actions, data, messages) : errno;
    if (code == 0) {
        code = posix_spawnp(&helper->id, arguments[0], &actions, &attributes,
                            (char *const *)arguments, environment);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close_if_open(data);
    close_if_open(messages);
    return code;
}

static bool would_wait(void)
{
    return errno == EAGAIN || errno == EINTR;
}

static void send_input(child *helper, const process_request *request)
{
    const ssize_t count = send(helper->data, request->input + helper->sent,
                               request->input_size - helper->sent, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count >= 0) {
        helper->sent += (size_t)count;
    } else if (!would_wait()) {
        helper->sent = request->input_size;
    }
    if (helper->sent == request->input_size) {
        shutdown(helper->data, SHUT_WR);
    }
}

static void receive_output(child *helper, buffer *output)
{
    char *room = buffer_extend(output, CHUNK_SIZE);
    if (!room) {
        return;
    }
    const ssize_t count = recv(helper->data, room, CHUNK_SIZE, MSG_DONTWAIT);
    helper->closed = count == 0 || (count < 0 && !would_wait());
    output->size -= CHUNK_SIZE - (count > 0 ? (size_t)count : 0);
    output->data[output->size] = '\0';
}

static void receive_messages(child *helper, process_result *result)
{
    char text[4096];
    const ssize_t count = recv(helper->messages, text, sizeof text, MSG_DONTWAIT);
    if (count > 0) {
        const size_t kept = strlen(result->detail);
        snprintf(result->detail + kept, sizeof result->detail - kept, "%.*s", (int)count, text);
    } else if (count == 0 || !would_wait()) {
        close(helper->messages);
        helper->messages = -1;
    }
}

static void exchange(child *helper, const process_request *request, buffer *output,
                     process_result *result)
{
    const bool sending = helper->sent < request->input_size;
    struct pollfd watched[] = {{.fd = helper->data, .events = sending ? POLLIN | POLLOUT : POLLIN},
                               {.fd = helper->messages, .events = POLLIN}};
    if (poll(watched, COUNT_OF(watched), POLL_MILLISECONDS) <= 0) {
        return;
    }
    if (watched[1].revents) {
        receive_messages(helper, result);
    }
    if (watched[0].revents & POLLOUT) {
        send_input(helper, request);
    }
    if (watched[0].revents & ~POLLOUT) {
        receive_output(helper, output);
    }
}

static bool converse(child *helper, const process_request *request, buffer *output,
                     process_result *result, fln_error *error)
{
    const uint64_t begun = clock_nanoseconds();
    double reported = 0;
    if (request->input_size == 0) {
        shutdown(helper->data, SHUT_WR);
    }
    while (!helper->closed && result->end == PROCESS_ENDED) {
        exchange(helper, request, output, result);
        if (output->failed) {
            return fail_memory(error);
        }
        const double seconds = (double)(clock_nanoseconds() - begun) * 1e-9;
        if (output->size > request->max_output) {
            result->end = PROCESS_OVERFLOWED;
        } else if (!helper->closed && seconds > request->timeout) {
            result->end = PROCESS_TIMED_OUT;
        } else if (seconds >= reported + POLL_MILLISECONDS * 1e-3) {
            reported = seconds;
            /* The helper does not say how far it is, so the fraction only shows life. */
            if (!progress_report(request->progress, request->stage, seconds / (seconds + 5),
                                 error)) {
                return false;
            }
        }
    }
    return true;
}

/* A host that ignores SIGCHLD or reaps children itself leaves no status to read. A child that is
 * already ending keeps its own status when it is killed. */
static void reap(const child *helper, process_result *result)
{
    int status = 0;
    if (waitpid(helper->id, &status, WNOHANG) == 0) {
        kill(helper->id, SIGKILL);
        while (waitpid(helper->id, &status, 0) < 0 && errno == EINTR) {
        }
    }
    result->detail[strcspn(result->detail, "\n")] = '\0';
    if (result->end == PROCESS_ENDED && WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL) {
        result->end = PROCESS_CRASHED;
        snprintf(result->detail, sizeof result->detail, "%s", strsignal(WTERMSIG(status)));
    }
}

bool process_run(const process_request *request, buffer *output, process_result *result,
                 fln_error *error)
{
    *result = (process_result){.end = PROCESS_ENDED};
    SCRATCH_ARENA(scratch, output->context);
    char **environment = helper_environment(&scratch);
    if (!environment) {
        return fail_memory(error);
    }
    child helper = {.data = -1, .messages = -1};
    bool finished = true;
    const int code = start(&helper, request->arguments, environment);
    if (code == 0) {
        finished = converse(&helper, request, output, result, error);
        reap(&helper, result);
    } else {
        result->end = PROCESS_NOT_STARTED;
        snprintf(result->detail, sizeof result->detail, "%s", strerror(code));
    }
    close_if_open(helper.data);
    close_if_open(helper.messages);
    return finished;
}

/* The file that holds this code, with links followed. The host may have opened it by a relative
 * path and changed folder since, so its folder comes from the dynamic loader. */
static bool find_own_file(char path[PATH_MAX])
{
    static const char anchor = 0;
    Dl_info symbol;
    struct link_map *module = NULL;
    if (!dladdr1(&anchor, &symbol, (void **)&module, RTLD_DL_LINKMAP) || !module->l_name[0]) {
        return realpath("/proc/self/exe", path) != NULL;
    }
    char opened[PATH_MAX + NAME_MAX + 1];
    if (dlinfo(module, RTLD_DI_ORIGIN, opened) != 0) {
        return false;
    }
    const size_t length = strlen(opened);
    snprintf(opened + length, sizeof opened - length, "/%s", path_name(module->l_name));
    return realpath(opened, path) != NULL;
}

char *process_locate(arena *memory, const char *name)
{
    char own[PATH_MAX];
    if (!find_own_file(own)) {
        return arena_format(memory, "(the plugin's folder)/%s", name);
    }
    char *beside = path_beside(memory, own, name);
    if (!beside || access(beside, F_OK) == 0) {
        return beside;
    }
    /* A program with the plugin linked in, such as a test, stands beside the library folder. */
    char *sibling = arena_format(memory, "%.*s../lib/%s", (int)(path_name(own) - own), own, name);
    return !sibling || access(sibling, F_OK) == 0 ? sibling : beside;
}
