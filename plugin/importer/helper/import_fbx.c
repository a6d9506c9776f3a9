/* Bones, clips and bind matrices come from our own reading of the tree, since assimp misreads
 * pivots, curves, layers and scale inheritance. assimp sees a copy with only the surfaces. */
#include "formats/fbx/clip.h"
#include "formats/fbx/morphs.h"
#include "formats/fbx/surface_file.h"
#include "formats/fbx/surfaces.h"
#include "formats/fbx/warnings.h"
#include "importer/helper/assimp_scene.h"
#include "importer/helper/fbx_cameras.h"
#include "importer/helper/space.h"
#include "importer/helper/weld.h"
#include "model/transform.h"

#include <string.h>

static const fbx_model *model_of(const import_job *job, const fbx_scene *scene, int32_t bone)
{
    return &scene->models[job->scene.bone_nodes[bone]];
}

/* assimp 5 names a target for its channel alone, and assimp 6 for its shape too. */
static int32_t find_target(const fbx_scene *scene, const fln_mesh *mesh, const fbx_morph *morph)
{
    char channel[FBX_KEY_SIZE];
    char shape[FBX_KEY_SIZE];
    int32_t found = FLN_NONE;
    uint32_t stage = 0;
    fbx_object_key(scene, morph->channel, channel);
    fbx_object_key(scene, morph->shape, shape);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        const char *name = mesh->morph_names[i];
        const bool in_channel = strstr(name, channel);
        if (strstr(name, shape) && (in_channel || strchr(name, '<') == strrchr(name, '<'))) {
            return (int32_t)i;
        }
        if (in_channel && stage++ == morph->stage) {
            found = (int32_t)i;
        }
    }
    return found;
}

/* Puts the targets in the order of the clips' tracks, under their own names. */
static bool order_morphs(import_job *job, const fbx_scene *scene, fln_mesh *mesh, fln_error *error)
{
    const size_t floats = 3 * (size_t)mesh->vertex_count;
    fbx_morphs morphs;
    if (!fbx_morphs_read(&job->memory, model_of(job, scene, mesh->bone)->object, &morphs, error)) {
        return false;
    }
    const char **names = JOB_NEW(job, const char *, morphs.count);
    float *weights = JOB_NEW(job, float, morphs.count);
    float *positions = JOB_NEW(job, float, floats *morphs.count);
    float *normals = mesh->morph_normals ? JOB_NEW(job, float, floats *morphs.count) : NULL;
    for (uint32_t i = 0; i < morphs.count; i++) {
        const fbx_morph *morph = &morphs.targets[i];
        const int32_t given = find_target(scene, mesh, morph);
        names[i] = (morph->stages.count > 1 ? morph->shape : morph->channel)->name;
        weights[i] = fbx_morph_weight(morph, morph->rest_percent);
        if (given == FLN_NONE) {
            job_warn(job, "blend shape \"%s\" of node \"%s\" could not be read, and moves nothing",
                     names[i], mesh->name);
            continue;
        }
        memcpy(positions + i * floats, mesh->morph_positions + given * floats,
               floats * sizeof(float));
        if (normals) {
            memcpy(normals + i * floats, mesh->morph_normals + given * floats,
                   floats * sizeof(float));
        }
    }
    mesh->morph_count = morphs.count;
    mesh->morph_names = names;
    mesh->morph_weights = weights;
    mesh->morph_positions = positions;
    mesh->morph_normals = normals;
    return true;
}

static void transform_vectors(const float *given, size_t count, const fln_transform *transform)
{
    vec3 *vectors = (vec3 *)given;
    fln_transform by = *transform;
    for (size_t i = 0; i < count && vectors; i++) {
        glm_vec3_mul(vectors[i], by.scale, vectors[i]);
        quat_rotate(by.rotation, vectors[i], vectors[i]);
        glm_vec3_add(vectors[i], by.translation, vectors[i]);
    }
}

static void turn_inside_out(fln_mesh *mesh)
{
    uint32_t *indices = (uint32_t *)mesh->indices;
    for (size_t first = 0; first < 3 * (size_t)mesh->triangle_count; first += 3) {
        const uint32_t corner = indices[first];
        indices[first] = indices[first + 1];
        indices[first + 1] = corner;
    }
}

/* Moves the vertices themselves, as the model's children do not inherit this transform. */
static void apply_geometric_transform(fln_mesh *mesh, fln_transform transform)
{
    const size_t offset_count = (size_t)mesh->vertex_count * mesh->morph_count;
    const float *scale = transform.scale;
    const float volume = scale[0] * scale[1] * scale[2];
    if (memcmp(&transform, &TRANSFORM_IDENTITY, sizeof transform) == 0) {
        return;
    }
    transform_vectors(mesh->positions, mesh->vertex_count, &transform);
    glm_vec3_zero(transform.translation);
    transform_vectors(mesh->morph_positions, offset_count, &transform);
    for (int axis = 0; axis < 3; axis++) {
        transform.scale[axis] = isnormal(volume) ? cbrtf(fabsf(volume)) / scale[axis] : 1;
    }
    transform_vectors(mesh->normals, mesh->vertex_count, &transform);
    transform_vectors(mesh->morph_normals, offset_count, &transform);
    for (size_t vertex = 0; vertex < mesh->vertex_count && mesh->normals; vertex++) {
        glm_vec3_normalize((float *)mesh->normals + 3 * vertex);
    }
    if (volume < 0) {
        turn_inside_out(mesh);
    }
}

/* A joint that holds unweighted vertices to the mesh's own model has no cluster. */
static bool bind_joints(import_job *job, const fbx_scene *scene, fln_mesh *mesh, fln_error *error)
{
    const fbx_model *model = model_of(job, scene, mesh->bone);
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
        const int32_t bone = mesh->joint_bones[joint];
        float *inverse_bind = (float *)mesh->inverse_binds + 16 * (size_t)joint;
        const bool holds =
            bone == mesh->bone && memcmp(inverse_bind, GLM_MAT4_IDENTITY, sizeof(mat4)) == 0;
        if (!holds &&
            !fbx_inverse_bind(scene, model, model_of(job, scene, bone), inverse_bind, error)) {
            return false;
        }
    }
    return true;
}

static bool map_models(import_job *job, const fbx_scene *scene, node_map *map, fln_error *error)
{
    const char **keys = JOB_NEW(job, const char *, job->scene.bone_count);
    for (int32_t bone = 0; bone < (int32_t)job->scene.bone_count; bone++) {
        char key[FBX_KEY_SIZE];
        if (job->scene.bone_nodes[bone] != FLN_NONE) {
            fbx_object_key(scene, model_of(job, scene, bone)->object, key);
            keys[bone] = arena_string(&job->memory, key);
        }
    }
    return job->memory.failed ? fail_memory(error) : node_map_create(job, keys, map, error);
}

static void drop_meshes_that_are_nowhere(import_job *job, const fbx_scene *scene)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < job->scene.mesh_count; i++) {
        const fln_mesh *mesh = &job->scene.meshes[i];
        if (floats_are_finite(mesh->positions, 3 * (size_t)mesh->vertex_count)) {
            job->scene.meshes[kept++] = *mesh;
        } else {
            job_warn(job, "mesh \"%s\" has a vertex that is not finite, and is left out",
                     model_of(job, scene, mesh->bone)->object->name);
        }
    }
    job->scene.mesh_count = kept;
}

static bool read_surfaces(import_job *job, const fbx_scene *scene, fln_error *error)
{
    SCRATCH_BUFFER(surfaces, job->context);
    node_map map;
    if (!map_models(job, scene, &map, error) || !fbx_write_surfaces(scene, &surfaces, error)) {
        return false;
    }
    const assimp_input input = {.bytes = surfaces.data, .size = surfaces.size, .extension = "fbx"};
    const struct aiScene *read = assimp_read(&input, error);
    if (!read || !assimp_meshes(job, read, &map, error) ||
        !assimp_materials(job, read, NULL, error)) {
        return false;
    }
    drop_meshes_that_are_nowhere(job, scene);
    for (uint32_t i = 0; i < job->scene.mesh_count; i++) {
        fln_mesh *mesh = &job->scene.meshes[i];
        const fbx_model *model = model_of(job, scene, mesh->bone);
        mesh->name = model->object->name;
        if (!order_morphs(job, scene, mesh, error) || !bind_joints(job, scene, mesh, error)) {
            return false;
        }
        apply_geometric_transform(mesh, fbx_geometric_transform(model));
    }
    scale_meshes(&job->scene, (float)scene->metres_per_unit);
    return weld_meshes(job, error);
}

static bool pass_on_warnings(import_job *job, const fbx_scene *scene, fln_error *error)
{
    SCRATCH_BUFFER(found, job->context);
    if (!fbx_find_warnings(scene, &found, error)) {
        return false;
    }
    const char *const *warnings = (const char *const *)(void *)found.data;
    for (size_t i = 0; i < found.size / sizeof *warnings; i++) {
        job_warn(job, "%s", warnings[i]);
    }
    return true;
}

bool import_fbx(import_job *job, fln_error *error)
{
    fbx_scene scene;
    fbx_rig rig;
    if (!fbx_scene_read(&job->memory, job->source->bytes, job->source->size, &scene, error)) {
        return false;
    }
    if (scene.model_count == 0) {
        return fail(
            error, FLN_ERROR_FORMAT,
            "the FBX file holds no bone, mesh or other node; select them, and export again");
    }
    if (!fbx_rig_read(&job->memory, &scene, &rig, &job->scene, error) ||
        !pass_on_warnings(job, &scene, error) ||
        !fbx_clips_read(&job->memory, &rig, &job->scene, error)) {
        return false;
    }
    fbx_import_cameras(job, &rig);
    return !fbx_has_meshes(&scene) || read_surfaces(job, &scene, error);
}
