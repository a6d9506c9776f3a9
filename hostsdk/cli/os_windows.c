#include "cli/os.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <io.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define LONG_DRIVE "\\\\?\\"
#define LONG_SHARE "\\\\?\\UNC\\"

enum { LONGEST_PATH = 4096, LONGEST_PLAIN_PATH = MAX_PATH - 13 };

static atomic_int caught_signal;
static UINT first_code_page;
static GSourceFunc interrupt_handler;
static void *interrupt_data;

static void restore_console(void)
{
    SetConsoleOutputCP(first_code_page);
}

char **os_start(int *count, char **words)
{
    first_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    DWORD mode = 0;
    HANDLE messages = GetStdHandle(STD_ERROR_HANDLE);
    if (GetConsoleMode(messages, &mode)) {
        SetConsoleMode(messages, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    /* What is printed has the bytes that it has on Linux. There is no buffering by lines. */
    _setmode(_fileno(stdout), _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);
    words = g_win32_get_command_line();
    *count = (int)g_strv_length(words);
    return words;
}

static char *from_wide(const wchar_t *text)
{
    return g_utf16_to_utf8(text, -1, NULL, NULL, NULL);
}

static wchar_t *to_wide(const char *text)
{
    wchar_t *wide = g_utf8_to_utf16(text, -1, NULL, NULL, NULL);
    return wide ? wide : g_new0(wchar_t, 1);
}

/* The \\?\ form, if the path is too long for the plain one. */
static char *long_form(const char *path)
{
    g_autofree wchar_t *wide = to_wide(path);
    wchar_t full[LONGEST_PATH];
    const DWORD length = GetFullPathNameW(wide, LONGEST_PATH, full, NULL);
    g_autofree char *text =
        length > LONGEST_PLAIN_PATH && length < LONGEST_PATH ? from_wide(full) : NULL;
    if (!text || g_str_has_prefix(text, LONG_DRIVE)) {
        return g_strdup(text ? text : path);
    }
    return text[0] == '\\' ? g_strconcat(LONG_SHARE, text + 2, NULL)
                           : g_strconcat(LONG_DRIVE, text, NULL);
}

static char *plain_form(const wchar_t *path)
{
    g_autofree char *text = from_wide(path);
    if (!text || !g_str_has_prefix(text, LONG_DRIVE)) {
        return g_steal_pointer(&text);
    }
    return g_str_has_prefix(text, LONG_SHARE) ? g_strconcat("\\\\", text + strlen(LONG_SHARE), NULL)
                                              : g_strdup(text + strlen(LONG_DRIVE));
}

static wchar_t *wide_long_form(const char *path)
{
    g_autofree char *text = long_form(path);
    return to_wide(text);
}

static HANDLE open_to_ask(const char *path)
{
    g_autofree wchar_t *wide = wide_long_form(path);
    return CreateFileW(wide, FILE_READ_ATTRIBUTES,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static guint64 joined(DWORD high, DWORD low)
{
    return (guint64)high << 32 | low;
}

os_file os_file_at(const char *path)
{
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE) {
        return (os_file){0};
    }
    BY_HANDLE_FILE_INFORMATION found = {0};
    const bool on_disk =
        GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &found);
    CloseHandle(file);
    const bool is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    const FILETIME written = found.ftLastWriteTime;
    return (os_file){.exists = true,
                     .is_regular = on_disk && !is_folder,
                     .is_folder = is_folder,
                     .device = found.dwVolumeSerialNumber,
                     .index = joined(found.nFileIndexHigh, found.nFileIndexLow),
                     .size = joined(found.nFileSizeHigh, found.nFileSizeLow),
                     .modified = joined(written.dwHighDateTime, written.dwLowDateTime) * 100};
}

/* A folder that OneDrive keeps is a reparse point too, but no link. */
bool os_is_link(const char *path)
{
    g_autofree wchar_t *wide = wide_long_form(path);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    return search != INVALID_HANDLE_VALUE && FindClose(search) &&
           (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
           IsReparseTagNameSurrogate(entry.dwReserved0);
}

FILE *os_open_to_read(const char *path)
{
    g_autofree wchar_t *wide = wide_long_form(path);
    return _wfopen(wide, L"rbN");
}

char **os_names_in_folder(const char *path)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *pattern = g_build_filename(path, "*", NULL);
    g_autofree wchar_t *wide = wide_long_form(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    if (search != INVALID_HANDLE_VALUE) {
        do {
            g_autofree char *name = from_wide(entry.cFileName);
            if (name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
                g_strv_builder_add(names, name);
            }
        } while (FindNextFileW(search, &entry));
        FindClose(search);
    }
    return g_strv_builder_end(names);
}

/* The current folder has no long form, so a deep one is entered by its 8.3 names. */
bool os_enter_folder(const char *path)
{
    if (g_chdir(path) == 0) {
        return true;
    }
    g_autofree wchar_t *wide = wide_long_form(path);
    wchar_t shortened[LONGEST_PATH];
    const DWORD length = GetShortPathNameW(wide, shortened, LONGEST_PATH);
    g_autofree char *text = length > 0 && length < LONGEST_PATH ? plain_form(shortened) : NULL;
    return text && g_chdir(text) == 0;
}

char *os_real_path(const char *path)
{
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    wchar_t wide[LONGEST_PATH];
    const DWORD length = GetFinalPathNameByHandleW(file, wide, LONGEST_PATH, VOLUME_NAME_DOS);
    CloseHandle(file);
    /* Some RAM disks and cloud drives cannot name their files. They have no links either. */
    char *real = length > 0 && length < LONGEST_PATH ? plain_form(wide) : NULL;
    return g_strdelimit(real ? real : g_canonicalize_filename(path, NULL), "\\", '/');
}

char *os_path_key(const char *path)
{
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    return g_strdelimit(g_utf8_strdown(valid, -1), "\\", '/');
}

/* PowerShell takes the curly single quotes, U+2018 to U+201B, as quotes too. */
char *os_quote(const char *word)
{
    g_autofree char *valid = g_utf8_make_valid(word, -1);
    GString *quoted = g_string_new("'");
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        if (letter == '\'' || (letter >= 0x2018 && letter <= 0x201B)) {
            g_string_append_unichar(quoted, letter);
        }
        g_string_append_unichar(quoted, letter);
    }
    return g_string_free(g_string_append_c(quoted, '\''), false);
}

bool os_is_terminal(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

/* A temporary file, which the system keeps in memory and deletes when it is closed. */
bool os_text_stream_open(os_text_stream *memory)
{
    g_autofree char *path = NULL;
    const int made = g_file_open_tmp("flounce-XXXXXX", &path, NULL);
    g_autofree wchar_t *wide = made >= 0 && _close(made) == 0 ? to_wide(path) : NULL;
    *memory = (os_text_stream){wide ? _wfopen(wide, L"w+bTDN") : NULL};
    return memory->stream != NULL;
}

char *os_text_stream_close(os_text_stream *memory)
{
    const long size = fflush(memory->stream) == 0 ? ftell(memory->stream) : -1;
    memory->text = size >= 0 ? g_try_malloc0((size_t)size + 1) : NULL;
    rewind(memory->stream);
    memory->size = memory->text ? fread(memory->text, 1, (size_t)size, memory->stream) : 0;
    fclose(memory->stream);
    return memory->text;
}

char *os_program_path(void)
{
    wchar_t wide[LONGEST_PATH];
    return GetModuleFileNameW(NULL, wide, LONGEST_PATH) ? plain_form(wide) : NULL;
}

void os_exec(const char *const *words)
{
    int status = 0;
    if (g_spawn_sync(NULL, (char **)words, NULL,
                     G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL,
                     NULL, NULL, &status, NULL)) {
        exit(status);
    }
    errno = ENOEXEC;
}

/* Runs on a thread of its own. False leaves the event to the system, which ends the program. */
static BOOL WINAPI note_event(DWORD event)
{
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        return FALSE;
    }
    if (interrupt_handler) {
        g_idle_add(interrupt_handler, interrupt_data);
        return TRUE;
    }
    return atomic_exchange(&caught_signal, SIGINT) == 0;
}

void os_catch_interrupts(void)
{
    SetConsoleCtrlHandler(note_event, TRUE);
}

int os_interrupt_signal(void)
{
    return caught_signal;
}

void os_end_as_interrupted(void)
{
    exit((int)STATUS_CONTROL_C_EXIT);
}

void os_on_interrupt(GSourceFunc handler, void *data)
{
    interrupt_data = data;
    interrupt_handler = handler;
    os_catch_interrupts();
}
