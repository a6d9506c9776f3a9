/* What `flounce view` and the viewer's own program share. */
#pragma once

#include "cli/arguments.h"

extern const option view_options[];
