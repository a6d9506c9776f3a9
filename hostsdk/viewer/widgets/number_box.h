/* A number that is dragged sideways, or clicked and typed. */
#pragma once

#include "viewer/state/form.h"
#include "viewer/widgets/window.h"

/* Takes `value`, which is NULL for an emptied box and a string for what is no number. */
typedef void (*number_changed)(void *owner, GtkWidget *box, json_t *value);

GtkWidget *number_box_new(window *view, const json_t *row, number_changed changed, void *owner);
/* Anything but a number shows as "auto". What is being typed is left alone. */
void number_box_show(GtkWidget *entry, const json_t *value);
