/* A bake's scales multiply down the hierarchy as matrices. So the models below a bone that it
 * scales are made to inherit that way too, which is also how programs that ignore InheritType play
 * them. */
#pragma once

#include "formats/fbx/edit.h"

/* `is_scaled` has a flag for each model, and gains the flagged models' descendants. A model keeps
 * its own way of inheriting where the rest pose or a take of the file depends on it. */
bool fbx_inherit_as_matrices(fbx_editor *editor, bool *is_scaled, fln_error *error);
