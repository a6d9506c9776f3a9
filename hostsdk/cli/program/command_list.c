#include "cli/program/command_list.h"

#include "cli/commands/commands.h"

#include <string.h>

extern const command batch_command;

const command *const commands[] = {
    &inspect_command, &rig_command,   &setup_command,
    &fit_command,     &bake_command,  &particles_command,
    &preview_command, &batch_command, &view_command,
    &schema_command,  NULL,
};

const command *command_named(const char *name)
{
    const command *const *each = commands;
    while (*each && strcmp((*each)->name, name) != 0) {
        each++;
    }
    return *each;
}
