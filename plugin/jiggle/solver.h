/* The `jiggle` room swings chains of bones: docs/solver.md has the method.
 *
 * This is the solver, as the rest of the plugin drives it. Poses are bone-local and hold every bone
 * of the rig, but only the bones in `solver_chains(solver)->read` need be filled in. Release a
 * solver with object_release. Only creating and changing the recipe allocate. */
#pragma once

#include "jiggle/chains/chains.h"

#include <flounce/solver.h>

struct scenery;

/* Logs nothing: see chains_warn. */
fln_solver *solver_create(const fln_rig *rig, const fln_recipe *recipe, fln_error *error);
/* The same among props, which it holds. `around` may be NULL. */
fln_solver *solver_create_among(const fln_rig *rig, const fln_recipe *recipe,
                                const struct scenery *around, fln_error *error);
const chain_set *solver_chains(const fln_solver *solver);
bool solver_apply_recipe(fln_solver *solver, const fln_recipe *recipe, const struct scenery *around,
                         fln_error *error);
/* For a host to move them. NULL if it has none. */
struct posed_scenery *solver_props(fln_solver *solver);

/* Takes one fixed step to the animated `pose` and writes the simulated bones into it, exactly as a
 * live host at 60 Hz gets them. The first call after creating or resetting takes no time: the
 * chains start from `pose`, pushed clear of the colliders. */
void solver_advance(fln_solver *solver, fln_transform *pose);

/* Holds `pose` for some steps, starting from it if need be. The clock ends where it began. */
void solver_hold(fln_solver *solver, const fln_transform *pose, uint32_t steps);
/* The same, telling `progress` of each step. False if that cancels; the solver needs a reset then.
 */
bool solver_hold_watched(fln_solver *solver, const fln_transform *pose, uint32_t steps,
                         const fln_progress *progress);

/* Writes the simulated bones of the last step into its animated `pose` again. */
void solver_show(fln_solver *solver, fln_transform *pose);

void solver_reset(fln_solver *solver);

/* Sets the time of the last step (or of the start), which keyed settings and the wind follow. With
 * a `period` above 0 the wind repeats. */
void solver_set_clock(fln_solver *solver, double time, double period);

/* Goes on as if the last step's animated pose had been `pose`: each chain, with its velocity, is
 * carried along with its root. No time passes. */
void solver_rebase(fln_solver *solver, const fln_transform *pose);

/* Turns the bones of `simulated` until they are clear of the colliders. Leaves alone what is clear
 * already, `vrm` chains, and chains whose weight at `time` is below 1. The result depends on the
 * arguments only, and the motion is not touched. */
void solver_resolve(fln_solver *solver, double time, fln_transform *simulated);

/* As the ABI's `debug_shapes`. NULL if memory ran out. */
const fln_debug_shape *solver_debug_shapes(fln_solver *solver, const fln_transform *animated,
                                           const fln_transform *simulated, uint32_t *count);

/* Everything that the next step depends on, as bytes. */
size_t solver_state_size(const fln_solver *solver);
void solver_save(const fln_solver *solver, void *state);
bool solver_load(fln_solver *solver, const void *state, size_t size, fln_error *error);
/* Puts the checksum in a state, as saving does. */
void solver_seal_state(void *state, size_t size);
