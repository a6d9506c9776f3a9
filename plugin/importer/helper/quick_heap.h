/* The importer lives for milliseconds, and page faults and malloc would be a third of them. Its
 * first small blocks come from one region, and are never given back. */
#pragma once

#include "base/context.h"

/* A context with one thread and that heap, which jansson then uses too. Call it once. */
fln_context *quick_heap_context(fln_error *error);
