#include "viewer/state/variation_row.h"

void variations_clear(variation_row *row)
{
    if (row->job) {
        job_cancel(row->job);
        job_finish(g_steal_pointer(&row->job), NULL);
    }
    for (variation *item = row->items; item < row->items + VARIATION_COUNT; item++) {
        json_decref(item->value);
        g_free(item->label);
        bake_run_free(item->run);
        g_free(item->pixels);
        *item = (variation){0};
    }
    row->framing = (framing){0};
    row->revision++;
}

void variations_close(variation_row *row)
{
    variations_clear(row);
    g_clear_pointer(&row->key, g_free);
}
