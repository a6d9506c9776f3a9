/* A PMX file's surface as meshes; declared in pmx_parts.h. */
#include "importer/helper/mmd/pmx_parts.h"

#include "base/bounds.h"
#include "model/transform.h"

#include <string.h>

typedef struct mesh_maker {
    const pmx_import *import;
    /* Every bone of the file is a joint of every mesh. One more, the meshes' own bone, holds the
     * vertices that have no weight. */
    int32_t *joint_bones;
    float *inverse_binds;
    uint32_t target_count;
    const pmx_morph **targets;
    const char **target_names;
    uint32_t *places; /* for each vertex of the file, 1 + its place in the mesh being made, or 0 */
    uint32_t *used;   /* the inverse */
} mesh_maker;

static void list_joints(mesh_maker *maker)
{
    const pmx_import *import = maker->import;
    const size_t count = import->model.bone_count;
    maker->joint_bones = JOB_NEW(import->job, int32_t, count + 1);
    maker->inverse_binds = JOB_NEW(import->job, float, 16 * (count + 1));
    for (size_t joint = 0; joint <= count; joint++) {
        mat4 inverse_bind = GLM_MAT4_IDENTITY_INIT;
        if (joint < count) {
            glm_vec3_negate_to(import->model.bones[joint].position, inverse_bind[3]);
        }
        memcpy(maker->inverse_binds + 16 * joint, inverse_bind, sizeof inverse_bind);
        maker->joint_bones[joint] = joint < count ? import->bones[joint] : PMX_MESH_BONE;
    }
}

static void list_targets(mesh_maker *maker)
{
    const pmx_model *model = &maker->import->model;
    maker->targets = JOB_NEW(maker->import->job, const pmx_morph *, model->morph_count);
    maker->target_names = JOB_NEW(maker->import->job, const char *, model->morph_count);
    for (uint32_t index = 0; index < model->morph_count; index++) {
        if (model->morphs[index].kind == PMX_VERTEX_MORPH) {
            maker->target_names[maker->target_count] = model->morphs[index].name;
            maker->targets[maker->target_count++] = &model->morphs[index];
        }
    }
}

/* Gives the mesh the vertices that its triangles use, and winds those anticlockwise. */
static void copy_triangles(const mesh_maker *maker, const pmx_material *material, fln_mesh *mesh)
{
    const size_t count = 3 * (size_t)mesh->triangle_count;
    uint32_t *indices = JOB_NEW(maker->import->job, uint32_t, count);
    for (size_t corner = 0; corner < count; corner++) {
        const uint32_t vertex = maker->import->model.corners[material->first_corner + corner];
        if (maker->places[vertex] == 0) {
            maker->used[mesh->vertex_count] = vertex;
            maker->places[vertex] = ++mesh->vertex_count;
        }
        indices[corner / 3 * 3 + 2 - corner % 3] = maker->places[vertex] - 1;
    }
    mesh->indices = indices;
}

static void copy_vertices(const mesh_maker *maker, fln_mesh *mesh)
{
    import_job *job = maker->import->job;
    const size_t count = mesh->vertex_count;
    float *positions = JOB_NEW(job, float, 3 * count);
    float *normals = JOB_NEW(job, float, 3 * count);
    float *uvs = JOB_NEW(job, float, 2 * count);
    for (size_t place = 0; place < count; place++) {
        const pmx_vertex *vertex = &maker->import->model.vertices[maker->used[place]];
        memcpy(positions + 3 * place, vertex->position, sizeof vertex->position);
        memcpy(normals + 3 * place, vertex->normal, sizeof vertex->normal);
        memcpy(uvs + 2 * place, vertex->uv, sizeof vertex->uv);
    }
    mesh->positions = positions;
    mesh->normals = floats_are_finite(normals, 3 * count) ? normals : NULL;
    mesh->uvs = uvs;
}

/* Writes the influences that count, and returns how many there are. */
static uint32_t influences_of(const mesh_maker *maker, size_t place, uint32_t *joints,
                              float *weights)
{
    const pmx_model *model = &maker->import->model;
    const pmx_vertex *vertex = &model->vertices[maker->used[place]];
    uint32_t count = 0;
    for (size_t i = 0; i < PMX_INFLUENCES; i++) {
        if (vertex->weights[i] > 0 && (uint32_t)vertex->bones[i] < model->bone_count) {
            joints[count] = (uint32_t)vertex->bones[i];
            weights[count++] = vertex->weights[i];
        }
    }
    return count;
}

static void copy_skin(const mesh_maker *maker, fln_mesh *mesh)
{
    const uint32_t bone_count = maker->import->model.bone_count;
    uint32_t width = 1;
    for (size_t place = 0; place < mesh->vertex_count; place++) {
        const uint32_t count =
            influences_of(maker, place, (uint32_t[PMX_INFLUENCES]){0}, (float[PMX_INFLUENCES]){0});
        width = count > width ? count : width;
    }
    uint32_t *joints = JOB_NEW(maker->import->job, uint32_t, (size_t)mesh->vertex_count * width);
    float *weights = JOB_NEW(maker->import->job, float, (size_t)mesh->vertex_count *width);
    mesh->joint_count = bone_count;
    for (size_t place = 0; place < mesh->vertex_count; place++) {
        if (influences_of(maker, place, joints + place * width, weights + place * width) == 0) {
            joints[place * width] = bone_count;
            weights[place * width] = 1;
            mesh->joint_count = bone_count + 1;
        }
    }
    mesh->influence_count = width;
    mesh->joint_bones = maker->joint_bones;
    mesh->inverse_binds = maker->inverse_binds;
    mesh->joints = joints;
    mesh->weights = weights;
}

/* A mesh that any morph moves gets them all, so that one track of weights serves every mesh. */
static void copy_morph_targets(const mesh_maker *maker, fln_mesh *mesh)
{
    const size_t floats = 3 * (size_t)mesh->vertex_count;
    float *moves = NULL;
    for (size_t target = 0; target < maker->target_count; target++) {
        const pmx_morph *morph = maker->targets[target];
        for (uint32_t i = 0; i < morph->offset_count; i++) {
            pmx_offset *offset = &morph->offsets[i];
            const size_t place = (uint32_t)offset->index < maker->import->model.vertex_count
                                     ? maker->places[offset->index]
                                     : 0;
            if (place > 0 && !glm_vec3_eq(offset->move, 0)) {
                moves =
                    moves ? moves : JOB_NEW(maker->import->job, float, maker->target_count *floats);
                float *move = moves + target * floats + 3 * (place - 1);
                glm_vec3_add(move, offset->move, move);
            }
        }
    }
    mesh->morph_count = moves ? maker->target_count : 0;
    mesh->morph_names = maker->target_names;
    mesh->morph_positions = moves;
}

bool pmx_import_meshes(const pmx_import *import, fln_error *error)
{
    const pmx_model *model = &import->model;
    imported_scene *scene = &import->job->scene;
    mesh_maker maker = {.import = import,
                        .places = JOB_NEW(import->job, uint32_t, model->vertex_count),
                        .used = JOB_NEW(import->job, uint32_t, model->vertex_count)};
    list_joints(&maker);
    list_targets(&maker);
    if (maker.target_count > LIMIT_MORPHS) {
        return fail(error, FLN_ERROR_LIMIT, "%u vertex morphs are more than the limit of %u",
                    maker.target_count, LIMIT_MORPHS);
    }
    scene->meshes = JOB_NEW(import->job, fln_mesh, model->material_count);
    for (uint32_t index = 0; index < model->material_count; index++) {
        const pmx_material *material = &model->materials[index];
        fln_mesh mesh = {.name = material->name[0] ? material->name : scene->names[PMX_MESH_BONE],
                         .bone = PMX_MESH_BONE,
                         .material = (int32_t)index,
                         .triangle_count = material->corner_count / 3};
        if (mesh.triangle_count == 0) {
            continue;
        }
        copy_triangles(&maker, material, &mesh);
        copy_vertices(&maker, &mesh);
        copy_skin(&maker, &mesh);
        copy_morph_targets(&maker, &mesh);
        scene->meshes[scene->mesh_count++] = mesh;
        for (size_t place = 0; place < mesh.vertex_count; place++) {
            maker.places[maker.used[place]] = 0;
        }
    }
    return true;
}
