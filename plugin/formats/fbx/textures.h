/* Lets an FBX file that is written to another folder find its textures from there. */
#pragma once

#include "formats/fbx/edit.h"
#include "model/source.h"

/* Gives each texture file that exists a path from the folder of `output`. Flounce reads nothing
 * above a model's folder, so with `embeds`, images that would lie there are embedded instead. */
bool fbx_move_textures(fbx_editor *editor, const source_file *source, const char *output,
                       bool embeds, fln_error *error);
