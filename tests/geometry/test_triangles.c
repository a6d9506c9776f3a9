#include "support/test.h"

#include "geometry/tree_queries.h"
#include "geometry/winding.h"

enum { RINGS = 24, SEGMENTS = 48, SPHERE_POINTS = (RINGS + 1) * SEGMENTS };

static const float3 FLAT[3] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}};

static void assert_at(float3 found, float3 expected)
{
    ck_assert_float_lt(length3(found - expected), 1e-5F);
}

/* The upper `rings` of a sphere of radius 1, facing outward. */
static fitted_tree make_sphere(arena *memory, float3 centre, uint32_t rings)
{
    float3 *points = ARENA_NEW(memory, float3, SPHERE_POINTS);
    triangle *triangles = ARENA_NEW(memory, triangle, 2 * SPHERE_POINTS);
    uint32_t count = 0;
    for (uint32_t at = 0; at < SPHERE_POINTS; at++) {
        const uint32_t ring = at / SEGMENTS;
        const float down = (float)M_PI * (float)ring / RINGS;
        const float round = 2 * (float)M_PI * (float)(at % SEGMENTS) / SEGMENTS;
        points[at] = (float3){sinf(down) * cosf(round), cosf(down), sinf(down) * sinf(round)};
        const uint32_t next = ring * SEGMENTS + (at + 1) % SEGMENTS;
        if (ring < rings) {
            triangles[count++] = (triangle){{at, next, at + SEGMENTS}};
            triangles[count++] = (triangle){{next, next + SEGMENTS, at + SEGMENTS}};
        }
    }
    triangle_tree *shape = ARENA_NEW(memory, triangle_tree, 1);
    ck_assert(triangle_tree_build(shape, triangles, count, points, memory));
    fitted_tree tree = fitted_tree_create(shape, SPHERE_POINTS, memory);
    for (uint32_t at = 0; at < SPHERE_POINTS; at++) {
        tree.points[at] = points[at] + centre;
    }
    fitted_tree_refit(&tree);
    return tree;
}

/* In a cube of side 4 round the origin. */
static float3 random_point(uint32_t *seed)
{
    float3 point = {0};
    for (int axis = 0; axis < 3; axis++) {
        *seed = *seed * 1664525 + 1013904223;
        point[axis] = (float)(*seed >> 8) / (1 << 22) - 2;
    }
    return point;
}

TEST(test_the_nearest_point_is_on_the_face_an_edge_or_a_corner)
{
    assert_at(triangle_offset(FLAT, (float3){0.5F, 0.5F, 3}), (float3){0, 0, -3});
    assert_at(triangle_offset(FLAT, (float3){2, 2, 1}), (float3){-1, -1, -1});
    assert_at(triangle_offset(FLAT, (float3){3, -1, 0}), (float3){-1, 1, 0});
    const float3 line[3] = {{0, 0, 0}, {2, 0, 0}, {2, 0, 0}};
    assert_at(triangle_offset(line, (float3){1, 1, 0}), (float3){0, -1, 0});
    assert_at(triangle_shares(FLAT, (float3){1, 0.5F, 0}), (float3){0.25F, 0.5F, 0.25F});
}

TEST(test_a_crossing_ends_where_an_edge_pierces_the_other_triangle)
{
    const float3 upright[3] = {{1, 0.5F, -1}, {1, 0.5F, 1}, {5, 0.5F, 1}};
    crossing_end ends[2];
    ck_assert(triangles_cross(FLAT, upright, ends));
    const int own = ends[1].is_edge_of_first;
    assert_at(ends[own].point, (float3){1.5F, 0.5F, 0});
    assert_at(cross3(ends[own].edge, (float3){1, -1, 0}), splat4(0));
    assert_at(ends[!own].point, (float3){1, 0.5F, 0});
    ck_assert(ends[own].is_edge_of_first && !ends[!own].is_edge_of_first);
    const float3 beside[3] = {{2, 0.5F, -1}, {2, 0.5F, 1}, {5, 0.5F, 1}};
    ck_assert(!triangles_cross(FLAT, beside, ends));
    ck_assert(!triangles_cross(FLAT, FLAT, ends));
}

TEST(test_distance_sign_and_rays_agree_with_a_sphere)
{
    SCRATCH_ARENA(memory, test_context);
    const fitted_tree sphere = make_sphere(&memory, splat4(0), RINGS);
    winding_field field = winding_field_create(&sphere, &memory);
    winding_field_refit(&field);
    uint32_t seed = 1;
    for (int i = 0; i < 500; i++) {
        const float3 point = random_point(&seed) * 0.6F;
        const float3 way = unit3(random_point(&seed));
        const float height = length3(point) - 1;
        const float miss = dot3(point, way) < 0 ? length3(cross3(point, way)) - 1 : height;
        ck_assert_float_eq_tol(tree_nearest(&sphere, point, 9, i).distance, fabsf(height), 0.005F);
        if (fabsf(height) > 0.005F && fabsf(miss) > 0.005F) {
            ck_assert_float_eq_tol(winding_number(&field, point), height < 0, 0.1F);
            ck_assert_int_eq(tree_stops_ray(&sphere, point, way), miss < 0);
        }
    }
    ck_assert_int_eq(tree_nearest(&sphere, (float3){2, 0, 0}, 0.9F, 0).triangle, FLN_NONE);
    ck_assert(tree_stops_ray(&sphere, (float3){0.1F, 0.2F, -5}, (float3){0, 0, 1}));
}

TEST(test_half_a_sphere_winds_half_round_its_centre)
{
    SCRATCH_ARENA(memory, test_context);
    const fitted_tree dome = make_sphere(&memory, splat4(0), RINGS / 2);
    winding_field field = winding_field_create(&dome, &memory);
    winding_field_refit(&field);
    ck_assert_float_eq_tol(winding_number(&field, splat4(0)), 0.5F, 0.05F);
}

static void add_length(void *sum, const crossing *found)
{
    *(float *)sum += crossing_length(found);
}

typedef struct strangers {
    neighbour_balls neighbours;
    float length;
} strangers;

static void add_if_strangers(void *data, const crossing *found)
{
    strangers *sum = data;
    const float4 a = sum->neighbours.balls[0][~(int32_t)found->triangles[0]];
    const float4 b = sum->neighbours.balls[1][~(int32_t)found->triangles[1]];
    sum->length +=
        length3(a - b) + a[3] + b[3] < sum->neighbours.reach ? 0 : crossing_length(found);
}

TEST_EACH(test_two_spheres_cross_in_a_circle, 4)
{
    SCRATCH_ARENA(memory, test_context);
    const float apart = 0.6F * (float)(_i + 1);
    const fitted_tree a = make_sphere(&memory, splat4(0), RINGS);
    const fitted_tree b = make_sphere(&memory, unit3((float3){1, 2, 3}) * apart, RINGS);
    float length = 0;
    trees_cross(&a, &b, add_length, &length);
    const float circle = 2 * (float)M_PI * sqrtf(fmaxf(0, 1 - apart * apart / 4));
    ck_assert_float_eq_tol(length, circle, 0.05F);
}

/* Each triangle's ball is at its centre, so only crossings of triangles far apart are left. */
TEST(test_passing_over_neighbours_by_nodes_leaves_the_same_crossings_as_one_by_one)
{
    SCRATCH_ARENA(memory, test_context);
    enum { TRIANGLES = 2 * RINGS * SEGMENTS };
    const fitted_tree trees[2] = {make_sphere(&memory, splat4(0), RINGS),
                                  make_sphere(&memory, (float3){0.5F, 0.6F, 0.7F}, RINGS)};
    const fitted_tree unmoved = make_sphere(&memory, splat4(0), RINGS);
    float4 *balls = tree_balls_create(unmoved.shape, TRIANGLES, &memory);
    for (int32_t index = 0; index < TRIANGLES; index++) {
        float3 corners[3];
        fitted_tree_corners(&unmoved, (uint32_t)index, corners);
        balls[~index] = triangle_centre(corners);
        balls[~index][3] = index < TRIANGLES / 2 || index % 7 ? 0 : INFINITY;
    }
    tree_balls_fit(unmoved.shape, balls);
    for (int step = 0; step < 4; step++) {
        strangers expected = {{{balls, balls}, 0.9F + 0.15F * (float)(step * step)}};
        float length = 0;
        trees_cross(&trees[0], &trees[1], add_if_strangers, &expected);
        trees_cross_except(&trees[0], &trees[1], expected.neighbours, add_length, &length);
        ck_assert_float_gt(length, 0);
        ck_assert_float_eq(length, expected.length);
    }
}

TEST(test_a_tree_of_any_size_holds_each_triangle_once)
{
    SCRATCH_ARENA(memory, test_context);
    enum { MOST = 70 };
    float3 points[MOST];
    triangle dots[MOST];
    uint32_t seed = 2;
    for (uint32_t count = 0; count < MOST; count++) {
        triangle_tree tree;
        ck_assert(triangle_tree_build(&tree, dots, count, points, &memory));
        int seen[MOST] = {0};
        for (uint32_t slot = 0; slot < 4 * tree.node_count; slot++) {
            const int32_t child = tree.nodes[slot / 4].children[slot % 4];
            seen[child < 0 ? ~child : MOST - 1]++;
        }
        for (uint32_t index = 0; index < count; index++) {
            ck_assert_int_eq(seen[index], 1);
        }
        points[count] = count % 2 ? splat4(0) : random_point(&seed);
        dots[count] = (triangle){{count, count, count}};
    }
}
