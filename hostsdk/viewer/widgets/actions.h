/* Buttons, menus and keys for the rows of the action table. */
#pragma once

#include "viewer/widgets/window.h"

void actions_attach(window *view);

/* With an icon if `face` ends in "-symbolic", and otherwise with that text. */
GtkWidget *action_button(const char *name, const char *face);
/* `names` ends with a NULL; an empty one starts a section. */
GtkWidget *action_menu(const char *face, const char *const *names);
