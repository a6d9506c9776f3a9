/* Adds, renames and removes takes. A file has each twice: as an object, and under Takes. */
#pragma once

#include "formats/fbx/edit.h"
#include "formats/fbx/take.h"

/* Adds a take with no layer, and with the span and the frame rate of `timing`. */
fbx_node *fbx_list_take(fbx_editor *editor, const char *name, const fbx_take *timing);

/* `names` has one entry for each of the scene's takes: its new name, or NULL to remove it with all
 * that it alone used. If the take that the file opens on is gone, it opens on `current`. */
void fbx_relist_takes(const fbx_editor *editor, const char *const *names, const char *current);

/* Removes the layers, curve nodes and curves that no remaining object uses. */
void fbx_remove_idle_animation(const fbx_graph *graph);
