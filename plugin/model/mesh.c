#include "model/mesh.h"

#include "base/bounds.h"
#include "base/text.h"
#include "model/transform.h"

static bool all_below(const uint32_t *values, size_t count, uint32_t limit)
{
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = values[i] > largest ? values[i] : largest;
    }
    return count == 0 || largest < limit;
}

static bool finite_if_given(const float *values, size_t count)
{
    return !values || floats_are_finite(values, count);
}

static const char *surface_problem(const fln_mesh *mesh)
{
    const size_t vertices = mesh->vertex_count;
    if ((vertices > 0 && !mesh->positions) || (mesh->triangle_count > 0 && !mesh->indices)) {
        return "has no positions or no indices";
    }
    if (!all_below(mesh->indices, 3 * (size_t)mesh->triangle_count, mesh->vertex_count)) {
        return "has a triangle with a vertex that does not exist";
    }
    const bool finite = finite_if_given(mesh->positions, 3 * vertices) &&
                        finite_if_given(mesh->normals, 3 * vertices) &&
                        finite_if_given(mesh->uvs, 2 * vertices) &&
                        finite_if_given(mesh->colors, 4 * vertices);
    return finite ? NULL : "has a vertex that is not finite";
}

static const char *skin_problem(const fln_mesh *mesh, uint32_t bone_count)
{
    const size_t influences = (size_t)mesh->vertex_count * mesh->influence_count;
    if (mesh->joint_count == 0) {
        return NULL;
    }
    if (!mesh->joint_bones || !mesh->inverse_binds || !mesh->joints || !mesh->weights ||
        mesh->influence_count == 0) {
        return "has joints but lacks their bones, inverse binds or weights";
    }
    if (!all_below((const uint32_t *)mesh->joint_bones, mesh->joint_count, bone_count) ||
        !all_below(mesh->joints, influences, mesh->joint_count)) {
        return "is skinned to a joint that does not exist";
    }
    const bool finite = floats_are_finite(mesh->inverse_binds, 16 * (size_t)mesh->joint_count) &&
                        floats_are_finite(mesh->weights, influences);
    return finite ? NULL : "has a weight or inverse bind matrix that is not finite";
}

static const char *morph_problem(const fln_mesh *mesh)
{
    const size_t floats = 3 * (size_t)mesh->vertex_count * mesh->morph_count;
    if (floats > 0 && !mesh->morph_positions) {
        return "has morph targets but no offsets";
    }
    const bool finite = finite_if_given(mesh->morph_positions, floats) &&
                        finite_if_given(mesh->morph_normals, floats) &&
                        finite_if_given(mesh->morph_weights, mesh->morph_count);
    return finite ? NULL : "has a morph target that is not finite";
}

static bool check(const fln_mesh *mesh, uint32_t bone_count, uint32_t material_count,
                  fln_error *error)
{
    if (mesh->vertex_count > LIMIT_VERTICES || mesh->triangle_count > LIMIT_TRIANGLES ||
        mesh->influence_count > LIMIT_INFLUENCES || mesh->morph_count > LIMIT_MORPHS ||
        mesh->joint_count > LIMIT_BONES) {
        return fail(error, FLN_ERROR_LIMIT,
                    "mesh \"%s\" is past a limit: %u vertices, %u triangles, %u joints, "
                    "%u weights a vertex, %u morph targets",
                    mesh->name, LIMIT_VERTICES, LIMIT_TRIANGLES, LIMIT_BONES, LIMIT_INFLUENCES,
                    LIMIT_MORPHS);
    }
    const char *problem = NULL;
    if ((uint32_t)mesh->bone >= bone_count) {
        problem = "is on a bone that does not exist";
    } else if (mesh->material != FLN_NONE && (uint32_t)mesh->material >= material_count) {
        problem = "has a material that does not exist";
    }
    problem = problem ? problem : surface_problem(mesh);
    problem = problem ? problem : skin_problem(mesh, bone_count);
    problem = problem ? problem : morph_problem(mesh);
    return !problem || fail(error, FLN_ERROR_ARGUMENT, "mesh \"%s\" %s", mesh->name, problem);
}

/* Each triangle counts by its area. */
static const float *make_normals(const fln_mesh *mesh, arena *memory)
{
    vec3 *normals = ARENA_NEW(memory, vec3, mesh->vertex_count);
    vec3 *positions = (vec3 *)mesh->positions;
    if (memory->failed) {
        return NULL;
    }
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        vec3 first;
        vec3 second;
        vec3 normal;
        glm_vec3_sub(positions[corners[1]], positions[corners[0]], first);
        glm_vec3_sub(positions[corners[2]], positions[corners[0]], second);
        glm_vec3_cross(first, second, normal);
        for (int corner = 0; corner < 3; corner++) {
            glm_vec3_add(normals[corners[corner]], normal, normals[corners[corner]]);
        }
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const float length = glm_vec3_norm(normals[vertex]);
        if (length > 0 && isfinite(length)) {
            glm_vec3_divs(normals[vertex], length, normals[vertex]);
        } else {
            glm_vec3_copy(GLM_YUP, normals[vertex]);
        }
    }
    return (const float *)normals;
}

/* A vertex with no weight follows its first joint. */
static void normalize_weights(float *weights, uint32_t count)
{
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = glm_clamp(weights[i], 0, 1e30F);
        sum += weights[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = sum > 0 ? weights[i] / sum : (float)(i == 0);
    }
}

static void copy_skin(fln_mesh *mesh, arena *memory)
{
    if (mesh->joint_count == 0) {
        mesh->influence_count = 0;
        mesh->joint_bones = NULL;
        mesh->inverse_binds = NULL;
        mesh->joints = NULL;
        mesh->weights = NULL;
        return;
    }
    const size_t influences = (size_t)mesh->vertex_count * mesh->influence_count;
    mesh->joint_bones = ARENA_COPY(memory, mesh->joint_bones, mesh->joint_count);
    mesh->inverse_binds = ARENA_COPY(memory, mesh->inverse_binds, 16 * (size_t)mesh->joint_count);
    mesh->joints = ARENA_COPY(memory, mesh->joints, influences);
    float *weights = ARENA_COPY(memory, mesh->weights, influences);
    for (size_t first = 0; weights && first < influences; first += mesh->influence_count) {
        normalize_weights(weights + first, mesh->influence_count);
    }
    mesh->weights = weights;
}

static void copy_morphs(fln_mesh *mesh, arena *memory)
{
    const size_t floats = 3 * (size_t)mesh->vertex_count * mesh->morph_count;
    mesh->morph_positions = ARENA_COPY(memory, mesh->morph_positions, floats);
    mesh->morph_normals = ARENA_COPY(memory, mesh->morph_normals, floats);
    mesh->morph_weights = mesh->morph_weights
                              ? ARENA_COPY(memory, mesh->morph_weights, mesh->morph_count)
                              : ARENA_NEW(memory, float, mesh->morph_count);
    const char **names = ARENA_NEW(memory, const char *, mesh->morph_count);
    for (uint32_t i = 0; names && i < mesh->morph_count; i++) {
        names[i] = text_copy(memory, mesh->morph_names ? mesh->morph_names[i] : NULL);
    }
    mesh->morph_names = names;
}

bool mesh_adopt(fln_mesh *mesh, uint32_t bone_count, uint32_t material_count, arena *memory,
                fln_error *error)
{
    mesh->name = text_copy(memory, mesh->name);
    if (!mesh->name) {
        return fail_memory(error);
    }
    if (!check(mesh, bone_count, material_count, error)) {
        return false;
    }
    const size_t vertices = mesh->vertex_count;
    mesh->positions = ARENA_COPY(memory, mesh->positions, 3 * vertices);
    mesh->indices = ARENA_COPY(memory, mesh->indices, 3 * (size_t)mesh->triangle_count);
    mesh->uvs = ARENA_COPY(memory, mesh->uvs, 2 * vertices);
    mesh->colors = ARENA_COPY(memory, mesh->colors, 4 * vertices);
    mesh->normals = mesh->normals ? ARENA_COPY(memory, mesh->normals, 3 * vertices)
                                  : make_normals(mesh, memory);
    copy_skin(mesh, memory);
    copy_morphs(mesh, memory);
    return !memory->failed || fail_memory(error);
}
