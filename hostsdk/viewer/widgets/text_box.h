/* A line of text that counts when Enter is pressed or the focus leaves. Escape takes it back. */
#pragma once

#include "viewer/widgets/window.h"

typedef void (*text_changed)(void *owner, const char *text);

GtkWidget *text_box_new(window *view, text_changed changed, void *owner);
/* What is being typed is left alone. */
void text_box_show(GtkWidget *entry, const char *text);
bool text_box_is_typed_in(GtkWidget *entry);

/* Offers the names of the bones that match what is typed. */
void text_box_complete_bones(GtkWidget *entry);
