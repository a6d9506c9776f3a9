/* Builds the window from its panes. */
#pragma once

#include "viewer/widgets/window.h"

/* The window must stay where it is. */
void main_window_open(window *view, host *plugin);
void main_window_clear(window *view);
