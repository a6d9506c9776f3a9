/* Each bone keeps its farthest vertex in each of 26 directions, as a k-DOP does. */
#include "retarget/body_hull.h"

#include "retarget/matrices.h"

enum { DIRECTIONS = 27, MOST_BONES = 16 };

/* Shares of the trunk's length. */
#define USUAL_TRUNK_RADIUS 0.2F
#define USUAL_HEAD_RADIUS 0.18F
/* Of a leg's length. */
#define USUAL_KNEE_RADIUS 0.07F

typedef struct skin_vertex {
    int32_t bone;  /* that moves it most */
    vec3 position; /* in that bone's space */
} skin_vertex;

static skin_vertex read_vertex(const fln_mesh *mesh, size_t vertex)
{
    skin_vertex found = {.bone = mesh->bone};
    const float *position = mesh->positions + 3 * vertex;
    if (mesh->joint_count == 0) {
        return (skin_vertex){mesh->bone, {position[0], position[1], position[2]}};
    }
    size_t strongest = vertex * mesh->influence_count;
    for (size_t at = strongest + 1; at < (vertex + 1) * mesh->influence_count; at++) {
        strongest = mesh->weights[at] > mesh->weights[strongest] ? at : strongest;
    }
    const size_t joint = mesh->joints[strongest];
    found.bone = mesh->joint_bones[joint];
    matrix_point(mesh->inverse_binds + 16 * joint, position, found.position);
    return found;
}

float skin_reach(const rig_survey *survey, int32_t bone, vec3 direction)
{
    float reach = 0;
    for (uint32_t index = 0; index < survey->asset->mesh_count; index++) {
        const fln_mesh *mesh = &survey->asset->meshes[index];
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            skin_vertex skin = read_vertex(mesh, vertex);
            if (survey_in_branch(survey, bone, skin.bone)) {
                matrix_point(survey->rig->rest_matrices[skin.bone].values, skin.position,
                             skin.position);
                glm_vec3_sub(skin.position, survey->bones[bone].position, skin.position);
                reach = fmaxf(reach, glm_vec3_dot(skin.position, direction));
            }
        }
    }
    return reach;
}

typedef struct hull_bone {
    int32_t bone;
    hull_region region;
    bool has_skin;
    float extents[DIRECTIONS];
    vec3 farthest[DIRECTIONS];
} hull_bone;

typedef struct hull_maker {
    const stance *figure;
    vec3 body_up;
    int count;
    hull_bone bones[MOST_BONES];
} hull_maker;

static void add_bone(hull_maker *maker, int32_t bone, hull_region region)
{
    for (int index = 0; index < maker->count; index++) {
        bone = maker->bones[index].bone == bone ? FLN_NONE : bone;
    }
    if (bone != FLN_NONE && maker->count < MOST_BONES) {
        maker->bones[maker->count++] = (hull_bone){.bone = bone, .region = region};
    }
}

static void list_bones(hull_maker *maker)
{
    const rig_survey *survey = maker->figure->survey;
    const int32_t *trunk = maker->figure->parts->trunk;
    add_bone(maker, trunk[TRUNK_HEAD], HULL_HEAD);
    add_bone(maker, humanoid_pelvis(survey, maker->figure->parts), HULL_TRUNK);
    for (int part = TRUNK_HIPS; part < TRUNK_NECK; part++) {
        add_bone(maker, trunk[part], HULL_TRUNK);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        add_bone(maker, maker->figure->parts->limbs[side][LIMB_SHOULDER], HULL_TRUNK);
    }
}

/* A long skirt or long hair that has no bones of its own would give way, so it is left out. */
static bool is_flesh(hull_maker *maker, const hull_bone *carrier, vec3 local)
{
    const stance *figure = maker->figure;
    const bool is_head = carrier->region == HULL_HEAD;
    vec3 offset;
    vec3 base = {figure->pivot[0], figure->pivot[1], figure->pivot[2]};
    matrix_point(figure->survey->rig->rest_matrices[carrier->bone].values, local, offset);
    glm_vec3_sub(offset, is_head ? figure->survey->bones[carrier->bone].position : base, offset);
    const float height = glm_vec3_dot(offset, maker->body_up) / figure->trunk_length;
    glm_vec3_muladds(maker->body_up, -height * figure->trunk_length, offset);
    const float width = glm_vec3_norm(offset) / figure->trunk_length;
    return is_head ? height > -0.15F && height < 2.2F && width < 1.2F
                   : height > -0.25F && height < 1.3F && width < 0.55F;
}

static void add_vertex(hull_maker *maker, skin_vertex skin)
{
    hull_bone *carrier = maker->bones;
    while (carrier < maker->bones + maker->count && carrier->bone != skin.bone) {
        carrier++;
    }
    if (carrier == maker->bones + maker->count || !is_flesh(maker, carrier, skin.position)) {
        return;
    }
    for (int way = 0; way < DIRECTIONS; way++) {
        const int steps[] = {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1};
        const float extent = glm_vec3_dot(skin.position, (vec3){steps[0], steps[1], steps[2]});
        if (!carrier->has_skin || extent > carrier->extents[way]) {
            carrier->extents[way] = extent;
            glm_vec3_copy(skin.position, carrier->farthest[way]);
        }
    }
    carrier->has_skin = true;
}

static void add_sphere(body_hull *hull, int32_t bone, hull_region region, vec3 centre, float radius)
{
    hull_point *point = &hull->points[hull->count];
    matrix inverse;
    glm_mat4_inv(hull->figure->survey->rig->rest_matrices[bone].columns, inverse.columns);
    *point = (hull_point){.bone = bone, .region = region, .radius = radius};
    matrix_point(inverse.values, centre, point->position);
    hull->count += floats_are_finite(point->position, 3);
}

/* The hips and the chest stand for a trunk with no skin. */
static void add_usual_shape(body_hull *hull, hull_maker *maker, const bool *has_skin)
{
    const stance *figure = hull->figure;
    const int32_t *trunk = figure->parts->trunk;
    const float length = figure->trunk_length;
    vec3 centre = {figure->pivot[0], figure->pivot[1], figure->pivot[2]};
    if (!has_skin[HULL_TRUNK]) {
        int32_t chest = TRUNK_UPPER_CHEST;
        while (trunk[chest] == FLN_NONE) {
            chest--;
        }
        add_sphere(hull, humanoid_pelvis(figure->survey, figure->parts), HULL_TRUNK, centre,
                   USUAL_TRUNK_RADIUS * length);
        glm_vec3_muladds(maker->body_up, 0.85F * length, centre);
        add_sphere(hull, trunk[chest], HULL_TRUNK, centre, USUAL_TRUNK_RADIUS * length);
    }
    if (!has_skin[HULL_HEAD] && trunk[TRUNK_HEAD] != FLN_NONE) {
        glm_vec3_copy(figure->survey->bones[trunk[TRUNK_HEAD]].position, centre);
        glm_vec3_muladds(maker->body_up, USUAL_HEAD_RADIUS * length, centre);
        add_sphere(hull, trunk[TRUNK_HEAD], HULL_HEAD, centre, USUAL_HEAD_RADIUS * length);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        add_sphere(hull, figure->parts->limbs[side][LIMB_LOWER_LEG], HULL_TRUNK,
                   stance_joint(figure, side, LIMB_LOWER_LEG),
                   USUAL_KNEE_RADIUS * figure->leg_length);
    }
}

body_hull body_hull_make(const stance *figure, arena *memory)
{
    body_hull hull = {.figure = figure,
                      .points = ARENA_NEW(memory, hull_point, (MOST_BONES + 1) * DIRECTIONS)};
    hull_maker *maker = ARENA_NEW(memory, hull_maker, 1);
    if (memory->failed) {
        return hull;
    }
    maker->figure = figure;
    quat_rotate(figure->body, GLM_YUP, maker->body_up);
    list_bones(maker);
    const fln_asset *asset = figure->survey->asset;
    for (uint32_t index = 0; index < asset->mesh_count; index++) {
        for (size_t vertex = 0; vertex < asset->meshes[index].vertex_count; vertex++) {
            add_vertex(maker, read_vertex(&asset->meshes[index], vertex));
        }
    }
    bool has_skin[HULL_REGION_COUNT] = {false};
    for (int index = 0; index < maker->count; index++) {
        hull_bone *carrier = &maker->bones[index];
        has_skin[carrier->region] |= carrier->has_skin;
        for (int way = 0; carrier->has_skin && way < DIRECTIONS; way++) {
            hull_point *point = &hull.points[hull.count++];
            *point = (hull_point){.bone = carrier->bone, .region = carrier->region};
            glm_vec3_copy(carrier->farthest[way], point->position);
        }
    }
    add_usual_shape(&hull, maker, has_skin);
    return hull;
}

/* Places a point, and returns its height above the floor. */
static float place_point(const body_hull *hull, const hull_point *point, const matrix *matrices,
                         vec3 place)
{
    matrix_point(matrices[point->bone].values, point->position, place);
    return stance_level(hull->figure, place) - hull->figure->floor_level - point->radius;
}

hull_lows body_hull_lows(const body_hull *hull, const matrix *matrices)
{
    hull_lows lows = {.heights = {INFINITY, INFINITY}};
    for (const hull_point *point = hull->points; point < hull->points + hull->count; point++) {
        vec3 place;
        lows.heights[point->region] =
            fminf(lows.heights[point->region], place_point(hull, point, matrices, place));
    }
    return lows;
}

float body_hull_head_tilt(const body_hull *hull, const matrix *matrices, vec3 pivot, float height)
{
    float tilt = 0;
    for (const hull_point *point = hull->points; point < hull->points + hull->count; point++) {
        vec3 place;
        const float depth = height - place_point(hull, point, matrices, place);
        if (point->region == HULL_HEAD && depth > 0) {
            tilt = fmaxf(tilt, depth / glm_vec3_distance(place, pivot));
        }
    }
    return tilt;
}
