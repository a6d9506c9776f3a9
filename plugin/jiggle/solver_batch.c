#include "jiggle/solver_batch.h"

#include "base/context.h"

enum { MEMBERS_PER_PLAN = 16 };
/* A larger rig fills the lanes by itself, and a row for each of its points would outgrow the cache.
 */
enum { MOST_SHARED_POINTS = 128 };

typedef struct shared_plan {
    solver_plan plan; /* first, so that it stands for the whole */
    arena memory;
    atomic_bool is_in_use;
    struct shared_plan *next;
} shared_plan;

struct solver_batch {
    solver_batch *next;
    const fln_rig *rig;
    const fln_recipe *recipe;
    uint32_t member_count;
    uint32_t plan_count;
    shared_plan *_Atomic plans; /* only grows, so it is read without the lock */
};

/* The link that leads to the batch, or the empty one at the end of the list. */
static solver_batch **find(const fln_rig *rig, const fln_recipe *recipe)
{
    solver_batch **link = &rig->base.context->solver_batches;
    while (*link && ((*link)->rig != rig || (*link)->recipe != recipe)) {
        link = &(*link)->next;
    }
    return link;
}

static void free_plan(shared_plan *shared)
{
    arena memory = shared->memory;
    arena_free(&memory);
}

static bool add_plan(solver_batch *batch, fln_error *error)
{
    arena memory = {.context = batch->rig->base.context};
    shared_plan *added = ARENA_NEW(&memory, shared_plan, 1);
    if (!added) {
        return fail_memory(error);
    }
    added->memory = memory;
    if (!plan_make(batch->rig, batch->recipe, LANE_PER_CHARACTER, &added->memory, &added->plan,
                   error)) {
        free_plan(added);
        return false;
    }
    added->next = batch->plans;
    batch->plans = added;
    batch->plan_count++;
    return true;
}

static solver_batch *join(const solver_plan *own, fln_error *error)
{
    const fln_context *context = own->rig->base.context;
    solver_batch **link = find(own->rig, own->recipe);
    if (!*link) {
        *link = memory_allocate(context, 1, sizeof **link);
        if (!*link) {
            fail_memory(error);
            return NULL;
        }
        **link = (solver_batch){.rig = own->rig, .recipe = own->recipe};
    }
    solver_batch *batch = *link;
    const bool needs_plan = own->chains.point_count <= MOST_SHARED_POINTS &&
                            batch->plan_count < context->threads &&
                            batch->plan_count < (batch->member_count + 1) / MEMBERS_PER_PLAN;
    if (needs_plan && !add_plan(batch, error)) {
        return NULL;
    }
    batch->member_count++;
    return batch;
}

solver_batch *solver_batch_join(const solver_plan *own, fln_error *error)
{
    context_lock(own->rig->base.context);
    solver_batch *batch = join(own, error);
    context_unlock(own->rig->base.context);
    return batch;
}

void solver_batch_leave(solver_batch *batch)
{
    if (!batch) {
        return;
    }
    fln_context *context = batch->rig->base.context;
    context_lock(context);
    if (--batch->member_count == 0) {
        *find(batch->rig, batch->recipe) = batch->next;
        for (shared_plan *shared = batch->plans, *next = NULL; shared; shared = next) {
            next = shared->next;
            free_plan(shared);
        }
        memory_free(context, batch);
    }
    context_unlock(context);
}

uint32_t solver_batch_capacity(const solver_batch *batch)
{
    const shared_plan *shared = batch->plans;
    return shared ? shared->plan.capacity : 0;
}

solver_plan *solver_batch_acquire(solver_batch *batch)
{
    for (shared_plan *shared = batch->plans; shared; shared = shared->next) {
        if (!atomic_exchange(&shared->is_in_use, true)) {
            return &shared->plan;
        }
    }
    return NULL;
}

void solver_batch_release(solver_plan *acquired)
{
    if (acquired) {
        ((shared_plan *)acquired)->is_in_use = false;
    }
}
