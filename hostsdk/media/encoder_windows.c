/* Frames go to ffmpeg through a pipe. The film and the messages come back in temporary files. */
#include "encoder.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <io.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { LONGEST_PATH = 4096, PIPE_BYTES = 1 << 20 };

struct encoder {
    HANDLE process; /* NULL when none runs */
    HANDLE frames;
    char *film_path;
    char *messages_path;
    char *film;
};

/* Only on PATH: Windows would also look in the current folder, which may hold anyone's files. */
static bool find_program(const char *name, wchar_t path[LONGEST_PATH])
{
    g_autofree wchar_t *wide = g_utf8_to_utf16(name, -1, NULL, NULL, NULL);
    const wchar_t *folders = _wgetenv(L"PATH");
    const DWORD length =
        folders ? SearchPathW(folders, wide, L".exe", LONGEST_PATH, path, NULL) : 0;
    return length > 0 && length < LONGEST_PATH;
}

/* No argument has a space, and no path has a quote. */
static wchar_t *command_line(const char *const *arguments, const char *output)
{
    g_autofree char *options = g_strjoinv(" ", (char **)arguments);
    g_autofree char *line = g_strdup_printf("%s \"file:%s\"", options, output);
    return g_utf8_to_utf16(line, -1, NULL, NULL, NULL);
}

/* Other threads start programs too, so the child is given its own two handles and no other. */
static bool create_process(encoder *self, const wchar_t *program, wchar_t *line, HANDLE theirs[2])
{
    _Alignas(16) char attributes[256];
    SIZE_T size = sizeof attributes;
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = theirs[0],
                                              .hStdOutput = theirs[1],
                                              .hStdError = theirs[1]},
                              .lpAttributeList = (void *)attributes};
    PROCESS_INFORMATION started;
    if (!SetHandleInformation(theirs[0], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !SetHandleInformation(theirs[1], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size) ||
        !UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                   theirs, 2 * sizeof *theirs, NULL, NULL) ||
        !CreateProcessW(program, line, NULL, NULL, TRUE,
                        CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                        &startup.StartupInfo, &started)) {
        return false;
    }
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    CloseHandle(started.hThread);
    self->process = started.hProcess;
    return true;
}

int encoder_start(const char *const *arguments, encoder **started)
{
    encoder *self = *started = g_new0(encoder, 1);
    wchar_t program[LONGEST_PATH];
    if (!find_program(arguments[0], program)) {
        return ENOENT;
    }
    const int film = g_file_open_tmp("flounce-XXXXXX", &self->film_path, NULL);
    const bool has_film = film >= 0 && _close(film) == 0;
    const int messages =
        has_film ? g_file_open_tmp("flounce-XXXXXX", &self->messages_path, NULL) : -1;
    if (messages < 0) {
        return EIO;
    }
    g_autofree wchar_t *line = command_line(arguments, self->film_path);
    HANDLE theirs[] = {NULL, (HANDLE)_get_osfhandle(messages)};
    const bool runs = CreatePipe(&theirs[0], &self->frames, NULL, PIPE_BYTES) &&
                      create_process(self, program, line, theirs);
    CloseHandle(theirs[0]);
    _close(messages);
    return runs ? 0 : ENOEXEC;
}

bool encoder_send(encoder *self, const void *bytes, size_t size)
{
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        const DWORD offered = (DWORD)MIN(size - done, PIPE_BYTES);
        if (!WriteFile(self->frames, (const char *)bytes + done, offered, &count, NULL)) {
            return false;
        }
    }
    return true;
}

/* ffmpeg can exit with 0 after a write to a full disk, so any message counts as a failure. */
bool encoder_finish(encoder *self)
{
    g_clear_pointer(&self->frames, CloseHandle);
    DWORD status = 1;
    if (self->process) {
        WaitForSingleObject(self->process, INFINITE);
        GetExitCodeProcess(self->process, &status);
        g_clear_pointer(&self->process, CloseHandle);
    }
    GStatBuf messages;
    return status == 0 && g_stat(self->messages_path, &messages) == 0 && messages.st_size == 0;
}

const void *encoder_film(encoder *self, size_t *size)
{
    return g_file_get_contents(self->film_path, &self->film, size, NULL) && *size > 0 ? self->film
                                                                                      : NULL;
}

void encoder_messages(encoder *self, char *text, size_t size)
{
    g_autofree char *all = NULL;
    g_strlcpy(text, g_file_get_contents(self->messages_path, &all, NULL, NULL) ? all : "", size);
}

static void remove_temporary(char *path)
{
    g_unlink(path);
    g_free(path);
}

void encoder_free(encoder *self)
{
    if (self->process) {
        TerminateProcess(self->process, 1);
    }
    encoder_finish(self);
    g_clear_pointer(&self->film_path, remove_temporary);
    g_clear_pointer(&self->messages_path, remove_temporary);
    g_free(self->film);
    g_free(self);
}
