#include "jiggle/company.h"

#include "base/context.h"

enum { MEMBERS_PER_PLAN = 16 };
/* A larger rig fills the lanes by itself, and a row for each of its points would outgrow the cache.
 */
enum { MOST_SHARED_POINTS = 128 };

typedef struct shared_plan {
    solver_plan plan; /* first, so that it stands for the whole */
    arena memory;
    atomic_bool is_borrowed;
    struct shared_plan *next;
} shared_plan;

struct company {
    company *next;
    const fln_rig *rig;
    const fln_recipe *recipe;
    uint32_t member_count;
    uint32_t plan_count;
    shared_plan *_Atomic plans; /* only grows, so it is read without the lock */
};

/* The link that leads to the company, or the empty one at the end of the list. */
static company **find(const fln_rig *rig, const fln_recipe *recipe)
{
    company **link = &rig->base.context->companies;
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

static bool add_plan(company *members, fln_error *error)
{
    arena memory = {.context = members->rig->base.context};
    shared_plan *added = ARENA_NEW(&memory, shared_plan, 1);
    if (!added) {
        return fail_memory(error);
    }
    added->memory = memory;
    if (!plan_make(members->rig, members->recipe, SEATING_SINGLE, &added->memory, &added->plan,
                   error)) {
        free_plan(added);
        return false;
    }
    added->next = members->plans;
    members->plans = added;
    members->plan_count++;
    return true;
}

static company *join(const solver_plan *own, fln_error *error)
{
    const fln_context *context = own->rig->base.context;
    company **link = find(own->rig, own->recipe);
    if (!*link) {
        *link = memory_allocate(context, 1, sizeof **link);
        if (!*link) {
            fail_memory(error);
            return NULL;
        }
        **link = (company){.rig = own->rig, .recipe = own->recipe};
    }
    company *members = *link;
    const bool needs_plan = own->chains.point_count <= MOST_SHARED_POINTS &&
                            members->plan_count < context->threads &&
                            members->plan_count < (members->member_count + 1) / MEMBERS_PER_PLAN;
    if (needs_plan && !add_plan(members, error)) {
        return NULL;
    }
    members->member_count++;
    return members;
}

company *company_join(const solver_plan *own, fln_error *error)
{
    context_lock(own->rig->base.context);
    company *members = join(own, error);
    context_unlock(own->rig->base.context);
    return members;
}

void company_leave(company *members)
{
    if (!members) {
        return;
    }
    fln_context *context = members->rig->base.context;
    context_lock(context);
    if (--members->member_count == 0) {
        *find(members->rig, members->recipe) = members->next;
        for (shared_plan *shared = members->plans, *next = NULL; shared; shared = next) {
            next = shared->next;
            free_plan(shared);
        }
        memory_free(context, members);
    }
    context_unlock(context);
}

uint32_t company_seats(const company *members)
{
    const shared_plan *shared = members->plans;
    return shared ? shared->plan.most_seats : 0;
}

solver_plan *company_borrow(company *members)
{
    for (shared_plan *shared = members->plans; shared; shared = shared->next) {
        if (!atomic_exchange(&shared->is_borrowed, true)) {
            return &shared->plan;
        }
    }
    return NULL;
}

void company_give_back(solver_plan *borrowed)
{
    if (borrowed) {
        ((shared_plan *)borrowed)->is_borrowed = false;
    }
}
