/* The commands that work on one file. */
#pragma once

#include "cli/cli.h"

extern const command bake_command;
extern const command fit_command;
extern const command inspect_command;
extern const command particles_command;
extern const command preview_command;
extern const command rig_command;
extern const command schema_command;
extern const command setup_command;
extern const command view_command;

/* The viewer's own program takes these too. */
extern const option view_options[];
