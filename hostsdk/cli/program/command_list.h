/* The commands, in the order that help lists them. */
#pragma once

#include "cli/cli.h"

/* Ends with a NULL. */
extern const command *const commands[];

/* NULL if there is none. */
const command *command_named(const char *name);
