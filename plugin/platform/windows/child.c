/* The child's three streams are named pipes, since only those can be waited on with a time limit.
 */
#include "platform/child.h"

#include "platform/clock.h"
#include "platform/windows/command_line.h"
#include "platform/windows/wide_path.h"

#include <stdio.h>
#include <string.h>

enum { PIPE_BYTES = 1 << 16, LONGEST_COMMAND_LINE = 32767, MILLISECONDS_TO_EXIT = 1000 };

typedef enum stream { STREAM_INPUT, STREAM_OUTPUT, STREAM_MESSAGES, STREAM_COUNT } stream;

/* Our end of a pipe. */
typedef struct channel {
    HANDLE pipe; /* NULL once it is closed */
    OVERLAPPED transfer;
    bool is_pending;
} channel;

/* Lives in the caller's scratch memory, where `id` points. */
typedef struct child_state {
    HANDLE process;
    HANDLE job;
    channel channels[STREAM_COUNT];
    char output[PIPE_BYTES];
    char message[4096];
    char line[3 * LONGEST_COMMAND_LINE];
    wchar_t wide_line[LONGEST_COMMAND_LINE];
    _Alignas(16) char attributes[256];
} child_state;

static void close_if_open(HANDLE handle)
{
    if (handle && handle != INVALID_HANDLE_VALUE) {
        CloseHandle(handle);
    }
}

static void close_channel(channel *ours)
{
    DWORD count = 0;
    if (ours->is_pending) {
        CancelIoEx(ours->pipe, &ours->transfer);
        GetOverlappedResult(ours->pipe, &ours->transfer, &count, TRUE);
    }
    close_if_open(ours->pipe);
    close_if_open(ours->transfer.hEvent);
    *ours = (channel){0};
}

static bool open_channel(channel *ours, bool is_input, HANDLE *theirs)
{
    char name[96];
    snprintf(name, sizeof name, "\\\\.\\pipe\\flounce-%lx-%zx-%llx", GetCurrentProcessId(),
             (size_t)ours, (unsigned long long)clock_nanoseconds());
    const DWORD direction = is_input ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND;
    ours->pipe =
        CreateNamedPipeA(name, direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                         PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, PIPE_BYTES, 0, NULL);
    if (ours->pipe == INVALID_HANDLE_VALUE) {
        return false;
    }
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, .bInheritHandle = TRUE};
    *theirs = CreateFileA(name, is_input ? GENERIC_READ : GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0,
                          &inherited, OPEN_EXISTING, 0, NULL);
    return *theirs != INVALID_HANDLE_VALUE &&
           (ours->transfer.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)) != NULL;
}

/* When the host ends, for any reason, the system closes the job and so ends the child. */
static HANDLE create_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

/* The child gets no console, so no window appears, and of the host's handles only `theirs`. */
static bool create_process(child_state *state, const wide_path *program, HANDLE *theirs)
{
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = theirs[STREAM_INPUT],
                                              .hStdOutput = theirs[STREAM_OUTPUT],
                                              .hStdError = theirs[STREAM_MESSAGES]},
                              .lpAttributeList = (void *)state->attributes};
    SIZE_T size = sizeof state->attributes;
    PROCESS_INFORMATION started;
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size) ||
        !UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                   theirs, STREAM_COUNT * sizeof *theirs, NULL, NULL) ||
        !CreateProcessW(program->text, state->wide_line, NULL, NULL, TRUE,
                        DETACHED_PROCESS | CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, NULL,
                        NULL, &startup.StartupInfo, &started)) {
        return false;
    }
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    state->process = started.hProcess;
    state->job = create_job();
    AssignProcessToJobObject(state->job, started.hProcess);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    return true;
}

static void close_state(child_state *state)
{
    for (stream each = 0; each < STREAM_COUNT; each++) {
        close_channel(&state->channels[each]);
    }
    close_if_open(state->process);
    close_if_open(state->job);
}

size_t child_scratch_size(void)
{
    return sizeof(child_state);
}

system_error child_start(child *helper, const char *const *arguments, void *scratch,
                         size_t scratch_size)
{
    child_state *state = scratch;
    (void)scratch_size;
    helper->id = (intptr_t)state;
    /* Windows would look for a bare name in the current folder, which may hold anyone's files. */
    if (path_root_length(arguments[0]) == 0) {
        return ERROR_FILE_NOT_FOUND;
    }
    if (!command_line_join(arguments, state->line, sizeof state->line) ||
        !MultiByteToWideChar(CP_UTF8, 0, state->line, -1, state->wide_line, LONGEST_COMMAND_LINE)) {
        return ERROR_FILENAME_EXCED_RANGE;
    }
    wide_path program;
    HANDLE theirs[STREAM_COUNT] = {0};
    bool started = path_to_wide(arguments[0], &program);
    for (stream each = 0; started && each < STREAM_COUNT; each++) {
        started = open_channel(&state->channels[each], each == STREAM_INPUT, &theirs[each]);
    }
    started = started && create_process(state, &program, theirs);
    const system_error code = started ? 0 : (system_error)GetLastError();
    for (stream each = 0; each < STREAM_COUNT; each++) {
        close_if_open(theirs[each]);
    }
    if (!started) {
        close_state(state);
    }
    return code;
}

/* A channel that is broken, or has nothing left to send, is closed. */
static void begin_transfer(child *helper, stream which, size_t most_output)
{
    child_state *state = (child_state *)helper->id;
    channel *ours = &state->channels[which];
    if (!ours->pipe || ours->is_pending) {
        return;
    }
    const size_t unsent = helper->input_size - helper->sent;
    BOOL done = FALSE;
    SetLastError(ERROR_BROKEN_PIPE);
    if (which == STREAM_OUTPUT) {
        done = ReadFile(ours->pipe, state->output, (DWORD)min(most_output, sizeof state->output),
                        NULL, &ours->transfer);
    } else if (which == STREAM_MESSAGES) {
        done = ReadFile(ours->pipe, state->message, sizeof state->message, NULL, &ours->transfer);
    } else if (unsent > 0) {
        done = WriteFile(ours->pipe, helper->input + helper->sent, (DWORD)min(unsent, PIPE_BYTES),
                         NULL, &ours->transfer);
    }
    ours->is_pending = done || GetLastError() == ERROR_IO_PENDING;
    if (!ours->is_pending) {
        close_channel(ours);
    }
}

/* The bytes that a transfer moved, if it has ended. */
static size_t end_transfer(channel *ours)
{
    DWORD count = 0;
    if (!ours->is_pending) {
        return 0;
    }
    if (GetOverlappedResult(ours->pipe, &ours->transfer, &count, FALSE)) {
        ours->is_pending = false;
        return count;
    }
    if (GetLastError() != ERROR_IO_INCOMPLETE) {
        ours->is_pending = false;
        close_channel(ours);
    }
    return 0;
}

/* The C library ends each line with "\r\n". */
static size_t receive_messages(child *helper)
{
    child_state *state = (child_state *)helper->id;
    const size_t count = end_transfer(&state->channels[STREAM_MESSAGES]);
    size_t kept = strlen(helper->messages);
    for (size_t i = 0; i < count && kept + 1 < sizeof helper->messages; i++) {
        if (state->message[i] != '\r') {
            helper->messages[kept++] = state->message[i];
        }
    }
    return count;
}

size_t child_exchange(child *helper, int milliseconds, char *room, size_t size)
{
    child_state *state = (child_state *)helper->id;
    HANDLE events[STREAM_COUNT];
    DWORD event_count = 0;
    for (stream each = 0; each < STREAM_COUNT; each++) {
        begin_transfer(helper, each, size);
        if (state->channels[each].is_pending) {
            events[event_count++] = state->channels[each].transfer.hEvent;
        }
    }
    if (state->channels[STREAM_OUTPUT].pipe) {
        WaitForMultipleObjects(event_count, events, FALSE, (DWORD)milliseconds);
    }
    helper->sent += end_transfer(&state->channels[STREAM_INPUT]);
    receive_messages(helper);
    const size_t count = end_transfer(&state->channels[STREAM_OUTPUT]);
    memcpy(room, state->output, count);
    helper->has_ended = !state->channels[STREAM_OUTPUT].pipe;
    return count;
}

/* A program that crashes exits with the code of its exception. */
static const char *crash_name(DWORD status)
{
    switch (status) {
    case STATUS_ACCESS_VIOLATION:
        return "Access violation";
    case STATUS_STACK_OVERFLOW:
        return "Stack overflow";
    case STATUS_ILLEGAL_INSTRUCTION:
        return "Illegal instruction";
    default:
        return (status & ERROR_SEVERITY_ERROR) == ERROR_SEVERITY_ERROR ? "Unhandled exception"
                                                                       : NULL;
    }
}

const char *child_finish(child *helper)
{
    child_state *state = (child_state *)helper->id;
    if (WaitForSingleObject(state->process, helper->has_ended ? MILLISECONDS_TO_EXIT : 0) != 0) {
        TerminateProcess(state->process, 1);
        WaitForSingleObject(state->process, INFINITE);
    }
    do {
        begin_transfer(helper, STREAM_MESSAGES, 0);
    } while (receive_messages(helper) > 0 &&
             strlen(helper->messages) + 1 < sizeof helper->messages);
    DWORD status = 0;
    GetExitCodeProcess(state->process, &status);
    close_state(state);
    return crash_name(status);
}

bool own_file(char path[PATH_BYTES])
{
    static const wchar_t anchor = 0;
    HMODULE module = NULL;
    wide_path wide;
    char loaded[PATH_BYTES];
    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                              &anchor, &module) &&
           GetModuleFileNameW(module, wide.text, PATH_BYTES) && path_from_wide(wide.text, loaded) &&
           path_follow(loaded, path);
}
