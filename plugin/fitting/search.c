#include "fitting/search.h"

#include "fitting/linear_model.h"

#include <math.h>
#include <string.h>

/* Prices and gains are differences of logarithms: 0.01 is a miss that is 1% smaller. */
#define DIAL_PRICE 0.015
#define DIGIT_PRICE 0.003
#define BOLD_PRICES 15.0 /* times as high */
#define SLOW_GAIN 0.02
#define HOPEFUL_SHARE 0.02 /* of the squares, for a dial to come into play */
/* Steps are in a dial's own measure: see `turned`. */
#define LONGEST_STEP 1.0
#define SHORTEST_PROBE 0.02
#define LONGEST_PROBE 0.15

enum { MOST_ROUNDS = 6, MOST_DESCENTS = 8, MOST_CORRECTIONS = 4, MOST_NEWCOMERS = 3 };
enum { NEIGHBOURS = 4 }; /* on each side */

typedef struct candidate {
    dial_values values;
    float *misses;
    double cost; /* the logarithm of its typical miss */
} candidate;

/* After a failure every candidate costs infinitely much, so the search runs out by itself. */
typedef struct search {
    const search_desc *desc;
    fln_error *error;
    linear_model model;
    double probe;      /* the step by which slopes are measured */
    dial_mask rounded; /* the dials whose digits have a price by now */
    candidate best;
    candidate rival; /* a change that is being worked on */
    candidate trial;
} search;

double typical_miss(const float *misses, size_t sample_count, double negligible)
{
    double sum = 0;
    for (const float *miss = misses; miss < misses + 3 * sample_count; miss += 3) {
        sum += sqrt(miss[0] * miss[0] + miss[1] * miss[1] + miss[2] * miss[2] +
                    negligible * negligible);
    }
    return sum / (double)sample_count;
}

static void measure(search *work, const dial_values *values, candidate *measured)
{
    const search_desc *desc = work->desc;
    measured->values = *values;
    measured->cost = work->error->code == FLN_OK &&
                             desc->measure(desc->data, values, measured->misses, work->error)
                         ? log(typical_miss(measured->misses, desc->sample_count, desc->negligible))
                         : INFINITY;
}

static bool is_finished(const search *work)
{
    return work->error->code != FLN_OK || work->best.cost < log(work->desc->negligible) + 0.05;
}

static void swap(candidate *first, candidate *second)
{
    const candidate spare = *first;
    *first = *second;
    *second = spare;
}

/* Whether a dial has a value of its own: neither its first one, nor that of a plain number. */
static bool is_changed(const search *work, const dial_values *values, uint32_t index)
{
    const double value = values->of[index];
    return !isnan(value) && value != work->desc->start.of[index] &&
           !(dial_is_shape(&work->desc->set.dials[index]) && value == 1);
}

static double score(const search *work, const candidate *scored)
{
    double sum = 0;
    for (uint32_t index = 0; index < work->desc->set.count; index++) {
        const double value = scored->values.of[index];
        if (is_changed(work, &scored->values, index)) {
            sum +=
                DIAL_PRICE + DIGIT_PRICE * (mask_has(work->rounded, index) ? digits_in(value) : 0);
        } else if (!isnan(value) && value != work->desc->start.of[index]) {
            sum += DIGIT_PRICE;
        }
    }
    return scored->cost + (work->desc->is_bold ? BOLD_PRICES : 1) * sum;
}

/* Those that small steps can move. */
static dial_mask movable_dials(const search *work, const dial_values *values)
{
    dial_mask mask = 0;
    for (uint32_t index = 0; index < work->desc->set.count; index++) {
        const double value = values->of[index];
        const bool is_off = value == 0 && work->desc->set.dials[index].zero_is_off;
        mask |= (dial_mask)(!isnan(value) && !is_off) << index;
    }
    return mask;
}

static dial_mask dials_in_play(const search *work, const dial_values *values)
{
    dial_mask mask = 0;
    for (uint32_t index = 0; index < work->desc->set.count; index++) {
        mask |= (dial_mask)(work->desc->set.dials[index].is_main || is_changed(work, values, index))
                << index;
    }
    return mask & movable_dials(work, values);
}

static double position(const dial *chosen, double value)
{
    return asinh(value / chosen->unit);
}

static double turned(const dial *chosen, double value, double step)
{
    const double moved = chosen->unit * sinh(position(chosen, value) + step);
    return step == 0
               ? value
               : round_to_digits(fmin(fmax(moved, chosen->minimum), chosen->maximum), MOST_DIGITS);
}

/* Each call probes to the other side, so that the bias of one-sided differences evens out. */
static void find_slopes(search *work, const candidate *at, dial_mask mask)
{
    work->probe = -work->probe;
    for (uint32_t index = 0; index < work->desc->set.count; index++) {
        if (!mask_has(mask, index)) {
            continue;
        }
        const dial *chosen = &work->desc->set.dials[index];
        const double value = at->values.of[index];
        dial_values probed = at->values;
        double step = 0;
        for (double side = 1; side >= -1 && fabs(step) < fabs(work->probe) / 2; side -= 2) {
            probed.of[index] = turned(chosen, value, side * work->probe);
            step = position(chosen, probed.of[index]) - position(chosen, value);
        }
        measure(work, &probed, &work->trial);
        for (size_t item = 0; item < 3 * work->desc->sample_count; item++) {
            work->model.slopes[index][item] =
                (work->trial.misses[item] - at->misses[item]) / (float)step;
        }
    }
    work->model.known |= mask;
}

static void weigh(search *work, const candidate *at, dial_mask mask)
{
    linear_model_weigh(&work->model, mask, at->misses,
                       fmax(work->desc->negligible, exp(at->cost) / 10));
}

/* The same as linear_model_solve, without the dials that would leave their range. */
static double solve(const search *work, const candidate *at, dial_mask mask,
                    double step[MOST_DIALS])
{
    const double removed = linear_model_solve(&work->model, mask, step);
    dial_mask inside = mask;
    for (uint32_t index = 0; index < work->desc->set.count; index++) {
        const dial *chosen = &work->desc->set.dials[index];
        const double value = at->values.of[index];
        if (step[index] < 0 ? value <= chosen->minimum
                            : step[index] > 0 && value >= chosen->maximum) {
            inside &= ~(1U << index);
        }
    }
    return inside == mask ? removed : linear_model_solve(&work->model, inside, step);
}

/* Moves `moved` by a multiple of the step, if that lowers its cost. */
static bool take_step(search *work, candidate *moved, const double step[MOST_DIALS], double share)
{
    dial_values values = moved->values;
    for (uint32_t index = 0; index < work->desc->set.count; index++) {
        share = fmin(share, LONGEST_STEP / fabs(step[index]));
    }
    for (uint32_t index = 0; index < work->desc->set.count; index++) {
        values.of[index] =
            turned(&work->desc->set.dials[index], values.of[index], share * step[index]);
    }
    if (dials_are_equal(&values, &moved->values)) {
        return false;
    }
    measure(work, &values, &work->trial);
    const bool is_better = work->trial.cost < moved->cost;
    if (is_better) {
        swap(moved, &work->trial);
    }
    return is_better;
}

/* Steps by the slopes as they are known, for as long as that gains much. */
static void correct(search *work, candidate *moved, dial_mask mask)
{
    mask &= work->model.known;
    double before = INFINITY;
    for (int count = 0; count < MOST_CORRECTIONS && before - moved->cost > SLOW_GAIN; count++) {
        double step[MOST_DIALS];
        before = moved->cost;
        weigh(work, moved, mask);
        const double removed = solve(work, moved, mask, step);
        if (removed > DIGIT_PRICE && !take_step(work, moved, step, 1) && removed > SLOW_GAIN) {
            take_step(work, moved, step, 0.3);
        }
    }
}

static void descend(search *work, candidate *moved, dial_mask mask)
{
    double before = INFINITY;
    for (int count = 0; count < MOST_DESCENTS && before - moved->cost > SLOW_GAIN; count++) {
        /* Contacts make the motion rough, so slopes are taken over about the way that is left. */
        const double left = exp(moved->cost) / work->desc->negligible / 2000;
        work->probe = copysign(fmin(fmax(left, SHORTEST_PROBE), LONGEST_PROBE), work->probe);
        before = moved->cost;
        find_slopes(work, moved, mask);
        correct(work, moved, mask);
    }
}

static bool adopt_rival(search *work)
{
    const bool is_better = score(work, &work->rival) < score(work, &work->best);
    if (is_better) {
        swap(&work->best, &work->rival);
    }
    return is_better;
}

static void copy_best(search *work)
{
    work->rival.values = work->best.values;
    work->rival.cost = work->best.cost;
    memcpy(work->rival.misses, work->best.misses, 3 * work->desc->sample_count * sizeof(float));
}

/* Tries those values, with the dials of `free` making up for the change. Even a finished search
 * does, since they may be plainer. */
static bool jump(search *work, const dial_values *values, dial_mask free)
{
    if (dials_are_equal(values, &work->best.values)) {
        return false;
    }
    measure(work, values, &work->rival);
    if (work->rival.cost != work->best.cost) {
        correct(work, &work->rival, free);
    }
    return adopt_rival(work);
}

static bool jump_dial(search *work, uint32_t index, double value, dial_mask free)
{
    dial_values values = work->best.values;
    values.of[index] = value;
    return !isnan(work->best.values.of[index]) && jump(work, &values, free & ~(1U << index));
}

/* Descends from the guess that is nearest to begin with. */
static void try_guesses(search *work)
{
    work->rival.cost = INFINITY;
    for (uint32_t index = 0; index < work->desc->guess_count && !is_finished(work); index++) {
        measure(work, &work->desc->guesses[index], &work->trial);
        if (work->trial.cost < work->rival.cost) {
            swap(&work->rival, &work->trial);
        }
    }
    if (work->rival.cost < work->best.cost + 1 && !adopt_rival(work) && !work->rounded) {
        descend(work, &work->rival, dials_in_play(work, &work->desc->start));
        adopt_rival(work);
    }
}

static void try_stops(search *work)
{
    for (uint32_t index = 0; index < work->desc->set.count; index++) {
        const dial *chosen = &work->desc->set.dials[index];
        /* Only the most hopeful stop is worth the other dials' steps. */
        candidate *nearest = &work->rival;
        nearest->cost = INFINITY;
        for (uint32_t stop = 0; stop < chosen->stop_count && !is_finished(work); stop++) {
            dial_values values = work->best.values;
            if (!isnan(values.of[index]) && values.of[index] != chosen->stops[stop]) {
                values.of[index] = chosen->stops[stop];
                measure(work, &values, &work->trial);
                if (work->trial.cost < nearest->cost && work->trial.cost != work->best.cost) {
                    swap(nearest, &work->trial);
                }
            }
        }
        if (nearest->cost < INFINITY) {
            correct(work, nearest, dials_in_play(work, &work->best.values) & ~(1U << index));
            adopt_rival(work);
        }
    }
}

/* On a hanging chain, gravity does much what stiffness does, so small steps do not trade one for
 * the other. This descends anew from each usual gravity. */
static void try_gravities(search *work)
{
    const dial_set *set = &work->desc->set;
    for (uint32_t index = 0; index < set->count; index++) {
        const dial *chosen = &set->dials[index];
        for (uint32_t stop = 0; chosen->role == DIAL_UP && stop < chosen->stop_count; stop++) {
            dial_values values = dials_main_only(set, &work->best.values, &work->desc->start);
            if (!is_finished(work) && !isnan(values.of[index]) &&
                work->best.values.of[index] != chosen->stops[stop]) {
                values.of[index] = chosen->stops[stop];
                measure(work, &values, &work->rival);
                descend(work, &work->rival, dials_in_play(work, &values) & ~(1U << index));
                adopt_rival(work);
            }
        }
    }
}

/* Tries each setting without its curve. */
static void try_plain_numbers(search *work)
{
    const dial_set *set = &work->desc->set;
    for (uint32_t tip = 0; tip < set->count; tip++) {
        dial_values values = work->best.values;
        if (set->dials[tip].role != DIAL_TIP || isnan(values.of[tip])) {
            continue;
        }
        for (uint32_t index = tip; index < set->count && dial_is_shape(&set->dials[index]);
             index++) {
            values.of[index] = 1;
        }
        jump(work, &values, dials_in_play(work, &values));
    }
}

static void bring_dials_into_play(search *work)
{
    if (is_finished(work)) {
        return;
    }
    const dial_mask movable = movable_dials(work, &work->best.values);
    dial_mask chosen = dials_in_play(work, &work->best.values);
    double step[MOST_DIALS];
    find_slopes(work, &work->best, movable);
    weigh(work, &work->best, movable);
    double removed = solve(work, &work->best, chosen, step);
    for (int count = 0; count < MOST_NEWCOMERS; count++) {
        const dial_mask before = chosen;
        double wanted = removed + HOPEFUL_SHARE * (1 - removed);
        for (uint32_t index = 0; index < work->desc->set.count; index++) {
            const dial_mask wider = before | (movable & 1U << index);
            const double share = solve(work, &work->best, wider, step);
            if (share > wanted) {
                wanted = removed = share;
                chosen = wider;
            }
        }
    }
    copy_best(work);
    correct(work, &work->rival, chosen);
    if (work->rival.cost < work->best.cost) {
        descend(work, &work->rival, chosen);
    }
    adopt_rival(work);
}

static void take_dials_out_of_play(search *work)
{
    for (uint32_t index = work->desc->set.count; index-- > 0;) {
        const dial *chosen = &work->desc->set.dials[index];
        const dial_mask free = dials_in_play(work, &work->best.values);
        if (is_changed(work, &work->best.values, index) &&
            !jump_dial(work, index, work->desc->start.of[index], free) && dial_is_shape(chosen)) {
            jump_dial(work, index, 1, free);
        }
    }
}

static void try_round_numbers(search *work)
{
    const dial_values found = work->best.values;
    for (int digits = 1; digits < MOST_DIGITS; digits++) {
        dial_values values = found;
        for (uint32_t index = 0; index < work->desc->set.count; index++) {
            if (is_changed(work, &found, index)) {
                values.of[index] = round_to_digits(found.of[index], digits);
            }
        }
        jump(work, &values, 0);
    }
}

/* Chaotic motion has no slope to follow, so this tries the two-digit numbers near each main dial.
 */
static void try_neighbours(search *work)
{
    const dial_set *set = &work->desc->set;
    for (uint32_t index = 0; index < set->count && !is_finished(work); index++) {
        dial_values values = dials_main_only(set, &work->best.values, &work->desc->start);
        for (uint32_t other = 0; other < set->count; other++) {
            if (set->dials[other].is_main && is_changed(work, &values, other)) {
                values.of[other] = round_to_digits(values.of[other], 2);
            }
        }
        const double middle = round_to_digits(values.of[index], 2);
        if (!set->dials[index].is_main || !(middle > 0)) {
            continue;
        }
        const double step = pow(10, floor(log10(middle)) - 1);
        for (int steps = -NEIGHBOURS; steps <= NEIGHBOURS; steps++) {
            values.of[index] =
                fmin(round_to_digits(middle + steps * step, 2), set->dials[index].maximum);
            jump(work, &values, 0);
        }
    }
}

/* Rounds one dial after another, and lets the later ones make up for it. */
static void round_dials(search *work)
{
    dial_mask free = dials_in_play(work, &work->best.values);
    for (uint32_t index = 0; index < work->desc->set.count; index++) {
        const dial *chosen = &work->desc->set.dials[index];
        const double value = work->best.values.of[index];
        free &= ~(1U << index);
        work->rounded |= 1U << index;
        if (!is_changed(work, &work->best.values, index) ||
            (fabs(value) < chosen->unit / 4 && jump_dial(work, index, 0, free))) {
            continue;
        }
        for (int digits = 1; digits < digits_in(value); digits++) {
            if (jump_dial(work, index, round_to_digits(value, digits), free)) {
                break;
            }
        }
    }
}

static void settle(search *work)
{
    if (!is_finished(work)) {
        copy_best(work);
        descend(work, &work->rival, dials_in_play(work, &work->best.values));
        adopt_rival(work);
    }
}

bool search_dials(const search_desc *desc, const fln_context *context, dial_values *values,
                  fln_error *error)
{
    SCRATCH_ARENA(scratch, context);
    const size_t floats = 3 * desc->sample_count;
    search work = {desc, error, {desc->sample_count}, LONGEST_PROBE};
    work.best.misses = ARENA_NEW(&scratch, float, floats);
    work.rival.misses = ARENA_NEW(&scratch, float, floats);
    work.trial.misses = ARENA_NEW(&scratch, float, floats);
    for (uint32_t index = 0; index < desc->set.count; index++) {
        work.model.slopes[index] = ARENA_NEW(&scratch, float, floats);
    }
    if (scratch.failed) {
        return fail_memory(error);
    }
    measure(&work, values, &work.best);
    settle(&work);
    try_plain_numbers(&work);
    try_round_numbers(&work);
    try_guesses(&work);
    take_dials_out_of_play(&work);
    double before = INFINITY;
    for (int round = 0;
         !desc->is_bold && round < MOST_ROUNDS && before - score(&work, &work.best) > 2 * SLOW_GAIN;
         round++) {
        before = score(&work, &work.best);
        bring_dials_into_play(&work);
        try_stops(&work);
        try_plain_numbers(&work);
        take_dials_out_of_play(&work);
        try_round_numbers(&work);
    }
    if (!desc->is_bold) {
        try_gravities(&work);
    }
    round_dials(&work);
    try_neighbours(&work);
    try_guesses(&work);
    *values = work.best.values;
    return error->code == FLN_OK;
}
