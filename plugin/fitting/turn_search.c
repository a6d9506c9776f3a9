#include "fitting/turn_search.h"

#include "base/tasks.h"
#include "fitting/pattern.h"
#include "fitting/turn_misses.h"

#include <math.h>

/* Costs and prices are logarithms: 0.01 is a miss that is 1% greater. */
#define DIGIT_PRICE 0.01
/* Simulated motion is explained at least this much better than by a stiff chain. */
#define LEAST_GAIN 0.3
/* Steps are logarithms of ratios. */
#define COARSE_STEP 0.3
#define FINE_STEP 0.1

/* Low differences fall towards the right settings from far away. High ones are least at them. */
enum { COARSE_ORDER = 2, FINE_ORDER = 6 };
enum { COARSE_SWEEPS = 5, FINE_SWEEPS = 10, MOST_ROUNDING_SWEEPS = 6, SCAN_ROUNDS = 2 };
enum { MAIN_DIALS = 2, SHAPES = 1 << MAIN_DIALS };
/* A sweep has the square of its side in trials. */
enum { ROUNDING_SIDE = 5, GRID_SIDE = 7, MOST_TRIALS = GRID_SIDE * GRID_SIDE };
enum { WORK_OF_A_TRIAL = 1000 };

/* The parts of one entry that start with the same main settings, and so keep the same. */
typedef struct garment {
    const fitted_part *first;
    uint32_t dials[MAIN_DIALS];
    uint32_t marker_count;
    double stiff_cost;
    dial_values values;
    double cost;
    pattern steps;
    bool is_resting; /* it keeps its values in every trial */
    dial_values best;
    double least_cost;
} garment;

/* The value of a main setting in the trial at `offsets` from the middle of a sweep. */
typedef double move(const garment *moved, int main, const int offsets[MAIN_DIALS]);

typedef struct search {
    turn_meter meter;
    uint32_t count;
    garment *garments;
    uint32_t *part_garments;
    const fln_progress *host;
    double done;
    /* The sweep that is under way: */
    move *move;
    int side;
    uint32_t scanned; /* the dial, where `move` is NULL */
    uint32_t order;
    shared_progress progress;
    dial_values *values; /* for each trial and part */
    double *costs;       /* likewise */
    fln_error *errors;   /* for each trial */
} search;

static double current(const garment *moved, int main)
{
    return moved->values.of[moved->dials[main]];
}

static double on_grid(const garment *moved, int main, const int offsets[MAIN_DIALS])
{
    const double *stops = moved->first->set.dials[moved->dials[main]].stops;
    return stops[1] * pow(stops[2] / stops[0], offsets[main] / 4.0);
}

static double by_pattern(const garment *moved, int main, const int offsets[MAIN_DIALS])
{
    return current(moved, main) * exp(pattern_point(&moved->steps, offsets, main));
}

/* As it started, as it is, or with one to three digits. */
static double by_rounding(const garment *moved, int main, const int offsets[MAIN_DIALS])
{
    const double value = current(moved, main);
    const double choices[] = {moved->first->start.of[moved->dials[main]], round_to_digits(value, 3),
                              value, round_to_digits(value, 2), round_to_digits(value, 1)};
    return choices[offsets[main] + ROUNDING_SIDE / 2];
}

static double next_number(double value, int digits, int offset)
{
    const double unit = value > 0 ? pow(10, floor(log10(value)) + 1 - digits) : 0;
    return round_to_digits(value, digits) + offset * unit;
}

/* Small settings are mostly typed with one digit. */
static double by_hundredths(const garment *moved, int main, const int offsets[MAIN_DIALS])
{
    return next_number(current(moved, main), current(moved, main) < 0.1 ? 1 : 2, offsets[main]);
}

static double by_second_digit(const garment *moved, int main, const int offsets[MAIN_DIALS])
{
    return next_number(current(moved, main), 2, offsets[main]);
}

static double by_third_digit(const garment *moved, int main, const int offsets[MAIN_DIALS])
{
    return next_number(current(moved, main), 3, offsets[main]);
}

/* The trials are a square of offsets. The first is its middle. */
static void find_offsets(int side, uint32_t trial, int offsets[MAIN_DIALS])
{
    offsets[0] = ((int)trial + side / 2) % side - side / 2;
    offsets[1] = ((int)trial / side + side / 2) % side - side / 2;
}

static bool can_scan(const garment *moved, uint32_t index)
{
    const fitted_part *part = moved->first;
    return part->is_animated && index < part->set.count && part->set.dials[index].typed_step != 0 &&
           !isnan(part->start.of[index]);
}

static double typed_value(const dial *chosen, uint32_t multiple)
{
    const double value = round_to_digits(multiple * chosen->typed_step, MOST_DIGITS);
    return multiple == 0 && chosen->zero_is_off
               ? 0
               : fmin(fmax(value, chosen->minimum), chosen->maximum);
}

/* The first trial keeps the values. */
static dial_values values_in_trial(const search *work, const garment *moved, uint32_t trial)
{
    dial_values values = moved->values;
    if (!work->move) {
        if (trial > 0 && can_scan(moved, work->scanned)) {
            values.of[work->scanned] =
                typed_value(&moved->first->set.dials[work->scanned], trial - 1);
        }
        return values;
    }
    int offsets[MAIN_DIALS];
    find_offsets(work->side, trial, offsets);
    for (int main = 0; main < MAIN_DIALS && trial > 0 && !moved->is_resting; main++) {
        const uint32_t index = moved->dials[main];
        const dial *chosen = &moved->first->set.dials[index];
        const double value = work->move(moved, main, offsets);
        if (isnan(value) || value == moved->first->start.of[index]) {
            values.of[index] = value;
        } else if (!isnan(values.of[index])) {
            values.of[index] =
                round_to_digits(fmin(fmax(value, chosen->minimum), chosen->maximum), MOST_DIGITS);
        }
    }
    return values;
}

/* It takes what has changed for its garment. */
static dial_values values_of_part(const fitted_part *part, const garment *whole,
                                  const dial_values *of_garment)
{
    dial_values values = part->start;
    for (uint32_t index = 0; part->is_animated && index < part->set.count; index++) {
        if (!isnan(values.of[index] + of_garment->of[index]) &&
            of_garment->of[index] != whole->first->start.of[index]) {
            values.of[index] = of_garment->of[index];
        }
    }
    return values;
}

static void run_trial(void *data, uint32_t trial, uint32_t worker)
{
    (void)worker;
    search *work = data;
    const part_list *parts = work->meter.parts;
    const size_t first = (size_t)trial * parts->count;
    for (uint32_t index = 0; index < parts->count; index++) {
        const garment *whole = &work->garments[work->part_garments[index]];
        const dial_values tried = values_in_trial(work, whole, trial);
        work->values[first + index] = values_of_part(&parts->items[index], whole, &tried);
    }
    progress_tracker tracker = {&work->progress, WORK_OF_A_TRIAL};
    turn_meter_measure(&work->meter, work->values + first, work->order, &tracker,
                       work->costs + first, &work->errors[trial]);
}

/* The mean over its markers. */
static double cost_in_trial(const search *work, const garment *measured, uint32_t trial)
{
    const uint32_t count = work->meter.parts->count;
    double sum = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (&work->garments[work->part_garments[index]] == measured) {
            sum += work->costs[(size_t)trial * count + index];
        }
    }
    return sum / fmax(measured->marker_count, 1);
}

static double price_of(const garment *priced, const dial_values *values)
{
    const fitted_part *part = priced->first;
    int digits = 0;
    for (uint32_t index = 0; index < part->set.count; index++) {
        const double value = values->of[index];
        const bool is_typed = !dial_is_shape(&part->set.dials[index]) && !isnan(value) &&
                              value != part->start.of[index];
        digits += is_typed ? digits_in(value) : 0;
    }
    return DIGIT_PRICE * digits;
}

static void adapt_steps(const search *work, garment *moved, bool has_moved)
{
    double squares[PATTERN_SIDE][PATTERN_SIDE] = {0};
    for (uint32_t trial = 0; trial < PATTERN_SIDE * PATTERN_SIDE; trial++) {
        int offsets[MAIN_DIALS];
        find_offsets(PATTERN_SIDE, trial, offsets);
        squares[offsets[0] + 1][offsets[1] + 1] = exp(2 * cost_in_trial(work, moved, trial));
    }
    pattern_adapt(&moved->steps, squares, has_moved, COARSE_STEP);
}

/* Returns whether it moves. */
static bool take_best_trial(const search *work, garment *moved)
{
    dial_values best = moved->values;
    moved->cost = INFINITY;
    for (uint32_t trial = 0; trial < (uint32_t)(work->side * work->side); trial++) {
        const dial_values tried = values_in_trial(work, moved, trial);
        const double cost = cost_in_trial(work, moved, trial) +
                            (work->move == by_pattern ? 0 : price_of(moved, &tried));
        if (cost < moved->cost) {
            moved->cost = cost;
            best = tried;
        }
    }
    const bool has_moved = !dials_are_equal(&best, &moved->values);
    moved->values = best;
    if (work->move == by_pattern) {
        adapt_steps(work, moved, has_moved);
    }
    return has_moved;
}

static int32_t tell_host(void *data, const char *stage, double fraction)
{
    (void)fraction;
    const search *work = data;
    return !progress_report(work->host, stage, work->done, &(fln_error){0});
}

/* Returns whether any garment moves. After a failure none does, so the search runs out. */
static bool sweep(search *work, move *how, int side, uint32_t order, fln_error *error)
{
    if (error->code != FLN_OK) {
        return false;
    }
    const uint32_t trials = side * side;
    const fln_progress progress = {tell_host, work};
    work->move = how;
    work->side = side;
    work->order = order;
    /* The number of sweeps is not known, so each takes a share of the remaining progress. */
    work->done += (1 - work->done) / 40;
    work->progress =
        (shared_progress){&progress, thread_identity(), (uint64_t)trials * WORK_OF_A_TRIAL};
    tasks_run(work->meter.parts->recipe->base.context, trials, run_trial, work);
    for (uint32_t trial = 0; trial < trials; trial++) {
        if (work->errors[trial].code != FLN_OK) {
            *error = work->errors[trial];
            return false;
        }
    }
    bool has_moved = false;
    for (uint32_t index = 0; index < work->count; index++) {
        has_moved |= take_best_trial(work, &work->garments[index]);
    }
    return has_moved;
}

static void descend(search *work, double step, int sweeps, uint32_t order, fln_error *error)
{
    for (uint32_t index = 0; index < work->count; index++) {
        work->garments[index].steps = pattern_square(step);
    }
    for (int count = 0; count < sweeps; count++) {
        sweep(work, by_pattern, PATTERN_SIDE, order, error);
    }
}

static void round_off(search *work, fln_error *error)
{
    /* Where contacts make the motion rough, only the very settings are better than their
     * surroundings. */
    sweep(work, by_hundredths, GRID_SIDE, FINE_ORDER, error);
    bool has_moved = true;
    for (int count = 0; has_moved && count < MOST_ROUNDING_SWEEPS; count++) {
        has_moved = sweep(work, by_rounding, ROUNDING_SIDE, FINE_ORDER, error);
        has_moved |= sweep(work, by_second_digit, 3, FINE_ORDER, error);
        has_moved |= sweep(work, by_third_digit, ROUNDING_SIDE, FINE_ORDER, error);
    }
}

/* Each setting whose bit is in `shape` goes back to the value and curve that it started with. The
 * others are plain numbers, at their best values. It rests if it has no such curve. */
static void take_shape(garment *shaped, uint32_t shape)
{
    const fitted_part *part = shaped->first;
    dial_values values = shaped->best;
    shaped->is_resting = !part->is_animated;
    for (uint32_t main = 0; main < MAIN_DIALS; main++) {
        const bool is_curved = shape >> main & 1;
        bool has_curve = false;
        for (uint32_t index = shaped->dials[main] + 1;
             index < part->set.count && dial_is_shape(&part->set.dials[index]); index++) {
            const double given = part->start.of[index];
            has_curve |= given != 1 && !isnan(given);
            values.of[index] = is_curved || isnan(given) ? given : 1;
        }
        if (is_curved) {
            values.of[shaped->dials[main]] = part->start.of[shaped->dials[main]];
        }
        shaped->is_resting |= is_curved && !has_curve;
    }
    shaped->values = shaped->is_resting ? shaped->best : values;
}

static bool keep_if_best(garment *tried)
{
    const bool is_best = tried->cost < tried->least_cost;
    if (is_best) {
        tried->least_cost = tried->cost;
        tried->best = tried->values;
    }
    return is_best;
}

/* Returns false if no garment looks simulated, so that other shapes are not worth trying. */
static bool try_shape(search *work, uint32_t shape, fln_error *error)
{
    garment *const end = work->garments + work->count;
    bool is_new = false;
    for (garment *each = work->garments; each < end; each++) {
        take_shape(each, shape);
        is_new |= !each->is_resting;
    }
    if (!is_new) {
        return true;
    }
    if (shape == 0) {
        sweep(work, on_grid, GRID_SIDE, COARSE_ORDER, error);
    }
    descend(work, COARSE_STEP, COARSE_SWEEPS, COARSE_ORDER, error);
    descend(work, FINE_STEP, FINE_SWEEPS, FINE_ORDER, error);
    round_off(work, error);
    bool looks_simulated = false;
    for (garment *each = work->garments; each < end; each++) {
        keep_if_best(each);
        looks_simulated |= each->least_cost < each->stiff_cost - LEAST_GAIN;
    }
    return looks_simulated;
}

/* Returns false if no garment looks simulated. */
static bool search_main_dials(search *work, fln_error *error)
{
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        if (!try_shape(work, shape, error)) {
            return false;
        }
    }
    garment *const end = work->garments + work->count;
    for (garment *each = work->garments; each < end; each++) {
        each->values = each->best;
        each->is_resting = !each->first->is_animated;
    }
    descend(work, FINE_STEP, FINE_SWEEPS, FINE_ORDER, error);
    round_off(work, error);
    for (garment *each = work->garments; each < end; each++) {
        each->least_cost = each->cost;
        each->best = each->values;
    }
    return true;
}

/* Tries the usual values of each other dial: alone, and beside the best so far. Returns whether any
 * is better. */
static bool scan_other_dials(search *work, fln_error *error)
{
    garment *const end = work->garments + work->count;
    bool has_gained = false;
    for (uint32_t turn = 0; turn < 2 * MOST_DIALS; turn++) {
        work->scanned = turn % MOST_DIALS;
        bool is_wanted = false;
        for (garment *each = work->garments; each < end; each++) {
            each->values = turn < MOST_DIALS ? each->first->start : each->best;
            is_wanted |= can_scan(each, work->scanned);
        }
        if (is_wanted) {
            sweep(work, NULL, GRID_SIDE, FINE_ORDER, error);
        }
        for (garment *each = work->garments; is_wanted && each < end; each++) {
            has_gained |= !dials_are_equal(&each->values, &each->best) && keep_if_best(each);
        }
    }
    return has_gained;
}

/* Returns whether the search is over. */
static bool hand_over(const search *work, part_list *parts, const turn_judge *judge,
                      fln_error *error)
{
    for (uint32_t index = 0; index < parts->count; index++) {
        const garment *whole = &work->garments[work->part_garments[index]];
        parts->items[index].values = values_of_part(&parts->items[index], whole, &whole->best);
    }
    return error->code != FLN_OK || judge->is_retraced(judge->data, error) || error->code != FLN_OK;
}

static bool share_settings(const fitted_part *one, const fitted_part *other)
{
    const dial_values mixed = dials_main_only(&one->set, &other->start, &one->start);
    return one->first_owner->entry == other->first_owner->entry &&
           one->is_animated == other->is_animated && one->set.dials == other->set.dials &&
           dials_are_equal(&mixed, &one->start);
}

static garment garment_of(const fitted_part *first)
{
    garment made = {first, .best = first->start, .least_cost = INFINITY};
    for (uint32_t index = 0, main = 0; main < MAIN_DIALS; index++) {
        if (first->set.dials[index].is_main) {
            made.dials[main++] = index;
        }
    }
    return made;
}

static void find_garments(search *work)
{
    const part_list *parts = work->meter.parts;
    for (uint32_t index = 0; index < parts->count; index++) {
        const fitted_part *part = &parts->items[index];
        uint32_t found = 0;
        while (found < work->count && !share_settings(work->garments[found].first, part)) {
            found++;
        }
        if (found == work->count) {
            work->garments[work->count++] = garment_of(part);
        }
        work->part_garments[index] = found;
        work->garments[found].marker_count += part->markers.count;
    }
}

bool turn_search(part_list *parts, const shot_list *shots, const turn_judge *judge,
                 const fln_progress *progress, fln_error *error)
{
    SCRATCH_ARENA(scratch, parts->recipe->base.context);
    const size_t places = (size_t)MOST_TRIALS * parts->count;
    search work = {.garments = ARENA_NEW(&scratch, garment, parts->count),
                   .part_garments = ARENA_NEW(&scratch, uint32_t, parts->count),
                   .host = progress,
                   .values = ARENA_NEW(&scratch, dial_values, places),
                   .costs = ARENA_NEW(&scratch, double, places),
                   .errors = ARENA_NEW(&scratch, fln_error, MOST_TRIALS)};
    if (!turn_meter_init(&work.meter, parts, shots, &scratch, error) ||
        !turn_meter_measure(&work.meter, NULL, FINE_ORDER, NULL, work.costs, error)) {
        return false;
    }
    find_garments(&work);
    garment *const end = work.garments + work.count;
    for (garment *each = work.garments; each < end; each++) {
        each->stiff_cost = cost_in_trial(&work, each, 0);
    }
    const bool looks_simulated = search_main_dials(&work, error);
    bool is_over = hand_over(&work, parts, judge, error) || !looks_simulated;
    for (int round = 0; round < SCAN_ROUNDS && !is_over && scan_other_dials(&work, error);
         round++) {
        is_over = hand_over(&work, parts, judge, error);
        if (!is_over) {
            search_main_dials(&work, error);
            is_over = hand_over(&work, parts, judge, error);
        }
    }
    return error->code == FLN_OK;
}
