#include "platform/fonts.h"

/* Linux has no font in a fixed place. */
void stock_fonts_visit(uint32_t highest, void (*visit)(void *user, const char *path), void *user)
{
    (void)highest;
#if defined(__APPLE__)
    visit(user, "/System/Library/Fonts/Supplemental/Arial Unicode.ttf");
    visit(user, "/System/Library/Fonts/Helvetica.ttc");
#else
    (void)visit;
    (void)user;
#endif
}
