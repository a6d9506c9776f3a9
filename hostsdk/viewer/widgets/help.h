/* The dialog that lists the uses of the mouse and the keys. */
#pragma once

#include "viewer/widgets/action.h"

void help_show(window *view, const action *actions);
