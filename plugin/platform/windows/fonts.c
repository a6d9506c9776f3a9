#include "platform/fonts.h"

#include "platform/windows/wide_path.h"

#include <stdio.h>

enum { FIRST_EAST_ASIAN = 0x2E80, FIRST_HANGUL = 0xAC00, LAST_HANGUL = 0xD7AF };

void stock_fonts_visit(uint32_t highest, void (*visit)(void *user, const char *path), void *user)
{
    static const char *const names[] = {"malgun.ttf",  "YuGothM.ttc", "msgothic.ttc",
                                        "segoeui.ttf", "arial.ttf",   "tahoma.ttf"};
    enum { KOREAN = 0, JAPANESE = 1, LATIN = 3 };
    const bool is_korean = highest >= FIRST_HANGUL && highest <= LAST_HANGUL;
    const size_t first = is_korean ? KOREAN : highest >= FIRST_EAST_ASIAN ? JAPANESE : LATIN;
    wchar_t wide[MAX_PATH];
    char folder[PATH_BYTES];
    if (!GetSystemWindowsDirectoryW(wide, MAX_PATH) || !path_from_wide(wide, folder)) {
        return;
    }
    for (size_t i = first; i < sizeof names / sizeof *names; i++) {
        char path[PATH_BYTES];
        snprintf(path, sizeof path, "%s/Fonts/%s", folder, names[i]);
        visit(user, path);
    }
}
