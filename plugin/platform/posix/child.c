#include "platform/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__APPLE__)
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#define PRELOAD_VARIABLE "DYLD_INSERT_LIBRARIES="
enum { SOCKET_FLAGS = 0, SPAWN_FLAGS = POSIX_SPAWN_CLOEXEC_DEFAULT };
#else
#define PRELOAD_VARIABLE "LD_PRELOAD="
enum { SOCKET_FLAGS = SOCK_CLOEXEC, SPAWN_FLAGS = 0 };
#endif

static void close_if_open(file_handle descriptor)
{
    if (descriptor >= 0) {
        close((int)descriptor);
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

/* A socket, because writing to a pipe whose reader has died raises SIGPIPE in the host. */
static bool open_channel(file_handle *ours, int *theirs)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCKET_FLAGS, 0, ends) != 0) {
        return false;
    }
    *ours = above_standard(ends[0]);
    *theirs = above_standard(ends[1]);
#if defined(__APPLE__)
    /* Its send ignores MSG_DONTWAIT, and its sockets take no flags when they are made. */
    fcntl((int)*ours, F_SETFL, O_NONBLOCK);
    fcntl((int)*ours, F_SETFD, FD_CLOEXEC);
    fcntl(*theirs, F_SETFD, FD_CLOEXEC);
#endif
    return *ours >= 0 && *theirs >= 0;
}

size_t child_scratch_size(void)
{
    size_t count = 0;
    while (environ && environ[count]) {
        count++;
    }
    return (count + 1) * sizeof *environ;
}

/* What a host preloads, such as its own assimp, is not meant for the child. */
static char **child_environment(char **variables, size_t room)
{
    size_t kept = 0;
    for (size_t i = 0; environ && environ[i] && kept + 1 < room; i++) {
        if (strncmp(environ[i], PRELOAD_VARIABLE, strlen(PRELOAD_VARIABLE)) != 0) {
            variables[kept++] = environ[i];
        }
    }
    variables[kept] = NULL;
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
    posix_spawnattr_setflags(attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | SPAWN_FLAGS);
}

system_error child_start(child *helper, const char *const *arguments, void *scratch,
                         size_t scratch_size)
{
    int data = -1;
    int messages = -1;
    helper->data_channel = helper->message_channel = -1;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    reset_signals(&attributes);
    const bool opened = open_channel(&helper->data_channel, &data) &&
                        open_channel(&helper->message_channel, &messages);
    system_error code = opened ? redirect(&actions, data, messages) : errno;
    pid_t id = 0;
    if (code == 0) {
        code = posix_spawnp(&id, arguments[0], &actions, &attributes, (char *const *)arguments,
                            child_environment(scratch, scratch_size / sizeof *environ));
    }
    helper->id = id;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close_if_open(data);
    close_if_open(messages);
    if (code != 0) {
        close_if_open(helper->data_channel);
        close_if_open(helper->message_channel);
    } else if (helper->input_size == 0) {
        shutdown((int)helper->data_channel, SHUT_WR);
    }
    return code;
}

static bool would_wait(void)
{
    return errno == EAGAIN || errno == EINTR;
}

static void send_input(child *helper)
{
    const ssize_t count = send((int)helper->data_channel, helper->input + helper->sent,
                               helper->input_size - helper->sent, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count >= 0) {
        helper->sent += (size_t)count;
    } else if (!would_wait()) {
        helper->sent = helper->input_size;
    }
    if (helper->sent == helper->input_size) {
        shutdown((int)helper->data_channel, SHUT_WR);
    }
}

static void receive_messages(child *helper)
{
    char text[4096];
    const ssize_t count = recv((int)helper->message_channel, text, sizeof text, MSG_DONTWAIT);
    if (count > 0) {
        const size_t kept = strlen(helper->messages);
        snprintf(helper->messages + kept, sizeof helper->messages - kept, "%.*s", (int)count, text);
    } else if (count == 0 || !would_wait()) {
        close((int)helper->message_channel);
        helper->message_channel = -1;
    }
}

size_t child_exchange(child *helper, int milliseconds, char *room, size_t size)
{
    const int data = (int)helper->data_channel;
    const bool sending = helper->sent < helper->input_size;
    struct pollfd watched[] = {{.fd = data, .events = sending ? POLLIN | POLLOUT : POLLIN},
                               {.fd = (int)helper->message_channel, .events = POLLIN}};
    if (poll(watched, sizeof watched / sizeof *watched, milliseconds) <= 0) {
        return 0;
    }
    if (watched[1].revents) {
        receive_messages(helper);
    }
    if (watched[0].revents & POLLOUT) {
        send_input(helper);
    }
    if (!(watched[0].revents & ~POLLOUT)) {
        return 0;
    }
    const ssize_t count = recv(data, room, size, MSG_DONTWAIT);
    helper->has_ended = count == 0 || (count < 0 && !would_wait());
    return count > 0 ? (size_t)count : 0;
}

/* A host that ignores SIGCHLD or reaps children itself leaves no status to read. A child that is
 * already ending keeps its own status when it is killed. */
const char *child_finish(child *helper)
{
    const pid_t id = (pid_t)helper->id;
    int status = 0;
    if (waitpid(id, &status, WNOHANG) == 0) {
        kill(id, SIGKILL);
        while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
        }
    }
    close_if_open(helper->data_channel);
    close_if_open(helper->message_channel);
    return WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL ? strsignal(WTERMSIG(status)) : NULL;
}
