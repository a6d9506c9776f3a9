#include "render/overlay/font.h"

#include "base/bounds.h"
#include "base/context.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "platform/fonts.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* stb_truetype does not check all its allocations, so a failed one jumps out of it. */
typedef struct glyph_memory {
    arena *memory;
    jmp_buf on_failure;
} glyph_memory;

static void *glyph_allocate(size_t size, void *user)
{
    glyph_memory *own = user;
    void *block = arena_allocate(own->memory, size, 1);
    if (!block) {
        longjmp(own->on_failure, 1);
    }
    return block;
}

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#define STBTT_assert(condition) ((void)0)
#define STBTT_malloc glyph_allocate
#define STBTT_free(block, user) ((void)(block), (void)(user))
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_truetype.h>

enum { MATCH_SECONDS = 60, MATCH_BYTES = 1 << 22, MATCHED_CHARACTERS = 256 };

struct font {
    object base;
    stbtt_fontinfo tables;
    float per_capital; /* 1 over the height of a capital in the font's units; 0 with no font */
};

static void list_stock_font(void *matches, const char *path)
{
    buffer_format(matches, "0 %s\n", path);
}

/* Lists "INDEX PATH" lines, best first. fontconfig runs as a program because the library keeps
 * global state and prints. */
static bool match_fonts(const char *text, buffer *matches, fln_error *error)
{
    SCRATCH_BUFFER(pattern, matches->context);
    buffer_text(&pattern, "sans-serif:scalable=true:charset=20-7e");
    uint32_t highest = 0;
    for (int count = 0; *text && count < MATCHED_CHARACTERS; count++) {
        const uint32_t character = utf8_next(&text);
        buffer_format(&pattern, " %x", character);
        highest = character > highest ? character : highest;
    }
    if (pattern.failed) {
        return fail_memory(error);
    }
    const char *const arguments[] = {"fc-match", "--sort", "--format=%{index} %{file}\n",
                                     pattern.data, NULL};
    const process_request request = {
        .arguments = arguments, .max_output = MATCH_BYTES, .timeout = MATCH_SECONDS};
    process_result result;
    if (!process_run(&request, matches, &result, error)) {
        return false;
    }
    stock_fonts_visit(highest, list_stock_font, matches);
    return !matches->failed || fail_memory(error);
}

/* Leaves `per_capital` at 0 for a file that stb_truetype cannot use. */
static void try_font(font *face, const char *path, int index)
{
    char *bytes = NULL;
    size_t size = 0;
    fln_error ignored = {0};
    if (!file_read_unreported(&face->base.memory, path, LIMIT_FILE_BYTES, &bytes, &size,
                              &ignored)) {
        return;
    }
    const unsigned char *data = (const unsigned char *)bytes;
    const int start = stbtt_GetFontOffsetForIndex(data, index);
    int top = 0;
    if (start >= 0 && stbtt_InitFont(&face->tables, data, start) &&
        stbtt_GetCodepointBox(&face->tables, 'H', NULL, NULL, NULL, &top) && top > 0) {
        face->per_capital = 1 / (float)top;
    }
}

static void warn_of_missing_glyphs(const font *face, const char *text)
{
    if (face->per_capital == 0) {
        context_warn(face->base.context, "the picture has no labels, as no font was found; install "
                                         "fontconfig and a font such as DejaVu Sans");
        return;
    }
    for (const char *next = text; *next;) {
        const uint32_t character = utf8_next(&next);
        if (character >= ' ' && stbtt_FindGlyphIndex(&face->tables, (int)character) == 0) {
            context_warn(face->base.context,
                         "no font here has all the letters of \"%s\"; install one, such as Noto "
                         "Sans CJK",
                         text);
            return;
        }
    }
}

font *font_open(fln_context *context, const char *text, fln_error *error)
{
    SCRATCH_BUFFER(matches, context);
    font *face =
        match_fonts(text, &matches, error) ? object_create(context, sizeof *face, error) : NULL;
    if (!face) {
        return NULL;
    }
    char *end = NULL;
    for (char *line = matches.data; face->per_capital == 0 && line && (end = strchr(line, '\n'));
         line = end + 1) {
        *end = '\0';
        char *path = NULL;
        /* The bits above these choose a style of a variable font. */
        const int index = (int)(strtol(line, &path, 10) & 0xFFFF);
        try_font(face, path + strspn(path, " "), index);
    }
    if (!face->base.memory.failed) {
        warn_of_missing_glyphs(face, text);
    }
    return object_finish_creating(face, true, error);
}

float font_advance(const font *face, uint32_t character, float size)
{
    int advance = 0;
    if (face->per_capital > 0) {
        stbtt_GetCodepointHMetrics(&face->tables, (int)character, &advance, NULL);
    }
    return (float)advance * face->per_capital * size;
}

bool font_draw_glyph(const font *face, uint32_t character, float size, float shift, arena *memory,
                     glyph *drawn)
{
    *drawn = (glyph){0};
    if (face->per_capital == 0) {
        return true;
    }
    glyph_memory own = {.memory = memory};
    stbtt_fontinfo tables = face->tables;
    tables.userdata = &own;
    if (setjmp(own.on_failure)) {
        return false;
    }
    const float scale = face->per_capital * size;
    drawn->coverage =
        stbtt_GetCodepointBitmapSubpixel(&tables, scale, scale, shift, 0, (int)character,
                                         &drawn->width, &drawn->height, &drawn->left, &drawn->top);
    return true;
}
