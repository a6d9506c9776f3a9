/* The commands, in the order that help lists them. */
#include "cli/cli.h"

extern const command schema_command;

const command *const commands[] = {
    &schema_command,
    NULL,
};
