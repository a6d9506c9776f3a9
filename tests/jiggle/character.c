#include "character.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const fln_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

test_character *character_new(void)
{
    static test_character *made[256];
    static size_t count;
    ck_assert_uint_lt(count, sizeof made / sizeof *made);
    test_character *doll = made[count++] = calloc(1, sizeof *doll);
    doll->component = identity;
    doll->frame = (fln_frame)FLN_FRAME_INIT;
    doll->frame.component = &doll->component;
    doll->context = test_context;
    character_bone(doll, "Body", FLN_NONE, (vector){0});
    return doll;
}

int32_t character_bone(test_character *doll, const char *name, int32_t parent, vector offset)
{
    const uint32_t bone = doll->count++;
    snprintf(doll->texts[bone], sizeof doll->texts[bone], "%s", name);
    doll->names[bone] = doll->texts[bone];
    doll->parents[bone] = parent;
    doll->animated[bone] = identity;
    set_vector(doll->animated[bone].translation, offset);
    return (int32_t)bone;
}

int32_t character_chain(test_character *doll, const char *name, int32_t parent, vector root,
                        int bones, vector step)
{
    for (int i = 0; i <= bones; i++) {
        char text[16];
        snprintf(text, sizeof text, "%s%d", name, i);
        parent = character_bone(doll, text, parent, i == 0 ? root : step);
    }
    return parent;
}

test_character *character_standard(void)
{
    test_character *doll = character_new();
    character_chain(doll, "A", 0, (vector){0}, 5, (vector){0, -0.1, 0});
    return doll;
}

void character_skirt(test_character *doll, int chains)
{
    for (int i = 0; i < chains; i++) {
        const double angle = 2 * M_PI * (i + 0.5) / chains;
        const vector out = {sin(angle), 0, cos(angle)};
        char name[16];
        snprintf(name, sizeof name, "S%d_", i);
        character_chain(doll, name, 0, scaled(out, 0.12), 4,
                        add(scaled(out, 0.02), (vector){0, -0.1, 0}));
    }
}

fln_status character_try(test_character *doll, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    ck_assert_int_gt(vasprintf(&text, format, arguments), 0);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    ASSERT_OK(api.recipe->parse(doll->context, text, strlen(text), "test.json", &doll->recipe,
                                &test_error));
    free(text);
    const fln_rig_desc desc = {sizeof desc, doll->count,   "puppet",
                               doll->names, doll->parents, doll->animated};
    ASSERT_OK(api.rig->create(doll->context, &desc, &doll->rig, &test_error));
    return api.solver->create(doll->rig, doll->recipe, &doll->solver, &test_error);
}

void character_step(test_character *doll, double elapsed)
{
    memcpy(doll->pose, doll->animated, doll->count * sizeof *doll->pose);
    doll->frame.elapsed = elapsed;
    if (api.solver->step(doll->solver, &doll->frame, doll->pose, &test_error) != FLN_OK) {
        ck_abort_msg("%s", test_error.message);
    }
}

void character_run(test_character *doll, int steps)
{
    for (int i = 0; i < steps; i++) {
        character_step(doll, STEP);
    }
}

void character_dance(test_character *doll, double time)
{
    set_vector(doll->animated[0].translation,
               (vector){0.2 * sin(5 * time), 0.05 * sin(9 * time), 0.15 * sin(3 * time)});
    set_rotation(doll->animated[0].rotation, (vector){0.3, 1, 0.2}, 70 * sin(4 * time));
}

vector character_point(const test_character *doll, const fln_transform *pose, int32_t bone,
                       vector local)
{
    for (; bone != FLN_NONE; bone = doll->parents[bone]) {
        const float *scale = pose[bone].scale;
        const vector stretched = {local.x * scale[0], local.y * scale[1], local.z * scale[2]};
        local = add(rotated(rotation_of(pose[bone].rotation), stretched),
                    vector_of(pose[bone].translation));
    }
    return local;
}

vector character_at(const test_character *doll, int32_t bone)
{
    return character_point(doll, doll->pose, bone, (vector){0});
}

double characters_apart(const test_character *one, const test_character *other, int32_t first,
                        int32_t last)
{
    double most = 0;
    for (int32_t bone = first; bone <= last; bone++) {
        const double apart = degrees_apart(rotation_of(one->pose[bone].rotation),
                                           rotation_of(other->pose[bone].rotation));
        most = apart <= most ? most : apart;
    }
    return most;
}

bool characters_are_equal(const test_character *one, const test_character *other)
{
    return memcmp(one->pose, other->pose, one->count * sizeof *one->pose) == 0;
}

static double line_depth(const fln_collider *shape, const fln_debug_shape *line)
{
    const bool is_line = line->kind == FLN_DEBUG_BONE || line->kind == FLN_DEBUG_LINK;
    return is_line ? depth_in(shape, vector_of(line->shape.position), vector_of(line->end),
                              line->shape.radius, line->shape.end_radius)
                   : -INFINITY;
}

double character_depth(const test_character *doll)
{
    const fln_debug_shape *shapes = NULL;
    uint32_t count = 0;
    ASSERT_OK(api.solver->debug_shapes(doll->solver, doll->animated, doll->pose, &shapes, &count,
                                       &test_error));
    double deepest = -INFINITY;
    for (const fln_debug_shape *line = shapes; line < shapes + count; line++) {
        for (uint32_t i = 0; i < count && shapes[i].kind == FLN_DEBUG_COLLIDER; i++) {
            deepest = fmax(deepest, line_depth(&shapes[i].shape, line));
        }
        for (uint32_t i = 0; i < doll->frame.collider_count; i++) {
            deepest = fmax(deepest, line_depth(&doll->frame.colliders[i], line));
        }
    }
    ck_assert(isfinite(deepest));
    return deepest;
}
