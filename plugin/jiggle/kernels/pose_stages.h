/* The stages of the `pose` model, in the order in which they run. A row is a point, with the bone
 * that ends at it. */
#pragma once

#include "jiggle/kernels/layout.h"

/* The animated frames, offsets and hinges. True if a bone has lost its length. */
bool KERNEL(jiggle_animate)(layout *lanes);

/* These find each point's `goal`. */
void KERNEL(jiggle_integrate)(layout *lanes);
void KERNEL(jiggle_hold_links)(layout *lanes);
void KERNEL(jiggle_rub)(layout *lanes);
void KERNEL(jiggle_reach_pins)(layout *lanes);
void KERNEL(jiggle_limit_goals)(layout *lanes);

/* Parents first, gives each bone its length and turns it toward its `position`, as far as its
 * limits and the colliders allow. Only the `active` lanes change. */
void KERNEL(jiggle_settle)(layout *lanes, vmask active);

/* Pushes the ends of links that are deeper in a collider than `slops` times their slop. Returns
 * the lanes of those links. */
vmask KERNEL(jiggle_push_links)(layout *lanes, vmask active, float slops);

/* Finds each bone's `turn` from its `direction`. */
void KERNEL(jiggle_find_turns)(layout *lanes);
void KERNEL(jiggle_write_bones)(layout *lanes);

/* Brings one field of the forks down to a head. */
#define COPY_FROM_FORKS(lanes, head, field)                                                        \
    ((head)->field = row_gather(&(lanes)->rows->field, (head)->bundle->forks))
