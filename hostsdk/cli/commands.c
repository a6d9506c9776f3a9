/* The commands, in the order that help lists them. */
#include "cli/cli.h"

#include <string.h>

extern const command bake_command;
extern const command batch_command;
extern const command inspect_command;
extern const command particles_command;
extern const command preview_command;
extern const command schema_command;
extern const command setup_command;
extern const command view_command;

const command *const commands[] = {
    &inspect_command,   &setup_command,   &bake_command,
    &particles_command, &preview_command, &batch_command,
    &view_command,      &schema_command,  NULL,
};

const command *command_named(const char *name)
{
    const command *const *each = commands;
    while (*each && strcmp((*each)->name, name) != 0) {
        each++;
    }
    return *each;
}
