/* Steps many solvers: shares them out between threads, and runs those alike side by side. */
#include "jiggle/live.h"

#include "base/context.h"
#include "base/tasks.h"
#include "jiggle/solver_batch.h"

#include <stdio.h>

/* A share this long fills whole runs of 1, 2, 4, 5, 8 or 16 slots. */
enum { LONGEST_SHARE = 80, POINTS_WORTH_A_SHARE = 1200 };
enum { CHECKS_AHEAD = 4 };

typedef struct crowd {
    fln_solver *const *solvers;
    const fln_frame *frames;
    fln_transform *const *poses;
    uint32_t count;
    uint32_t share_length;
    uint32_t share_count;
    atomic_uint shares_taken;
    atomic_bool has_failed;
} crowd;

static bool have_one_plan(const fln_solver *a, const fln_solver *b)
{
    return a->solver_batch == b->solver_batch;
}

static bool can_share_lanes(const fln_solver *a, const fln_solver *b)
{
    const moment *one = &a->asked.given;
    const moment *other = &b->asked.given;
    bool alike = have_one_plan(a, b) && one->collider_count == other->collider_count;
    for (uint32_t i = 0; alike && i < one->collider_count; i++) {
        alike = one->colliders[i].shape == other->colliders[i].shape &&
                one->colliders[i].flags == other->colliders[i].flags;
    }
    return alike;
}

static bool check_member(const crowd *all, uint32_t index, const fln_solver *like, fln_error *error)
{
    fln_solver *solver = all->solvers[index];
    if (!solver || !all->poses[index]) {
        return fail(error, FLN_ERROR_ARGUMENT, "the solver or its pose is NULL");
    }
    if (solver->base.context != all->solvers[0]->base.context) {
        return fail(
            error, FLN_ERROR_ARGUMENT,
            "the solver belongs to another context than the first; step it in a call of its own");
    }
    if (atomic_exchange_explicit(&solver->is_claimed, true, memory_order_relaxed)) {
        return fail(error, FLN_ERROR_ARGUMENT, "the solver is in the list twice");
    }
    return live_ask(solver, have_one_plan(solver, like) ? like : solver, all->frames, index,
                    all->poses[index], error);
}

static uint32_t share_end(const crowd *all, uint32_t first)
{
    return all->count - first < all->share_length ? all->count : first + all->share_length;
}

static void check_share(void *data, uint32_t share, uint32_t worker)
{
    (void)worker;
    crowd *all = data;
    fln_error unseen;
    const uint32_t first = share * all->share_length;
    for (uint32_t i = first; i < share_end(all, first); i++) {
        if (i + CHECKS_AHEAD < all->count) {
            prefetch(all->solvers[i + CHECKS_AHEAD], offsetof(fln_solver, plan));
        }
        if (!check_member(all, i, all->solvers[first], &unseen)) {
            atomic_store(&all->has_failed, true);
            return;
        }
    }
}

static void release_claims(const crowd *all, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        if (all->solvers[i]) {
            atomic_store_explicit(&all->solvers[i]->is_claimed, false, memory_order_relaxed);
        }
    }
}

/* Checks again in order, so that the fault that is named does not depend on the threads. */
static bool report_first_fault(const crowd *all, fln_error *error)
{
    uint32_t index = 0;
    release_claims(all, 0, all->count);
    while (index < all->count && check_member(all, index, all->solvers[0], error)) {
        index++;
    }
    release_claims(all, 0, all->count);
    char place[32];
    snprintf(place, sizeof place, "solver %u", index);
    return fail_within(error, place);
}

/* The lanes that a thread works in. It keeps to them while it can, since they are in its cache. */
typedef struct acquired_plan {
    const fln_solver *owner; /* one that the thread has taken */
    solver_plan *shared;     /* from the owner's batch; may be NULL */
} acquired_plan;

static void acquire_for(const fln_solver *solver, acquired_plan *lanes)
{
    if (!lanes->owner || !have_one_plan(lanes->owner, solver)) {
        solver_batch_release(lanes->shared);
        *lanes = (acquired_plan){solver, solver_batch_acquire(solver->solver_batch)};
    }
}

/* With more than a quarter of the shared lanes empty, the owner's own are faster. */
static const solver_plan *plan_for(const acquired_plan *lanes, uint32_t count)
{
    const bool fills_shared = lanes->shared && 4 * count >= 3 * lanes->shared->capacity;
    return fills_shared ? lanes->shared : &lanes->owner->plan;
}

/* Steps the waiting solvers that are like the first, and returns how many still wait. */
static uint32_t step_alike(const acquired_plan *lanes, fln_solver **waiting, uint32_t count)
{
    const fln_solver *first = waiting[0];
    fln_solver *alike[LONGEST_SHARE];
    uint32_t found = 0;
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (can_share_lanes(first, waiting[i])) {
            alike[found++] = waiting[i];
        } else {
            waiting[left++] = waiting[i];
        }
    }
    for (uint32_t done = 0, filled = 0; done < found; done += filled) {
        const solver_plan *plan = plan_for(lanes, found - done);
        filled = found - done < plan->capacity ? found - done : plan->capacity;
        solvers_step(plan, alike + done, filled);
    }
    return left;
}

static void step_share(const crowd *all, uint32_t share, acquired_plan *lanes)
{
    const uint32_t first = share * all->share_length;
    fln_solver *waiting[LONGEST_SHARE];
    uint32_t count = 0;
    for (uint32_t i = first; i < share_end(all, first); i++) {
        fln_solver *solver = waiting[count++] = all->solvers[i];
        if (solver->steps_alone) {
            solver_put_motion_back(solver);
            solver->steps_alone = false;
        }
    }
    while (count > 0) {
        acquire_for(waiting[0], lanes);
        count = step_alike(lanes, waiting, count);
    }
    release_claims(all, first, share_end(all, first));
}

static void step_shares(void *data, uint32_t task, uint32_t worker)
{
    (void)task;
    (void)worker;
    crowd *all = data;
    acquired_plan lanes = {0};
    for (uint32_t share = 0; (share = all->shares_taken++) < all->share_count;) {
        step_share(all, share, &lanes);
    }
    solver_batch_release(lanes.shared);
}

static uint32_t divided_up(uint32_t count, uint32_t size)
{
    return (count - 1) / size + 1;
}

/* Evens the shares out between the threads. Results do not depend on it. */
static uint32_t choose_share_length(const fln_solver *solver, uint32_t count, uint32_t threads)
{
    const solver_plan *plan = &solver->plan;
    const uint32_t shared_capacity = solver_batch_capacity(solver->solver_batch);
    const uint32_t slots = shared_capacity > 0 ? shared_capacity : plan->capacity;
    const uint32_t worth = POINTS_WORTH_A_SHARE / (plan->chains.point_count * slots + 1) + 1;
    const uint32_t most_runs = worth < LONGEST_SHARE / slots ? worth : LONGEST_SHARE / slots;
    const uint32_t runs = divided_up(count, slots);
    const uint32_t shares = divided_up(runs, most_runs);
    return slots *
           divided_up(runs, shares < threads ? shares : divided_up(shares, threads) * threads);
}

bool live_step(fln_solver *const *solvers, const fln_frame *frames, fln_transform *const *poses,
               uint32_t count, fln_error *error)
{
    fln_context *context = solvers[0]->base.context;
    TIME_STAGE(context, STAGE_JIGGLE);
    if (count == 1) {
        const bool is_sound = live_ask(solvers[0], solvers[0], frames, 0, poses[0], error);
        if (is_sound) {
            solver_step_alone(solvers[0]);
        }
        return is_sound;
    }
    const uint32_t length = choose_share_length(solvers[0], count, context->threads);
    crowd all = {solvers, frames, poses, count, length, divided_up(count, length)};
    tasks_run(context, all.share_count, check_share, &all);
    if (all.has_failed) {
        return report_first_fault(&all, error);
    }
    tasks_run(context, all.share_count, step_shares, &all);
    return true;
}
