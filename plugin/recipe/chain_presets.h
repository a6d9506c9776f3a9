/* Tuned starting points for common kinds of chain. */
#pragma once

#include "recipe/parameter.h"

extern const choice chain_presets[];
