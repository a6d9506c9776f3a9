/* What holds for any rig, tried on trees, settings and motions that are drawn from fixed seeds. */
#include "character.h"

#include <stdio.h>
#include <stdlib.h>

enum { SEEDS = 40, FRAMES = 90 };

static unsigned seed;

static double between(double low, double high)
{
    return low + (high - low) * rand_r(&seed) / RAND_MAX;
}

static vector any_direction(void)
{
    const double height = between(-1, 1);
    const double angle = between(0, 2 * M_PI);
    const double across = sqrt(1 - height * height);
    return (vector){across * cos(angle), height, across * sin(angle)};
}

/* A tree below "B1" in which most bones continue the last one. Their axes point any way. */
static test_character *any_tree(int number, int first_fork, double shortest, double longest)
{
    seed = 7919U * (unsigned)number + 1;
    test_character *doll = character_new();
    for (int32_t bone = 1, count = (int32_t)between(4, 24); bone < count; bone++) {
        char name[16];
        (void)snprintf(name, sizeof name, "B%d", bone);
        const int32_t parent =
            bone < 3 || between(0, 1) < 0.7 ? bone - 1 : (int)between(first_fork, bone - 1);
        const double length = exp(between(log(shortest), log(longest)));
        character_bone(doll, name, parent,
                       bone == 1 ? (vector){0} : scaled(any_direction(), length));
        const vector axis = any_direction();
        set_rotation(doll->animated[bone].rotation, axis, between(0, 180));
    }
    return doll;
}

/* With its near side `gap` from the chain's root. */
static const char *any_collider(char text[static 256], double gap)
{
    const vector side = any_direction();
    const double size = between(0.03, 0.15);
    const int shape = rand_r(&seed) % 4;
    const vector centre = scaled(side, gap + size * (const double[]){1, 1.5, 0.9, 0}[shape]);
    int used = sprintf(text, "{'bone': 'Body', 'offset': [%g, %g, %g], 'friction': %g, ", centre.x,
                       centre.y, centre.z, between(0, 1));
    if (shape == 3) {
        (void)sprintf(text + used, "'shape': 'plane', 'normal': [%g, %g, %g]}", -side.x, -side.y,
                      -side.z);
        return text;
    }
    used += sprintf(text + used, "'rotation': [%g, 30, 0], ", between(0, 180));
    if (shape == 2) {
        (void)sprintf(text + used, "'shape': 'box', 'size': [%g, %g, %g]}", size, size, size);
    } else if (shape == 1) {
        (void)sprintf(text + used, "'shape': 'capsule', 'radius': %g, 'length': %g}", size, size);
    } else {
        (void)sprintf(text + used, "'shape': 'sphere', 'radius': %g}", size);
    }
    return text;
}

static const char *any_settings(char text[static 256], double strongest_gravity)
{
    const vector gravity = scaled(any_direction(), strongest_gravity);
    const double damping = between(0, 1);
    (void)sprintf(text, "'root': 'B1', 'damping': %g, 'stiffness': %g, 'gravity': [%g, %g, %g]",
                  damping * damping, pow(between(0, 1), 4), gravity.x, gravity.y, gravity.z);
    return text;
}

/* Floats are 4 µm apart at 50 m, which the largest trees reach. */
static void assert_lengths_kept(const test_character *doll)
{
    for (int32_t bone = 2; bone < (int32_t)doll->count; bone++) {
        const double length = norm(vector_of(doll->animated[bone].translation));
        const double now =
            distance(character_at(doll, bone), character_at(doll, doll->parents[bone]));
        const vector beyond = character_point(doll, doll->pose, bone, (vector){1, 1, 1});
        if (!(fabs(now - length) <= 1e-4 * length + 4e-6) || !isfinite(norm(beyond))) {
            ck_abort_msg("bone %d is %g long, not %g, or is not finite", bone, now, length);
        }
    }
}

TEST_EACH(test_output_is_finite_and_lengths_are_kept_however_wild_the_input, SEEDS)
{
    char texts[4][256];
    test_character *doll = any_tree(_i, 1, 1e-5, 10);
    const char *settings = _i % 4 ? any_settings(texts[0], pow(10, _i % 6))
                                  : "'root': 'B1', 'model': 'vrm', 'gravity_power': 5";
    for (int i = 1; i < 4; i++) {
        any_collider(texts[i], between(-0.2, 0.2));
    }
    character_dress(doll,
                    "{'chains': [{%s, 'radius': 0.02, 'tip_length': %g}], 'colliders': [%s,%s,%s]}",
                    settings, 0.1 * (_i % 2), texts[1], texts[2], texts[3]);
    for (int frame = 0; frame < FRAMES; frame++) {
        const vector way = any_direction();
        set_vector(doll->animated[0].translation, scaled(way, pow(10, between(-3, 2))));
        set_rotation(doll->animated[(int)between(0, doll->count - 1)].rotation, way,
                     between(0, 180));
        character_step(doll, pow(between(0, 0.6), 3));
        assert_lengths_kept(doll);
    }
}

/* There may be no clear pose among several colliders, or for a rigid fork that is fixed beside one.
 * So there is one collider, and the root does not fork. */
TEST_EACH(test_bones_stay_clear_of_a_collider, SEEDS)
{
    char settings[256];
    char collider[256];
    test_character *doll = any_tree(_i, 2, 0.04, 0.2);
    const double radius = between(0, 0.02);
    any_settings(settings, 9.81);
    character_dress(doll, "{'chains': [{%s, 'radius': %g}], 'colliders': [%s]}", settings, radius,
                    any_collider(collider, radius + 0.01));
    double deepest = -INFINITY;
    for (int frame = 0; frame < FRAMES; frame++) {
        character_dance(doll, frame * STEP);
        character_step(doll, STEP);
        assert_lengths_kept(doll);
        deepest = fmax(deepest, character_depth(doll));
    }
    ck_assert_double_lt(deepest, 1e-3);
}
