/* Both models beside plain double-precision versions of their equations. */
#include "character.h"

enum { MOST_POINTS = 32, STEPS = 600 };

typedef struct plain_point {
    int32_t bone;
    vector offset; /* of a virtual tip */
    int parent;
    double rate;
    vector now, before;
} plain_point;

typedef struct plain_chain {
    int count;
    plain_point points[MOST_POINTS];
    double limit; /* in degrees, at the tip; half of it at the root */
} plain_chain;

static vector animated_at(const test_character *doll, const plain_point *point)
{
    return character_point(doll, doll->animated, point->bone, point->offset);
}

static double add_point(plain_chain *chain, const test_character *doll, int32_t bone, vector offset,
                        int parent)
{
    plain_point *point = &chain->points[chain->count++];
    *point = (plain_point){bone, offset, parent};
    point->now = point->before = animated_at(doll, point);
    if (parent >= 0) {
        point->rate = chain->points[parent].rate + distance(point->now, chain->points[parent].now);
    }
    return point->rate;
}

/* Bones 1 to `last`, with a tip of 5 cm straight on. */
static plain_chain plain_chain_of(const test_character *doll, int32_t last)
{
    plain_chain chain = {0};
    for (int32_t bone = 1; bone <= last; bone++) {
        add_point(&chain, doll, bone, (vector){0}, doll->parents[bone] - 1);
    }
    const fln_transform *leaf = &doll->animated[last];
    const vector on =
        rotated(inverse(rotation_of(leaf->rotation)), unit(vector_of(leaf->translation)));
    const double longest = add_point(&chain, doll, last, scaled(on, 0.05), last - 1);
    for (int i = 0; i < chain.count; i++) {
        chain.points[i].rate /= longest;
    }
    return chain;
}

static vector within_cone(vector way, vector axis, double degrees)
{
    if (degrees == 0 || degrees_between(way, axis) <= degrees) {
        return unit(way);
    }
    const vector side = unit(cross(cross(axis, way), axis));
    return add(scaled(unit(axis), cos(degrees * M_PI / 180)),
               scaled(side, sin(degrees * M_PI / 180)));
}

static void plain_pose_step(plain_chain *chain, const test_character *doll,
                            const fln_transform *last_component)
{
    const rotation back = inverse(rotation_of(doll->component.rotation));
    const rotation turn = composed(back, rotation_of(last_component->rotation));
    const vector move = rotated(back, subtract(vector_of(last_component->translation),
                                               vector_of(doll->component.translation)));
    const vector gravity = rotated(back, (vector){1, -9.81, 0});
    chain->points[0].now = animated_at(doll, &chain->points[0]);
    for (plain_point *point = chain->points + 1; point < chain->points + chain->count; point++) {
        const plain_point *parent = &chain->points[point->parent];
        const double damping = 0.1 * (1 - 0.5 * point->rate);
        const double stiffness = 0.08 * (1 - 0.6 * point->rate);
        const double felt_travel = 1 - 0.8 * (1 - 0.25 * point->rate);
        const vector velocity =
            add(scaled(subtract(point->now, point->before), (1 - damping) / STEP),
                scaled(gravity, STEP));
        point->before = point->now;
        vector next = add(point->now, scaled(velocity, STEP));
        next = add(next, scaled(move, felt_travel));
        next = add(next, scaled(subtract(rotated(turn, point->before), point->before), 1 - 0.8));
        const vector offset = subtract(animated_at(doll, point), animated_at(doll, parent));
        point->now = mixed(next, add(parent->now, offset), stiffness);
    }
    for (plain_point *point = chain->points + 1; point < chain->points + chain->count; point++) {
        const plain_point *parent = &chain->points[point->parent];
        const vector offset = subtract(animated_at(doll, point), animated_at(doll, parent));
        const vector way = within_cone(subtract(point->now, parent->now), offset,
                                       chain->limit * (0.5 + 0.5 * point->rate));
        point->now = add(parent->now, scaled(way, norm(offset)));
    }
}

enum { LEAF = 7 };

/* Bones that are turned against each other, and a side branch at bone 3 to be left out. */
static test_character *crooked_character(void)
{
    test_character *doll = character_new();
    const int32_t middle =
        character_chain(doll, "A", 0, (vector){0.1, 1, 0}, 2, (vector){0.03, -0.1, 0});
    character_chain(doll, "B", middle, (vector){-0.05, -0.07, 0}, 3, (vector){0, -0.06, 0});
    character_bone(doll, "Ring", middle, (vector){0, 0, 0.1});
    for (int32_t bone = 1; bone <= LEAF; bone++) {
        set_rotation(doll->animated[bone].rotation, (vector){sin(bone), 2, cos(bone)}, 11 * bone);
    }
    return doll;
}

enum { PLAIN, MOVING_COMPONENT, LIMITED, DISTANT_COLLIDER, SQUASHED, VARIANTS };

TEST_EACH(test_pose_model_follows_its_equations_within_a_tenth_of_a_millimetre, VARIANTS)
{
    test_character *doll = crooked_character();
    plain_chain chain = plain_chain_of(doll, LEAF);
    chain.limit = _i == LIMITED ? 30 : 0;
    character_dress(
        doll,
        "{'chains': [{'root': 'A0', 'exclude': ['Ring'], 'tip_length': 0.05, "
        "'gravity': [1, -9.81, 0], 'damping': {'value': 0.1, "
        "'curve': [[0, 1], [1, 0.5]]}, 'stiffness': {'value': 0.08, "
        "'curve': [[0, 1], [1, 0.4]]}, 'world_damping_location': {'value': 0.8, "
        "'curve': [[0, 1], [1, 0.75]]}, 'limit_angle': {'value': %g, "
        "'curve': [[0, 0.5], [1, 1]]}}], "
        "'colliders': [%s]}",
        chain.limit,
        _i == DISTANT_COLLIDER ? "{'shape': 'sphere', 'radius': 0.001, 'offset': [5, 0, 0]}" : "");
    character_step(doll, 0);
    double worst = 0;
    double swing = 0;
    for (int step = 1; step <= STEPS; step++) {
        const fln_transform last_component = doll->component;
        character_dance(doll, step * STEP);
        set_rotation(doll->animated[2].rotation, (vector){sin(2), 2, cos(2)},
                     22 + 30 * sin(step * STEP));
        if (_i == MOVING_COMPONENT) {
            set_vector(doll->component.translation, (vector){sin(step * STEP * 3), 0, step * STEP});
            set_rotation(doll->component.rotation, (vector){0.2, 1, 0}, 90 * sin(step * STEP * 2));
        }
        if (_i == SQUASHED) {
            doll->animated[0].scale[1] = (float)(1 + 0.3 * sin(step * STEP * 6));
        }
        character_step(doll, STEP);
        plain_pose_step(&chain, doll, &last_component);
        for (const plain_point *point = chain.points; point < chain.points + chain.count; point++) {
            const vector ours = character_point(doll, doll->pose, point->bone, point->offset);
            const vector from = _i == SQUASHED && point->parent >= 0
                                    ? character_at(doll, chain.points[point->parent].bone)
                                    : ours;
            /* A squashed bone changes its length as it turns, so only its aim can be right. */
            const vector wanted =
                _i == SQUASHED && point->parent >= 0
                    ? add(from, scaled(unit(subtract(point->now, from)), distance(ours, from)))
                    : point->now;
            worst = fmax(worst, distance(ours, wanted));
            swing = fmax(swing, distance(ours, animated_at(doll, point)));
        }
    }
    ck_assert_double_lt(worst, 1e-4);
    ck_assert_double_gt(swing, 0.1);
}

static rotation shortest_arc(vector from, vector to)
{
    const vector half = unit(add(unit(from), unit(to)));
    return (rotation){cross(unit(from), half), dot(unit(from), half)};
}

static rotation component_rotation(const test_character *doll, const fln_transform *pose,
                                   int32_t bone)
{
    rotation total = {{0}, 1};
    for (; bone != FLN_NONE; bone = doll->parents[bone]) {
        total = composed(rotation_of(pose[bone].rotation), total);
    }
    return total;
}

TEST(test_bones_take_the_shortest_arc)
{
    test_character *doll = crooked_character();
    character_dress(doll, "{'chains': [{'root': 'A0', 'exclude': ['Ring']}]}");
    for (int step = 0; step < 40; step++) {
        character_dance(doll, step * STEP / 3);
        character_step(doll, STEP);
    }
    for (int32_t bone = 1; bone < LEAF; bone++) {
        const rotation animated = component_rotation(doll, doll->animated, bone);
        const rotation arc =
            shortest_arc(rotated(animated, vector_of(doll->animated[bone + 1].translation)),
                         subtract(character_at(doll, bone + 1), character_at(doll, bone)));
        ck_assert_double_gt(degrees_apart(arc, (rotation){{0}, 1}), 1);
        ck_assert_double_lt(
            degrees_apart(component_rotation(doll, doll->pose, bone), composed(arc, animated)),
            0.001);
    }
    const int32_t untouched[] = {0, LEAF, LEAF + 1};
    for (size_t i = 0; i < sizeof untouched / sizeof *untouched; i++) {
        ck_assert_mem_eq(&doll->pose[untouched[i]], &doll->animated[untouched[i]],
                         sizeof(fln_transform));
    }
}

static vector pushed_by_vrm_colliders(vector tail, vector head, vector body)
{
    for (int collider = 0; collider < 3; collider++) {
        const vector centre =
            add(body, collider == 0 ? (vector){0.09, -0.2, 0} : (vector){0, -0.22, 0});
        const vector away = unit(subtract(tail, centre));
        const vector normals[] = {away, scaled(away, -1), {0, 0, 1}};
        const double depths[] = {0.01 + 0.06 - distance(tail, centre),
                                 distance(tail, centre) + 0.01 - 0.3, 0.01 - (tail.z + 0.1)};
        if (depths[collider] > 0) {
            tail = add(
                head,
                scaled(unit(subtract(add(tail, scaled(normals[collider], depths[collider])), head)),
                       0.1));
        }
    }
    return tail;
}

TEST_EACH(test_vrm_model_follows_its_equations_with_and_without_a_centre, 2)
{
    test_character *doll = character_standard();
    const int32_t centre = character_bone(doll, "Centre", FLN_NONE, (vector){0});
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'model': 'vrm', 'stiffness_force': 0.7, "
                    "'drag': 0.4, 'gravity_power': 0.2, 'radius': 0.01, 'space': '%s', "
                    "'base_bone': 'Centre', 'joints': [{'bone': 'A2', 'drag': 0.8}]}], "
                    "'colliders': [{'shape': 'sphere', 'bone': 'Body', "
                    "'offset': [0.09, -0.2, 0], 'radius': 0.06}, "
                    "{'shape': 'sphere', 'bone': 'Body', 'offset': [0, -0.22, 0], 'radius': 0.3, "
                    "'inside': true}, "
                    "{'shape': 'plane', 'offset': [0, 0, -0.1], 'normal': [0, 0, 1]}]}",
                    _i ? "bone" : "component");
    character_step(doll, 0);
    plain_point tails[5];
    for (int i = 0; i < 5; i++) {
        tails[i].now = tails[i].before = character_at(doll, i + 2);
    }
    double worst = 0;
    for (int step = 1; step <= STEPS; step++) {
        set_vector(doll->animated[0].translation,
                   (vector){0.15 * sin(step * 0.1), 0, 0.08 * sin(step * 0.07)});
        set_vector(doll->animated[centre].translation, (vector){0.05 * sin(step * 0.1), 0, 0});
        set_rotation(doll->animated[centre].rotation, (vector){0, 1, 1}, 10 * sin(step * 0.05));
        character_step(doll, STEP);
        const int32_t space = _i ? centre : FLN_NONE;
        const vector body = character_at(doll, 0);
        vector head = body;
        vector rest = {0, -1, 0};
        for (int i = 0; i < 5; i++) {
            const vector coasted = add(
                tails[i].now, scaled(subtract(tails[i].now, tails[i].before), i == 2 ? 0.2 : 0.6));
            vector tail = add(character_point(doll, doll->animated, space, coasted),
                              scaled(add(scaled(rest, 0.7), (vector){0, -0.2, 0}), STEP));
            tail = pushed_by_vrm_colliders(add(head, scaled(unit(subtract(tail, head)), 0.1)), head,
                                           body);
            tails[i].before = tails[i].now;
            tails[i].now = _i ? rotated(inverse(rotation_of(doll->pose[centre].rotation)),
                                        subtract(tail, character_at(doll, centre)))
                              : tail;
            rest = unit(subtract(tail, head));
            head = tail;
            worst = fmax(worst, distance(tail, character_at(doll, i + 2)));
        }
    }
    ck_assert_double_lt(worst, 1e-4);
}
