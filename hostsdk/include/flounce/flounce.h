/* The whole Flounce ABI. Start with core.h. */
#ifndef FLOUNCE_FLOUNCE_H
#define FLOUNCE_FLOUNCE_H

#include "asset.h"
#include "bake.h"
#include "clip.h"
#include "context.h"
#include "core.h"
#include "edit.h"
#include "files.h"
#include "fit.h"
#include "particles.h"
#include "playback.h"
#include "preview.h"
#include "props.h"
#include "recipe.h"
#include "render.h"
#include "rig.h"
#include "rigging.h"
#include "setup.h"
#include "solver.h"
#include "timing.h"

#endif
