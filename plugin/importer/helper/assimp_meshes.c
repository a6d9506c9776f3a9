/* assimp's meshes as ours; declared in assimp_scene.h. */
#include "importer/helper/assimp_scene.h"

#include "base/bounds.h"
#include "model/transform.h"

#include <string.h>

static float *copy_floats(import_job *job, const void *given, size_t count)
{
    return given ? memcpy(JOB_NEW(job, float, count), given, count * sizeof(float)) : NULL;
}

static void copy_triangles(import_job *job, const struct aiMesh *given, fln_mesh *mesh)
{
    uint32_t *indices = JOB_NEW(job, uint32_t, 3 * (size_t)given->mNumFaces);
    for (const struct aiFace *face = given->mFaces; face < given->mFaces + given->mNumFaces;
         face++) {
        if (face->mNumIndices == 3) {
            memcpy(indices + 3 * (size_t)mesh->triangle_count++, face->mIndices,
                   3 * sizeof *indices);
        }
    }
    mesh->indices = indices;
}

static const float *copy_uvs(import_job *job, const struct aiMesh *given)
{
    const struct aiVector3D *coordinates = given->mTextureCoords[0];
    float *uvs = coordinates ? JOB_NEW(job, float, 2 * (size_t)given->mNumVertices) : NULL;
    for (size_t i = 0; uvs && i < given->mNumVertices; i++) {
        uvs[2 * i] = coordinates[i].x;
        uvs[2 * i + 1] = 1 - coordinates[i].y;
    }
    return uvs;
}

/* Normals, UVs or colours that are not finite are dropped, and the character still loads. */
static const float *if_finite(import_job *job, const fln_mesh *mesh, const float *values,
                              size_t width, const char *what)
{
    if (values && !floats_are_finite(values, width * mesh->vertex_count)) {
        job_warn(job, "mesh \"%s\" has %s that are not finite, which are ignored", mesh->name,
                 what);
        return NULL;
    }
    return values;
}

static void subtract(float *offsets, const struct aiVector3D *target, const float *base,
                     size_t vertex_count)
{
    for (size_t i = 0; target && i < vertex_count; i++) {
        offsets[3 * i] = target[i].x - base[3 * i];
        offsets[3 * i + 1] = target[i].y - base[3 * i + 1];
        offsets[3 * i + 2] = target[i].z - base[3 * i + 2];
    }
}

static void copy_morphs(import_job *job, const struct aiMesh *given, fln_mesh *mesh)
{
    const size_t count = given->mNumAnimMeshes;
    const size_t floats = 3 * (size_t)mesh->vertex_count;
    const char **names = JOB_NEW(job, const char *, count);
    float *weights = JOB_NEW(job, float, count);
    float *positions = JOB_NEW(job, float, count *floats);
    float *normals = mesh->normals ? JOB_NEW(job, float, count *floats) : NULL;
    for (size_t i = 0; i < count; i++) {
        const struct aiAnimMesh *target = given->mAnimMeshes[i];
        names[i] = target->mName.data;
        weights[i] = target->mWeight;
        if (target->mNumVertices == mesh->vertex_count) {
            subtract(positions + i * floats, target->mVertices, mesh->positions,
                     mesh->vertex_count);
            if (normals) {
                subtract(normals + i * floats, target->mNormals, mesh->normals, mesh->vertex_count);
            }
        }
    }
    mesh->morph_count = (uint32_t)count;
    mesh->morph_names = names;
    mesh->morph_weights = weights;
    mesh->morph_positions = positions;
    mesh->morph_normals = if_finite(job, mesh, normals, 3 * count, "morph normals");
}

static bool counts(const struct aiVertexWeight *weight, const fln_mesh *mesh)
{
    return weight->mWeight > 0 && weight->mVertexId < mesh->vertex_count;
}

static uint32_t most_influences(import_job *job, const struct aiMesh *given, const fln_mesh *mesh)
{
    uint32_t *used = JOB_NEW(job, uint32_t, mesh->vertex_count);
    uint32_t most = 1;
    for (size_t i = 0; i < given->mNumBones; i++) {
        const struct aiBone *bone = given->mBones[i];
        for (size_t k = 0; k < bone->mNumWeights; k++) {
            if (counts(&bone->mWeights[k], mesh) && ++used[bone->mWeights[k].mVertexId] > most) {
                most++;
            }
        }
    }
    return most;
}

typedef struct skin_arrays {
    int32_t *bones;
    float *inverse_binds;
    uint32_t *joints;
    float *weights;
    uint32_t *used; /* influences so far, for each vertex */
} skin_arrays;

static void add_influence(const skin_arrays *skin, const fln_mesh *mesh, size_t vertex,
                          float weight)
{
    const size_t slot = vertex * mesh->influence_count + skin->used[vertex]++;
    skin->joints[slot] = mesh->joint_count;
    skin->weights[slot] = weight;
}

static void add_joint(const skin_arrays *skin, fln_mesh *mesh, int32_t bone,
                      const struct aiBone *given)
{
    for (size_t k = 0; k < given->mNumWeights; k++) {
        if (counts(&given->mWeights[k], mesh)) {
            add_influence(skin, mesh, given->mWeights[k].mVertexId, given->mWeights[k].mWeight);
        }
    }
    assimp_matrix(&given->mOffsetMatrix, skin->inverse_binds + 16 * (size_t)mesh->joint_count);
    skin->bones[mesh->joint_count++] = bone;
}

/* Vertices that no joint moves stay with the mesh's own node. */
static void hold_loose_vertices(const skin_arrays *skin, fln_mesh *mesh)
{
    bool any = false;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (skin->used[vertex] == 0) {
            add_influence(skin, mesh, vertex, 1);
            any = true;
        }
    }
    if (any) {
        memcpy(skin->inverse_binds + 16 * (size_t)mesh->joint_count, GLM_MAT4_IDENTITY,
               sizeof(mat4));
        skin->bones[mesh->joint_count++] = mesh->bone;
    }
}

static bool copy_skin(import_job *job, const struct aiMesh *given, const node_map *map,
                      fln_mesh *mesh, fln_error *error)
{
    mesh->influence_count = most_influences(job, given, mesh);
    if (mesh->influence_count > LIMIT_INFLUENCES) {
        return fail(error, FLN_ERROR_LIMIT, "mesh \"%s\" has more than %u weights on a vertex",
                    mesh->name, LIMIT_INFLUENCES);
    }
    const size_t influences = (size_t)mesh->vertex_count * mesh->influence_count;
    const size_t room = (size_t)given->mNumBones + 1;
    const skin_arrays skin = {JOB_NEW(job, int32_t, room), JOB_NEW(job, float, 16 * room),
                              JOB_NEW(job, uint32_t, influences), JOB_NEW(job, float, influences),
                              JOB_NEW(job, uint32_t, mesh->vertex_count)};
    for (size_t i = 0; i < given->mNumBones; i++) {
        const int32_t bone = node_map_find(map, given->mBones[i]->mName.data);
        if (bone != FLN_NONE) {
            add_joint(&skin, mesh, bone, given->mBones[i]);
        } else {
            job_warn(job, "mesh \"%s\" is weighted to \"%s\", which is not in the file", mesh->name,
                     given->mBones[i]->mName.data);
        }
    }
    hold_loose_vertices(&skin, mesh);
    mesh->joint_bones = skin.bones;
    mesh->inverse_binds = skin.inverse_binds;
    mesh->joints = skin.joints;
    mesh->weights = skin.weights;
    return true;
}

static bool add_mesh(import_job *job, const struct aiMesh *given, const node_map *map, int32_t bone,
                     fln_error *error)
{
    const size_t vertices = given->mNumVertices;
    fln_mesh mesh = {.name = given->mName.length ? given->mName.data : job->scene.names[bone],
                     .bone = bone,
                     .material = (int32_t)given->mMaterialIndex,
                     .vertex_count = given->mNumVertices,
                     .positions = copy_floats(job, given->mVertices, 3 * vertices)};
    copy_triangles(job, given, &mesh);
    if (mesh.triangle_count == 0 || !mesh.positions) {
        return true;
    }
    mesh.normals =
        if_finite(job, &mesh, copy_floats(job, given->mNormals, 3 * vertices), 3, "normals");
    mesh.colors =
        if_finite(job, &mesh, copy_floats(job, given->mColors[0], 4 * vertices), 4, "colours");
    mesh.uvs = if_finite(job, &mesh, copy_uvs(job, given), 2, "UVs");
    if (given->mNumAnimMeshes > 0) {
        copy_morphs(job, given, &mesh);
    }
    if (given->mNumBones > 0 && !copy_skin(job, given, map, &mesh, error)) {
        return false;
    }
    job->scene.meshes[job->scene.mesh_count++] = mesh;
    return true;
}

bool assimp_meshes(import_job *job, const struct aiScene *scene, const node_map *map,
                   fln_error *error)
{
    const node_list nodes = assimp_nodes(job, scene);
    size_t uses = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        uses += nodes.items[i].node->mNumMeshes;
    }
    job->scene.meshes = JOB_NEW(job, fln_mesh, uses);
    for (size_t i = 0; i < nodes.count; i++) {
        const struct aiNode *node = nodes.items[i].node;
        const int32_t bone = node_map_find(map, node->mName.data);
        for (size_t k = 0; bone != FLN_NONE && k < node->mNumMeshes; k++) {
            if (!add_mesh(job, scene->mMeshes[node->mMeshes[k]], map, bone, error)) {
                return false;
            }
        }
    }
    return true;
}
