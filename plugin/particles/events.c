#include "particles/events.h"

#include "particles/kernels/colors.h"

#include <math.h>

event_log event_log_create(arena *memory, uint32_t particle_count)
{
    return (event_log){0, arena_reserve(memory, particle_count, sizeof(event)),
                       arena_reserve(memory, particle_count, sizeof(int32_t))};
}

static void add_event(const event_search *search, particle_event kind, const batch *part,
                      uint32_t slot, vvec3 position, vvec3 normal)
{
    event_log *log = &search->logs[kind];
    if (!log->items) {
        return;
    }
    event *item = &log->items[log->count];
    log->ticks[log->count++] = search->step->end;
    const vvec3 velocity = v3_load(batch_state(part, slot) + STATE_VELOCITY, ROW);
    v3_store(item->position, 1, placed_point(&search->to_world, position));
    v3_store(item->velocity, 1, placed_vector(&search->to_world, velocity));
    v3_store(item->normal, 1, placed_direction(&search->to_world, normal));
    v3_store(item->color, 1, own_color(search->step->rules, part, slot).rgb);
}

/* The ticks from a particle's death of age to the step's end; below 0 if it lives on. */
static int64_t ticks_since_death(const event_search *search, const batch *part, uint32_t slot)
{
    const effect_rules *rules = search->step->rules;
    int64_t life = search->longest_life;
    if (rules->lives_vary && rules->settings->life > 0) {
        const double own = ceil((double)particle_life(rules, part, slot) * TICKS_PER_SECOND);
        life = (int64_t)fmin(fmax(own, 1), (double)life);
    }
    return search->step->end - (vload_int(batch_birth_data(part, slot) + BIRTH_TICK) + life);
}

static void note_particle(const event_search *search, const batch *part, uint32_t slot)
{
    const step_input *step = search->step;
    const bool touch_kills = step->rules->settings->die_on_collision;
    const int32_t touched = touch_tick(step->rules, part, slot);
    const int64_t since_death = ticks_since_death(search, part, slot);
    if (since_death >= step->length || (touch_kills && touched && touched < step->end)) {
        return;
    }
    const float *state = batch_state(part, slot);
    if (touched == step->end) {
        const vvec3 position = v3_load(state + step->rules->touch_rows + TOUCH_POSITION, ROW);
        const vvec3 normal = v3_load(state + step->rules->touch_rows + TOUCH_NORMAL, ROW);
        add_event(search, EVENT_COLLISION, part, slot, position, normal);
        if (touch_kills) {
            add_event(search, EVENT_DEATH, part, slot, position, normal);
            return;
        }
    }
    if (since_death >= 0) {
        const vvec3 position =
            v3_add_scaled(v3_load(state + STATE_POSITION, ROW),
                          v3_load(state + STATE_VELOCITY, ROW), -(float)since_death * TICK_SECONDS);
        add_event(search, EVENT_DEATH, part, slot, position, (vvec3){0});
    }
}

void events_note(const event_search *search, const pool *particles, particle_range range)
{
    while (range.first < range.end) {
        const batch part = pool_first_batch(particles, range);
        for (; range.first < part.range.end; range.first++) {
            note_particle(search, &part, range.first - part.base);
        }
    }
}
