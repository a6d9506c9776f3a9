/* Draws a few frames of a baked clip side by side, for a batch's page. */
#pragma once

#include "cli/cli.h"

enum { SHEET_WIDTH = 768, SHEET_HEIGHT = 160 };

/* Starts zeroed. The first write makes both; later ones for that model and recipe reuse them. */
typedef struct contact_sheet {
    fln_renderer *renderer;
    fln_recipe *recipe;
} contact_sheet;

/* Writes a PNG file. */
bool contact_sheet_write(session *run, contact_sheet *self, const fln_asset *asset,
                         const fln_recipe *recipe, const fln_baked *baked, const char *path);
