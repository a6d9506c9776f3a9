#include "render/overlay/lettering.h"

#include "render/overlay/ink.h"

#include <math.h>

enum { CAP_HEIGHT = 8, SPACING = 3, CURVE_STEPS = 4, GLYPH_COUNT = 128 };

/* Each pair of digits is a point, with y up from the baseline. A space lifts the pen, and ~ marks a
 * corner that the line bends toward on its way to the next point. */
static const char *const glyphs[GLYPH_COUNT] = {
    ['A'] = "003860 1252",
    ['B'] = "000838~5856~543404 34~5452~503000",
    ['C'] = "57~4838~0804~0030~4051",
    ['D'] = "000828~6864~602000",
    ['E'] = "58080050 0444",
    ['F'] = "580800 0444",
    ['G'] = "57~4838~0804~0030~60626444",
    ['H'] = "0008 5058 0454",
    ['I'] = "0008",
    ['J'] = "4842~4020~0002",
    ['K'] = "0008 5803 2550",
    ['L'] = "080050",
    ['M'] = "0008326860",
    ['N'] = "00085058",
    ['O'] = "30~0004~0838~6864~6030",
    ['P'] = "000828~5856~532303",
    ['Q'] = "30~0004~0838~6864~6030 4260",
    ['R'] = "000828~5856~542404 2450",
    ['S'] = "57~4828~0806~0424~5452~5030~1001",
    ['T'] = "0868 3830",
    ['U'] = "0803~0030~606368",
    ['V'] = "083068",
    ['W'] = "0820476088",
    ['X'] = "0058 0850",
    ['Y'] = "083468 3430",
    ['Z'] = "08580050",
    ['0'] = "20~0004~0828~4844~4020",
    ['1'] = "062820",
    ['2'] = "06~0828~4846~45340040",
    ['3'] = "07~1828~4846~4424~4442~4020~1001",
    ['4'] = "40480252",
    ['5'] = "48080525~4543~4020~1001",
    ['6'] = "38~0803~0020~4042~4525~0503",
    ['7'] = "084810",
    ['8'] = "24~0406~0828~4846~4424~0402~0020~4042~4424",
    ['9'] = "10~4045~4828~0806~0323~4345",
    [' '] = "",
    ['.'] = "0000",
    [','] = "1100",
    [':'] = "0101 0505",
    ['!'] = "0803 0000",
    ['\''] = "0806",
    ['-'] = "0434",
    ['+'] = "0444 2226",
    ['='] = "0343 0545",
    ['_'] = "0050",
    ['|'] = "0009",
    ['/'] = "0048",
    ['('] = "29~0704~0120",
    [')'] = "09~2724~2100",
    ['['] = "28080020",
    [']'] = "08282000",
    ['#'] = "1028 3048 0353 0555",
};

/* Steps past one character of UTF-8. */
static const char *next_glyph(const char **text)
{
    const unsigned char first = (unsigned char)*(*text)++;
    while ((**text & 0xC0) == 0x80) {
        ++*text;
    }
    const unsigned char capital = first >= 'a' && first <= 'z' ? first - 'a' + 'A' : first;
    return capital < GLYPH_COUNT && glyphs[capital] ? glyphs[capital] : "0008484000";
}

static float glyph_advance(const char *glyph)
{
    int width = *glyph ? 0 : 1;
    for (; *glyph; glyph++) {
        if (*glyph != ' ' && *glyph != '~') {
            width = *glyph - '0' > width ? *glyph - '0' : width;
            glyph++;
        }
    }
    return (float)(width + SPACING);
}

typedef struct writer {
    const render_target *target;
    ink pen;
    float origin[2];
    float unit;
    float at[2];
} writer;

static const char *read_point(const writer *hand, const char *digits, float point[2])
{
    point[0] = hand->origin[0] + (float)(digits[0] - '0') * hand->unit;
    point[1] = hand->origin[1] - (float)(digits[1] - '0') * hand->unit;
    return digits + 2;
}

static void line_to(writer *hand, const float point[2])
{
    ink_line(hand->target, hand->pen, hand->at, point);
    hand->at[0] = point[0];
    hand->at[1] = point[1];
}

static void curve_to(writer *hand, const float corner[2], const float end[2])
{
    const float start[] = {hand->at[0], hand->at[1]};
    for (int step = 1; step <= CURVE_STEPS; step++) {
        const float t = (float)step / CURVE_STEPS;
        float point[2];
        for (int axis = 0; axis < 2; axis++) {
            point[axis] =
                (1 - t) * ((1 - t) * start[axis] + 2 * t * corner[axis]) + t * t * end[axis];
        }
        line_to(hand, point);
    }
}

static void draw_glyph(writer *hand, const char *glyph)
{
    for (const char *next = glyph; *next;) {
        float corner[2];
        float point[2];
        if (next == glyph || *next == ' ') {
            next = read_point(hand, next + (*next == ' '), hand->at);
        } else if (*next == '~') {
            next = read_point(hand, read_point(hand, next + 1, corner), point);
            curve_to(hand, corner, point);
        } else {
            next = read_point(hand, next, point);
            line_to(hand, point);
        }
    }
}

float lettering_width(const char *text, float height)
{
    float units = -SPACING;
    while (*text) {
        units += glyph_advance(next_glyph(&text));
    }
    return units * height / CAP_HEIGHT;
}

void lettering_draw(const render_target *target, const char *text, float x, float y, float height)
{
    writer hand = {.target = target,
                   .pen = {{232, 236, 246}, 1, fmaxf(height / 8, 0.9F)},
                   .origin = {floorf(x) + 0.5F, floorf(y) + 0.5F},
                   .unit = height / CAP_HEIGHT};
    while (*text && hand.origin[0] < (float)target->width) {
        const char *glyph = next_glyph(&text);
        draw_glyph(&hand, glyph);
        hand.origin[0] += glyph_advance(glyph) * hand.unit;
    }
}
